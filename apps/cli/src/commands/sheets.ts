import type { Command } from "commander";
import { usageError } from "../terminal/exit.js";
import { printData, printNotice } from "../terminal/print.js";

export function addSheetsCommand(program: Command): void {
  program
    .command("sheets")
    .description("set up the Google Sheets toolset")
    .addHelpText("after", "\nExample:\n  sluice sheets login --client-file client_secret.json")
    .command("login")
    .description("sign in to Google in a browser, and keep the token in a private file")
    .option("--client-file <file>", "an OAuth client's JSON (default: SLUICE_SHEETS_CLIENT_FILE)")
    .addHelpText("after", "\nExample:\n  sluice sheets login --client-file client_secret.json")
    .action(login);
}

async function login(flags: { clientFile?: string }): Promise<void> {
  const clientFile = flags.clientFile || process.env.SLUICE_SHEETS_CLIENT_FILE;
  if (!clientFile) {
    throw usageError(
      "Signing in needs an OAuth client of your own.",
      'In the Google Cloud console, enable the Sheets and Drive APIs, create a "Desktop app" client, and give its JSON with --client-file.',
    );
  }
  const { sheetsLogin } = await import("@mcp-sluice/tools-sheets");
  const { tokenFile } = await sheetsLogin({
    clientFile,
    onUrl: (url) => printNotice(`Open this address in a browser on this machine:\n${url}`),
  });
  printData(`Signed in. The token is in ${tokenFile}`);
  if (process.env.SLUICE_SHEETS_KEY_FILE) {
    printNotice(
      "sluice: SLUICE_SHEETS_KEY_FILE is set, and its key is used in place of this login.",
    );
  }
}
