import type { ChildProcess } from "node:child_process";
import { ToolFailure } from "@mcp-sluice/failure";
import { signalTree } from "@mcp-sluice/internal/process";
import spawn from "cross-spawn";

// Time for a process to clean up, as git does with its lock files.
const GRACE_MS = 1000;

interface ProcessOptions {
  cwd: string;
  env: NodeJS.ProcessEnv;
  timeoutMs: number;
  signal?: AbortSignal;
  input?: string;
  /** What an error calls it. Default: all its words. */
  name?: string;
  /** Stays in our process group, where it can prompt, but its own children cannot be ended. */
  keepTerminal?: boolean;
  onStdout: (text: string) => void;
  onStderr: (text: string) => void;
}

/**
 * Runs a command with no shell, and resolves to its exit code.
 * Rejects if it cannot start, is killed, times out or is cancelled.
 */
export async function runProcess(command: string[], options: ProcessOptions): Promise<number> {
  const { cwd, env, timeoutMs, signal } = options;
  const [program = "", ...args] = command;
  signal?.throwIfAborted();

  // A process group of its own, so that one signal reaches the whole tree.
  const detached = process.platform !== "win32" && !options.keepTerminal;
  const child = spawn(program, args, { cwd, env, detached, windowsHide: true });
  child.stdout?.setEncoding("utf8").on("data", options.onStdout);
  child.stderr?.setEncoding("utf8").on("data", options.onStderr);
  // A command need not read its input.
  child.stdin?.on("error", () => {}).end(options.input);

  const kill = (): void => signalTree(child, "SIGKILL");
  let grace: NodeJS.Timeout | undefined;
  let timedOut = false;
  const stop = (): void => {
    signalTree(child, "SIGTERM");
    grace ??= setTimeout(kill, GRACE_MS);
  };
  const deadline = setTimeout(() => {
    timedOut = true;
    stop();
  }, timeoutMs);
  signal?.addEventListener("abort", stop);
  const forget = killAtExit(kill);

  try {
    await ended(child, () => clearTimeout(deadline));
  } finally {
    if (grace) kill();
    clearTimeout(deadline);
    clearTimeout(grace);
    signal?.removeEventListener("abort", stop);
    forget();
  }

  signal?.throwIfAborted();
  const { name = command.join(" ") } = options;
  if (timedOut) throw new ToolFailure("timeout", `${name} did not end within ${timeoutMs} ms.`);
  if (child.exitCode !== null) return child.exitCode;
  throw new ToolFailure("crash", `${name} was killed by ${child.signalCode}.`);
}

/** Something that the command left running may hold its pipes open for ever. */
function ended(child: ChildProcess, onExit: () => void): Promise<void> {
  return new Promise((resolve, reject) => {
    let leftovers: NodeJS.Timeout | undefined;
    child.on("error", reject);
    child.on("exit", () => {
      onExit();
      leftovers = setTimeout(() => {
        signalTree(child, "SIGKILL");
        child.stdout?.destroy();
        child.stderr?.destroy();
      }, GRACE_MS);
    });
    child.on("close", () => {
      clearTimeout(leftovers);
      resolve();
    });
  });
}

const running = new Set<() => void>();

function killRunning(): void {
  for (const kill of running) kill();
}

function killAtExit(kill: () => void): () => void {
  if (running.size === 0) process.on("exit", killRunning);
  running.add(kill);
  return () => {
    running.delete(kill);
    if (running.size === 0) process.off("exit", killRunning);
  };
}
