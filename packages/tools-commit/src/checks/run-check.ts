import { join } from "node:path";
import { ToolFailure } from "@mcp-sluice/failure";
import { errorCode } from "@mcp-sluice/internal/errors";
import { maskSecrets } from "@mcp-sluice/internal/text";
import { isFolder } from "../files.js";
import { collectOutput, excerpt } from "../process/output.js";
import { runProcess } from "../process/run-process.js";
import { checkEnvironment } from "./environment.js";
import { isOwnFailure } from "./own-failure.js";
import type { Check, CheckName } from "./settings.js";

const CANNOT_START = new Set<unknown>(["ENOENT", "EACCES", "ENOEXEC"]);
// How a shell reports a command that died of SIGABRT, SIGKILL, SIGSEGV or SIGTERM.
const KILLED_IN_SHELL = new Set([134, 137, 139, 143]);
const RUNS_OTHERS = /(?:^|[\\/])(?:npm|npx|pnpm|yarn|bun|sh|bash|zsh)(?:\.cmd|\.exe)?$/;

export interface CheckResult {
  check: CheckName;
  name?: string;
  status: "passed" | "failed" | "skipped";
  command?: string;
  cwd?: string;
  exit_code?: number;
  duration_ms?: number;
  /** The program or the folder for lack of which it did not run. */
  missing?: string;
  hint?: string;
  output?: string;
}

/** A check that is ready to run. */
export interface Job {
  step: CheckName;
  check: Check;
  /** Several, if its files do not fit on one command line. They share the timeout. */
  lines: string[][];
  timeoutMs: number;
  /** Whether it fails if it cannot run. */
  isRequired: boolean;
  /** Whether it fails if it finds nothing to check. */
  needsWork: boolean;
}

interface Place {
  root: string;
  /** Where the project is for this run: the root, or its copy. */
  folder: string;
  signal: AbortSignal;
}

/** What names a check in its result. The status is only there to take its place in the order. */
export function rowFor(step: CheckName, { name, words, cwd }: Check): CheckResult {
  const command = maskSecrets(words.join(" "));
  return { check: step, name, status: "skipped", command, cwd: cwd || undefined };
}

export function unchecked(
  row: Omit<CheckResult, "status">,
  hint: string,
  required: boolean,
): CheckResult {
  return required
    ? { ...row, status: "failed", hint: `This check is required. ${hint}` }
    : { ...row, status: "skipped", hint };
}

export async function runJob(job: Job, { root, folder, signal }: Place): Promise<CheckResult> {
  const { step, check, timeoutMs } = job;
  const row = rowFor(step, check);
  // Node reports a missing folder just as it does a missing program.
  if (!(await isFolder(join(folder, check.cwd)))) {
    const hint = `Its folder, ${check.cwd}, is not on disk. Restore it, or add it to the sparse checkout.`;
    return unchecked({ ...row, missing: check.cwd }, hint, job.isRequired);
  }
  const [program = ""] = check.words;
  const collected = collectOutput();
  const env = await checkEnvironment(root, folder, check.cwd);
  const options = { cwd: join(folder, check.cwd), env, signal, name: row.command, ...collected };
  const start = Date.now();
  const readOutput = (): string => collected.text().replaceAll(folder, () => root);

  let code = 0;
  try {
    for (const [index, line] of job.lines.entries()) {
      const left = index === 0 ? timeoutMs : Math.max(1, start + timeoutMs - Date.now());
      const exit = await runProcess(line, { ...options, timeoutMs: left });
      if (RUNS_OTHERS.test(program) && KILLED_IN_SHELL.has(exit)) {
        throw new ToolFailure("crash", `${row.command} was killed by signal ${exit - 128}.`);
      }
      if (isOwnFailure(check, exit)) {
        throw new ToolFailure("crash", `${row.command} broke, and said so with exit code ${exit}.`);
      }
      code ||= exit;
    }
  } catch (error) {
    if (CANNOT_START.has(errorCode(error))) {
      const reason = errorCode(error) === "ENOENT" ? "was not found" : "is not executable";
      throw new ToolFailure(
        "crash",
        `The command of ${check.name ?? step}, ${program}, ${reason}.`,
      );
    }
    if (!(error instanceof ToolFailure)) throw error;
    throw new ToolFailure(error.kind, `${error.message}\n${excerpt(readOutput(), 500)}`.trimEnd());
  }

  if (code === check.nothingToDo) return unchecked(row, "It found no tests.", job.needsWork);
  return {
    ...row,
    status: code === 0 ? "passed" : "failed",
    exit_code: code,
    duration_ms: Date.now() - start,
    output: readOutput(),
  };
}
