import { type ChildProcess, spawn as nodeSpawn, type SpawnOptions } from "node:child_process";
import type { Readable } from "node:stream";
import { signalTree } from "./tree.js";

// Time for a process to clean up, as git does with its lock files.
const GRACE_MS = 1000;

export interface ProcessOptions {
  cwd?: string;
  env: NodeJS.ProcessEnv;
  timeoutMs: number;
  signal?: AbortSignal;
  input?: string;
  /** What an error calls it. Default: all its words. */
  name?: string;
  /** Stays in our process group, where it can prompt, but its own children cannot be ended. */
  keepTerminal?: boolean;
  /** Default: Node's own, which cannot start a `.cmd` file on Windows. */
  spawn?: (program: string, args: string[], options: SpawnOptions) => ChildProcess;
  read: (stdout: Readable, stderr: Readable) => void;
}

/**
 * Runs a command with no shell, and resolves to its exit code.
 * Rejects if it cannot start, is killed, times out or is cancelled.
 */
export async function runCommand(command: string[], options: ProcessOptions): Promise<number> {
  const { cwd, env, timeoutMs, signal, spawn = nodeSpawn } = options;
  const [program = "", ...args] = command;
  signal?.throwIfAborted();

  // A process group of its own, so that one signal reaches the whole tree.
  const detached = process.platform !== "win32" && !options.keepTerminal;
  const child = spawn(program, args, { cwd, env, detached, windowsHide: true });
  if (child.stdout && child.stderr) options.read(child.stdout, child.stderr);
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
  if (timedOut) {
    throw new DOMException(`${name} did not end within ${timeoutMs} ms.`, "TimeoutError");
  }
  if (child.exitCode !== null) return child.exitCode;
  throw new Error(`${name} was killed by ${child.signalCode}.`);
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
