import type { ChildProcess } from "node:child_process";
import { setTimeout as delay } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";
import { ToolFailure } from "@mcp-sluice/failure";
import { errorCode } from "@mcp-sluice/internal/errors";
import { signalTree } from "@mcp-sluice/internal/process";
import { cutToCharacters, MASK, maskSecrets } from "@mcp-sluice/internal/text";
import spawn from "cross-spawn";
import { decode, encode, readLines } from "../wire.js";
import {
  type Connection,
  type ConnectionEvents,
  failedReply,
  type Upstream,
} from "./connection.js";

const STDERR_TAIL = 1500;
const LAST_WORDS_MS = 200;
const GRACE_MS = 400;

const MESSAGE_START = /\{\s*"(?:jsonrpc|result|error|id|method)"\s*:/;
const RESPONSE_START = /^\{(?:\s*"(?:jsonrpc|id)"\s*:[^,]{1,200},){0,2}\s*"(?:result|error)"/;
const ID = /"id"\s*:\s*(\d+|"[^"\\]*")/g;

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
  const mask = createLineMask();
  let stderr = "";
  let over = false;

  function receive(line: string): void {
    let decoded = decode(line);
    if (!decoded) {
      // A print with no line end sticks to the front of the next message.
      const start = line.search(MESSAGE_START);
      decoded = start > 0 ? decode(line.slice(start)) : undefined;
      if (!decoded) return garbled(line.slice(Math.max(0, start)), line);
      events.onStray(line.slice(0, start));
    }
    for (const message of [decoded].flat()) events.onMessage(message);
  }

  function garbled(message: string, line: string): void {
    events.onStray(cutToCharacters(line, 2000));
    if (!RESPONSE_START.test(message) || !message.includes('"jsonrpc"')) return;
    // A message's own id comes before its result or after it, and those between are data.
    const ids = [...message.matchAll(ID)].map(([, id = ""]) =>
      id.startsWith('"') ? id.slice(1, -1) : Number(id),
    );
    const id = /^\{\s*"(?:result|error)"/.test(message) ? ids.at(-1) : ids[0];
    const failure = new ToolFailure(
      "malformed_json",
      "The server's reply is not valid JSON, or is over 500 MiB.",
    );
    events.onMessage(failedReply(id, failure));
  }

  async function endTree(): Promise<void> {
    signalTree(child, "SIGTERM");
    await Promise.race([exited, delay(GRACE_MS, undefined, { ref: false })]);
    signalTree(child, "SIGKILL");
    watchdog?.kill("SIGKILL");
  }

  async function lose(describe: () => string, neverStarted = false): Promise<void> {
    if (over) return;
    over = true;
    // Its last replies and its last words may still be in the pipes.
    await Promise.race([
      new Promise((resolve) => child.once("close", resolve)),
      delay(LAST_WORDS_MS),
    ]);
    const reason = describe() + (stderr && `. The end of its stderr:\n${stderr.trimEnd()}`);
    await endTree();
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
    child.stdout.on("end", () => void lose(describeEnd));
    readLines(child.stderr, (line) => {
      const masked = mask(stripVTControlCharacters(line));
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
      await Promise.race([exited, delay(GRACE_MS, undefined, { ref: false })]);
      await endTree();
    },
  };
}

/** Masks line by line. A private key spans lines, of which none is a secret by itself. */
function createLineMask(): (line: string) => string {
  let inKey = false;
  return (line) => {
    if (inKey && /^[\w+/=]+$/.test(line)) return MASK;
    inKey = /PRIVATE KEY[A-Z ]*-----$/.test(line)
      ? line.includes("-----BEGIN ")
      : inKey && line.includes(": ");
    return maskSecrets(line);
  };
}

/** Ends the server's group if this process is killed outright, which closes the shell's stdin. */
function startWatchdog({ pid }: ChildProcess): ChildProcess | undefined {
  if (pid === undefined || process.platform === "win32") return undefined;
  const script = 'read -r line; kill -s TERM -- "-$1"; sleep 1; kill -s KILL -- "-$1"';
  const shell = spawn("/bin/sh", ["-c", script, "sluice-watchdog", String(pid)], {
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  return shell.on("error", () => {});
}
