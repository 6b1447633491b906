import { ToolFailure } from "@mcp-sluice/failure";
import { errorCode } from "@mcp-sluice/internal/errors";
import { maskSecrets } from "@mcp-sluice/internal/text";
import type { CheckName, Config } from "../config.js";
import type { Repository } from "../git/git.js";
import { collectOutput, excerpt } from "../process/output.js";
import { runProcess } from "../process/run-process.js";
import { type Command, detectCommands } from "./detect.js";
import { checkEnvironment, isInstalled } from "./environment.js";

const CANNOT_START = new Set<unknown>(["ENOENT", "EACCES", "ENOEXEC"]);
// How a shell reports a command that died of SIGABRT, SIGKILL, SIGSEGV or SIGTERM.
const KILLED_IN_SHELL = new Set([134, 137, 139, 143]);
const RUNS_OTHERS = /(?:^|[\\/])(?:npm|npx|pnpm|yarn|bun|sh|bash|zsh)(?:\.cmd|\.exe)?$/;

export interface CheckResult {
  check: CheckName;
  status: "passed" | "failed" | "skipped";
  command?: string;
  exit_code?: number;
  duration_ms?: number;
  hint?: string;
  output?: string;
}

interface Place {
  root: string;
  /** Where the commands run: the root, or its staged copy. */
  folder: string;
  timeoutMs: number;
  signal: AbortSignal;
}

/** The commands of a check that can run, and a result for each that cannot. */
export async function planCheck(
  check: CheckName,
  config: Config,
  repository?: Repository,
): Promise<{ commands: Command[]; skipped: CheckResult[] }> {
  const { root } = config;
  const key = `"commit.checks.${check}" in sluice.config.json`;
  const skip = (hint: string): CheckResult => ({ check, status: "skipped", hint });
  const { command } = config.check(check);
  if (command === false) return { commands: [], skipped: [skip(`Turned off by ${key}.`)] };
  if (command) return { commands: [{ words: command, needs: [] }], skipped: [] };

  const detected = await detectCommands(root, check, repository);
  const commands: Command[] = [];
  const skipped = detected.length === 0 ? [skip(`No command was detected. Set ${key}.`)] : [];
  for (const candidate of detected) {
    const missing = await missingProgram(root, candidate);
    if (missing) skipped.push(skip(`${missing} is not installed. Install it, or set ${key}.`));
    else commands.push(candidate);
  }
  return { commands, skipped };
}

async function missingProgram(
  root: string,
  { needs, probe }: Command,
): Promise<string | undefined> {
  for (const program of needs) {
    if (!(await isInstalled(root, program))) return program;
  }
  if (!probe) return undefined;
  const env = await checkEnvironment(root, root);
  const code = await runProcess(probe, { cwd: root, env, timeoutMs: 60_000, ...collectOutput() });
  return code === 0 ? undefined : probe.slice(0, -1).join(" ");
}

export async function runCommand(
  check: CheckName,
  { words, needs, nothingToDo }: Command,
  { root, folder, timeoutMs, signal }: Place,
): Promise<CheckResult> {
  const command = maskSecrets(words.join(" "));
  const collected = collectOutput();
  const env = await checkEnvironment(root, folder);
  const start = Date.now();
  const readOutput = (): string => collected.text().replaceAll(folder, () => root);

  let code: number;
  try {
    code = await runProcess(words, { cwd: folder, env, timeoutMs, signal, ...collected });
    const isScript = needs.includes("npm") || RUNS_OTHERS.test(words[0] ?? "");
    if (isScript && KILLED_IN_SHELL.has(code)) {
      throw new ToolFailure("crash", `${command} was killed by signal ${code - 128}.`);
    }
  } catch (error) {
    if (CANNOT_START.has(errorCode(error))) {
      const reason = errorCode(error) === "ENOENT" ? "was not found" : "is not executable";
      throw new ToolFailure("crash", `The command of ${check}, ${words[0]}, ${reason}.`);
    }
    if (!(error instanceof ToolFailure)) throw error;
    throw new ToolFailure(error.kind, `${error.message}\n${excerpt(readOutput(), 500)}`.trimEnd());
  }

  if (code === nothingToDo) {
    return { check, status: "skipped", command, hint: "It found no tests." };
  }
  return {
    check,
    status: code === 0 ? "passed" : "failed",
    command,
    exit_code: code,
    duration_ms: Date.now() - start,
    output: readOutput(),
  };
}
