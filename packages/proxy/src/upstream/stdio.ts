import { isUtf8 } from "node:buffer";
import type { ChildProcess } from "node:child_process";
import { setTimeout as delay } from "node:timers/promises";
import { errorCode } from "@mcp-sluice/internal/errors";
import { withRelayFacts } from "@mcp-sluice/internal/mcp";
import { signalTree } from "@mcp-sluice/internal/process";
import { createStreamMask } from "@mcp-sluice/internal/text";
import spawn from "cross-spawn";
import { decode, encode, readLines } from "../wire.js";
import { type Connection, type ConnectionEvents, keepPace, type Upstream } from "./connection.js";
import { readOutput } from "./read-output.js";

const NOT_UTF8 =
  "The server wrote bytes that are not UTF-8, which show as U+FFFD. Its owner must set its output to UTF-8, as with PYTHONUTF8=1 for Python.";
const STDERR_TAIL = 1500;
const LAST_WORDS_MS = 200;
const REAL_REPLY_MS = 1000;
// The SDK's client waits this long after it closes stdin, and again after SIGTERM.
const GRACE_MS = 2000;

export function openStdio(
  upstream: Extract<Upstream, { command: string }>,
  events: ConnectionEvents,
): Connection {
  const { command, args = [], env, cwd } = upstream;
  // A process group of its own, so that one signal reaches a wrapper such as npx and all below it.
  const child = spawn(command, args, {
    env: { ...process.env, ...env },
    cwd,
    detached: process.platform !== "win32",
    windowsHide: true,
  });
  const watchdog = startWatchdog(child);
  const exited = new Promise((resolve) => child.once("exit", resolve).once("error", resolve));
  // A wrapper may exit before the server below it, which holds the pipes until it has ended too.
  const closed = new Promise((resolve) => child.once("close", resolve).once("error", resolve));
  const mask = createStreamMask();
  let stderr = "";
  let over = false;

  function receive(line: string, hasEnd: boolean, bytes: Buffer): void {
    // The server died halfway through this line, and its death says more than the broken JSON.
    if (!hasEnd && !decode(line)) return;
    const { messages, strays, doubtful } = readOutput(line);
    for (const stray of strays) events.onStray(stray);
    const facts = isUtf8(bytes) ? undefined : { notes: [NOT_UTF8] };
    for (const message of messages) {
      events.onMessage(facts ? withRelayFacts(message, facts) : message);
    }
    if (doubtful) setTimeout(() => events.onMessage(doubtful), REAL_REPLY_MS).unref();
  }

  async function endTree(ended: Promise<unknown>): Promise<void> {
    signalTree(child, "SIGTERM");
    await Promise.race([ended, delay(GRACE_MS, undefined, { ref: false })]);
    signalTree(child, "SIGKILL");
    watchdog?.kill("SIGKILL");
  }

  async function lose(describe: () => string, neverStarted = false): Promise<void> {
    if (over) return;
    over = true;
    // Its last replies and its last words may still be in the pipes.
    await Promise.race([closed, delay(LAST_WORDS_MS)]);
    const reason = describe() + (stderr && `. The end of its stderr:\n${stderr.trimEnd()}`);
    await endTree(exited);
    child.stdout?.destroy();
    events.onLost(reason, neverStarted);
  }

  const describeEnd = (): string => {
    if (child.signalCode) return `The server was killed by ${child.signalCode}`;
    return child.exitCode === null
      ? "The server closed its stdout"
      : `The server exited with code ${child.exitCode}`;
  };
  child.on("error", (error) => {
    const reason = errorCode(error) === "ENOENT" ? "it was not found" : error.message;
    void lose(() => `${command} could not be started: ${reason}`, true);
  });
  child.on("exit", () => void lose(describeEnd));
  child.stdin?.on("error", () => {});
  if (child.stdout && child.stderr) {
    readLines(child.stdout, receive);
    keepPace(child.stdout, events.whenRead);
    child.stdout.on("end", () => void lose(describeEnd));
    readLines(child.stderr, (line) => {
      const masked = mask(line);
      stderr = `${stderr}${masked}\n`.slice(-STDERR_TAIL).toWellFormed();
      events.onLog(masked);
    });
  }

  return {
    send(message) {
      child.stdin?.write(`${encode(message)}\n`);
    },
    async close() {
      over = true;
      child.stdin?.end();
      await Promise.race([closed, delay(GRACE_MS, undefined, { ref: false })]);
      await endTree(closed);
    },
  };
}

/** Ends the server's group if this process is killed outright, which closes the shell's stdin. */
function startWatchdog({ pid }: ChildProcess): ChildProcess | undefined {
  if (pid === undefined || process.platform === "win32") return undefined;
  const script = 'read -r line; kill -s TERM -- "-$1"; sleep 2; kill -s KILL -- "-$1"';
  const shell = spawn("/bin/sh", ["-c", script, "sluice-watchdog", String(pid)], {
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  return shell.on("error", () => {});
}
