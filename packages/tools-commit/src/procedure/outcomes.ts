// Turns a tool's report into a step's outcome.
import { gapsIn } from "../checks/gaps.js";
import type { CheckName } from "../checks/settings.js";
import { nameSome } from "../files.js";
import type { Outcome } from "./step.js";

export const STEP_NAMES: Record<CheckName, string> = {
  fix_errors: "0 fix errors",
  format: "1 format",
  type_check: "2 type check",
  quality: "3 quality",
  tests: "4 tests",
};
export const MARKDOWN_STEP = "1.5 markdown lint";
export const MARKDOWN_IS_OFF = 'Turned off by "commit.markdownLint".';

interface Reply {
  status: Outcome["status"];
  /** The id of the staged content that was checked. */
  tree?: string;
  warnings: string[];
}

type Row = { check: string; status: Outcome["status"] } & Partial<
  Record<"name" | "command" | "cwd" | "missing" | "hint" | "output", string>
>;

export interface ChecksReply extends Reply {
  checks: Row[];
}

export interface FindingsReply extends Reply {
  files_checked?: number;
  fixed?: string[];
  findings: { file: string; line: number; message: string }[];
}

export function checksOutcome({ status, warnings, checks }: ChecksReply): Outcome {
  const details = checks.flatMap((row) => {
    const label = [row.name && `[${row.name}]`, row.cwd, row.command && `$ ${row.command}`];
    const title = label.filter(Boolean).join(" ");
    if (row.status === "failed") return [title, row.output, row.hint];
    // Where another command passed, one that had no files is not worth a line.
    return status === "skipped" && row.hint ? [title, row.hint].filter(Boolean).join(": ") : [];
  });
  if (status === "skipped") return outcome(status, details);
  // A check that did not run is among the run's own warnings, and never under "passed".
  const gaps = status === "passed" ? gapsIn(checks) : [];
  return outcome(status, [...warnings.filter((warning) => !gaps.includes(warning)), ...details]);
}

export function findingsOutcome(reply: FindingsReply): Outcome {
  const { status, files_checked: count, fixed = [], warnings, findings } = reply;
  if (count === 0) return outcome("skipped", ["There is no Markdown to check.", ...warnings]);
  return outcome(status, [
    fixed.length > 0 ? `Fixed ${nameSome(fixed)}.` : undefined,
    ...warnings,
    ...findings.map(({ file, line, message }) => `${file}:${line}: ${message}`),
  ]);
}

function outcome(status: Outcome["status"], lines: (string | undefined)[]): Outcome {
  return { status, detail: lines.filter(Boolean).join("\n") };
}
