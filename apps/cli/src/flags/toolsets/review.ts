import { type Command, Option } from "commander";

export function addReviewOptions(command: Command): Command {
  return command
    .option("--actor <name>", "who submits and reviews (default: the client's name plus the role)")
    .option("--allow-git-diff", "let HTTP callers submit changes from the repository at the root")
    .addOption(
      new Option("--role <role>", "list only this role's review tools (default: both)").choices([
        "worker",
        "reviewer",
        "both",
      ]),
    );
}
