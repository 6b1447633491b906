import type { Command } from "commander";
import { atLeast } from "../flag-values.js";

export function addSheetsOptions(command: Command): Command {
  return command
    .option(
      "--sheets-key-file <file>",
      "a Google service account's JSON key (default: SLUICE_SHEETS_KEY_FILE, then the login)",
    )
    .option("--sheets-allow-public-links", "let a call open a spreadsheet to anyone with the link")
    .option("--sheets-allow-ownership-transfer", "let a call give a spreadsheet away")
    .option(
      "--sheets-max-cells <n>",
      "the most cells that one call may overwrite or erase (default: 50000)",
      atLeast(1),
    )
    .option(
      "--sheets-requests-per-minute <n>",
      "the most Sheets reads in a minute, and the most writes (default: 60)",
      atLeast(1),
    );
}
