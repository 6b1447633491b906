// What the steps ask of the tools. A server can answer, but by default this process does, with the
// functions behind them: loading the kit and zod would make a commit slower by a tenth of a second.
import { addEntry, completeEntry } from "../bank/entries.js";
import { appendToBankFile } from "../bank/files.js";
import type { CheckName } from "../checks/settings.js";
import type { Config } from "../config.js";
import type { Repository } from "../git/git.js";
import { roadmapSyncFindings } from "../validate/roadmap-sync.js";
import { timestampFindings } from "../validate/timestamps.js";
import { validateWith } from "../validate/validate.js";
import type { ChecksReply, FindingsReply } from "./outcomes.js";

export type Validation = "timestamps" | "roadmap_sync";

/** An action of `manage_file`, with its arguments. */
export type BankEdit =
  | { action: "append"; file: string; content: string; once: boolean }
  | { action: "add_entry" | "complete_entry"; entry: string };

/** Each check is of what is staged. */
export interface Tools {
  check: (check: CheckName, signal: AbortSignal) => Promise<ChecksReply>;
  lintMarkdown: (signal: AbortSignal) => Promise<FindingsReply>;
  validate: (action: Validation, signal: AbortSignal) => Promise<FindingsReply>;
  /** `path` is the file that the edit must reach, relative to the root. */
  edit: (edit: BankEdit, path: string, signal: AbortSignal) => Promise<{ changed: boolean }>;
}

export function localTools(config: Config, repository: Repository): Tools {
  const { root } = config;
  return {
    async check(check, signal) {
      const { runChecks } = await import("../checks/run-checks.js");
      const context = { signal, progress() {} };
      return runChecks(root, { checks: [check], staged: true }, context, repository);
    },
    async lintMarkdown(signal) {
      const { lintMarkdown } = await import("../markdown/lint-files.js");
      return lintMarkdown(root, { scope: "staged" }, signal, repository);
    },
    validate: (action, signal) =>
      action === "timestamps"
        ? validateWith(timestampFindings, root, true)
        : validateWith((staged) => roadmapSyncFindings(staged, signal), root, true),
    edit(edit, _path, signal) {
      if (edit.action === "append") return appendToBankFile(config, edit, signal);
      return edit.action === "add_entry"
        ? addEntry(config, edit, signal)
        : completeEntry(config, edit.entry, signal);
    },
  };
}
