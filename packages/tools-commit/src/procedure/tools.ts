// What the steps ask of the tools. A server can answer, but by default this process does, with the
// functions behind them: loading the kit and zod would make a commit slower by a tenth of a second.
import { addEntry, completeEntry } from "../bank/entries.js";
import { appendToBankFile } from "../bank/files.js";
import { stagedProject } from "../checks/project-view.js";
import type { CheckName } from "../checks/settings.js";
import type { Config } from "../config.js";
import type { Repository } from "../git/git.js";
import { roadmapSyncFindings } from "../validate/roadmap-sync.js";
import { timestampFindings } from "../validate/timestamps.js";
import { validateWith } from "../validate/validate.js";

export type Validation = "timestamps" | "roadmap_sync";

/** An action of `manage_file`, with its arguments. */
export type BankEdit =
  | { action: "append"; file: string; content: string; once: boolean }
  | { action: "add_entry" | "complete_entry"; entry: string };

/** Each resolves to a tool's data, not yet validated. Each check is of what is staged. */
export interface Tools {
  check: (check: CheckName, signal: AbortSignal) => Promise<unknown>;
  lintMarkdown: (signal: AbortSignal) => Promise<unknown>;
  validate: (action: Validation, signal: AbortSignal) => Promise<unknown>;
  edit: (edit: BankEdit, signal: AbortSignal) => Promise<unknown>;
}

export function localTools(config: Config, repository: Repository): Tools {
  const { root } = config;
  const staged = stagedProject(root, repository);
  return {
    async check(check, signal) {
      const { runChecks } = await import("../checks/run-checks.js");
      const context = { signal, progress() {} };
      return asSent(runChecks(config, { checks: [check], staged }, context));
    },
    async lintMarkdown(signal) {
      const { lintMarkdown } = await import("../markdown/lint-files.js");
      return asSent(lintMarkdown(root, { scope: "staged" }, signal, staged));
    },
    validate(action, signal) {
      const find = action === "timestamps" ? timestampFindings : roadmapSyncFindings;
      return asSent(validateWith((copy) => find(copy, signal), root, true));
    },
    edit(edit, signal) {
      if (edit.action === "append") return asSent(appendToBankFile(config, edit, signal));
      if (edit.action === "add_entry") return asSent(addEntry(config, edit, signal));
      return asSent(completeEntry(config, edit.entry, signal));
    },
  };
}

/** The data passes through JSON, so that a step sees what it would see from a server. */
async function asSent(data: Promise<unknown>): Promise<unknown> {
  return JSON.parse(JSON.stringify(await data));
}
