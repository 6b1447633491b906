import { type ServerOptions, TOOLSETS, type ToolsetName } from "@mcp-sluice/server";
import { type Command, InvalidArgumentError, Option } from "commander";
import { atLeast } from "./flag-values.js";
import { addFailureOption, addRootOption } from "./project-options.js";
import { addHistoryOptions } from "./toolsets/history.js";
import { addReviewOptions } from "./toolsets/review.js";
import { addSearchOptions } from "./toolsets/search.js";
import { addSheetsOptions } from "./toolsets/sheets.js";

export interface ServerFlags
  extends Omit<ServerOptions, "toolsets" | "role" | "notify" | "onCall" | "onError"> {
  tools?: ToolsetName[];
  role?: ServerOptions["role"] | "both";
}

/** The options that `serve`, `tools` and `call` share. */
export function addServerOptions(command: Command): Command {
  addFailureOption(addRootOption(command))
    .option(
      "--tools <names>",
      `toolsets, comma-separated: ${TOOLSETS.join(", ")}, or all (default: all but sheets)`,
      parseToolsets,
    )
    .option(
      "--timeout-ms <n>",
      "how long a call, or a Sheets request, may take; not for the commit gate or wait_for_activity (default: by toolset)",
      atLeast(1),
    )
    .option(
      "--concurrency <n>",
      "how many calls each caller may run at once; Sheets counts its requests apart, for all callers (default: 10)",
      atLeast(1),
    )
    .option("--allow-other-repository", "commit even while the client works in another repository")
    .option("--structured", "answer with structuredContent and list an outputSchema")
    .addOption(
      new Option("--schema-style <style>", "how unions are listed (default: flat)").choices([
        "flat",
        "union",
      ]),
    );
  return addSheetsOptions(addSearchOptions(addReviewOptions(addHistoryOptions(command))));
}

export function toServerOptions({ tools, role, ...flags }: ServerFlags): ServerOptions {
  return { ...flags, toolsets: tools, role: role === "both" ? undefined : role };
}

function parseToolsets(list: string): ToolsetName[] {
  return list.split(",").flatMap((item) => {
    const name = item.trim().toLowerCase();
    const matching = TOOLSETS.filter((toolset) => name === "all" || toolset === name);
    if (matching.length > 0) return matching;
    throw new InvalidArgumentError(
      `There is no toolset "${item}". Use ${TOOLSETS.join(", ")} or all.`,
    );
  });
}
