import { type Command, Option } from "commander";

export interface RootFlag {
  root?: string;
}

export function addRootOption(command: Command): Command {
  return command.option(
    "--root <dir>",
    "the project (default: CLAUDE_PROJECT_DIR, then this folder)",
  );
}

export function addFailureOption(command: Command): Command {
  return command.addOption(
    new Option("--on-failure <mode>", "what a broken tool does (default: report)").choices([
      "report",
      "halt",
    ]),
  );
}
