import { type Command, Option } from "commander";

export function addHistoryOptions(command: Command): Command {
  return command
    .addOption(
      new Option(
        "--history-agent <agent>",
        "whose sessions a call reads unless it says (default: claude-code)",
      ).choices(["claude-code", "codex", "gemini-cli", "all"]),
    )
    .option("--history-all-projects", "let a call read the sessions of other projects")
    .option("--history-prices-file <file>", "JSON prices by model, for the costs in query_usage");
}
