// One child process, as the host sees it.
import { spawn } from "node:child_process";
import { parse } from "node:path";
import type { Readable } from "node:stream";
import { deserialize } from "node:v8";
import { ToolError } from "@mcp-sluice/internal/errors";
import { heapLimit, pace } from "@mcp-sluice/internal/process";
import { JQ_TIME_LIMIT_MS, MIB } from "../contract/limits.js";
import { overJqLimit } from "../stages/jq/real-jq.js";
import {
  type ChildMessage,
  type ChildQuestion,
  type ChildReply,
  framed,
  HEADER_BYTES,
  inPieces,
  type Task,
} from "./messages.js";

// It holds results meanwhile, of which a model often asks several things.
const IDLE_MS = 120_000;
// Most clients give up on a call after a minute, and a plain answer must still come before that.
const TASK_LIMIT_MS = 40_000;

/** The child ran out of memory or time. The result can still be paged as plain text. */
export class Exhausted extends ToolError {
  constructor(reason: string) {
    super("LIMIT_EXCEEDED", `The work on this result ${reason}.`, {
      suggestion: "Use pages and grep, or ask the tool for less.",
    });
  }
}

/** This runtime cannot start a process. */
export class NoChild extends Error {}

export interface Work {
  task: Task;
  reply: (question: ChildQuestion) => unknown;
}

export interface Worker {
  readonly isAlive: boolean;
  holds(key: string): boolean;
  run(work: Work, onJqStart: () => void): Promise<unknown>;
  kill(): void;
}

/** The process reads its program from its pipe, since in a bundle there is no file to run. */
function bootstrap(length: number): string {
  return `/* sluice child */ {
    const load = (name) => process.getBuiltinModule(name);
    const program = load("buffer").Buffer.alloc(${length});
    for (let filled = 0, count = 1; filled < program.length && count > 0; filled += count) {
      count = load("fs").readSync(0, program, filled, program.length - filled, null);
    }
    new Function("require", "__dirname", program.toString())(load, "");
  }`;
}

/** While idle, the process keeps nothing alive, and after a while it ends. */
export function startWorker(source: string): Worker {
  const heapMiB = Math.floor(heapLimit() / MIB);
  const program = Buffer.from(source);
  const child = spawn(process.execPath, ["-e", bootstrap(program.length)], {
    // It gets none of the host's secrets. The first two variables make Electron, and a program that
    // Bun has compiled, act as a plain runtime.
    env: {
      ELECTRON_RUN_AS_NODE: "1",
      BUN_BE_BUN: "1",
      NODE_OPTIONS: `--max-old-space-size=${heapMiB}`,
      ...(process.env.TZ && { TZ: process.env.TZ }),
    },
    // Bun would read settings and secrets from the folder that it starts in.
    cwd: parse(process.execPath).root,
    windowsHide: true,
  });
  let isAlive = true;
  let held: string[] = [];
  let stderr = "";
  let timer: NodeJS.Timeout | undefined;
  let current:
    | (Pick<Work, "reply"> & {
        onJqStart(): void;
        resolve(value: unknown): void;
        reject(error: unknown): void;
      })
    | undefined;

  const kill = (): void => {
    isAlive = false;
    clearTimeout(timer);
    child.kill("SIGKILL");
  };
  const fail = (error: unknown): void => {
    kill();
    current?.reject(error);
  };
  const setTimer = (ms: number, onEnd: () => void): NodeJS.Timeout => {
    clearTimeout(timer);
    return (timer = setTimeout(onEnd, ms));
  };
  const limitTask = (): void => {
    const reason = `took longer than the limit of ${TASK_LIMIT_MS / 1000} s`;
    setTimer(TASK_LIMIT_MS, () => fail(new Exhausted(reason)));
  };
  const send = async (message: unknown): Promise<void> => {
    for (const part of inPieces(message)) {
      await new Promise((written) => child.stdin.write(Buffer.concat(framed(part)), written));
      await pace();
    }
  };

  function finish({ value, error, isSpent, held: keys }: ChildReply): void {
    held = keys;
    if (isSpent) kill();
    else setTimer(IDLE_MS, kill).unref();
    if (error) current?.reject(new ToolError(error.code, error.message, error));
    else current?.resolve(value);
    current = undefined;
  }

  readMessages(child.stdout, (message) => {
    if (message.type === "reply") return finish(message);
    if (message.type !== "jq") {
      return void Promise.resolve(message)
        .then((question) => current?.reply(question))
        .then(send, fail);
    }
    if (!message.isRunning) return limitTask();
    setTimer(JQ_TIME_LIMIT_MS, () => fail(overJqLimit("time")));
    current?.onJqStart();
  });
  child.stderr.on("data", (chunk: Buffer) => {
    stderr = (stderr + chunk.toString()).slice(0, 2000);
  });
  // A write fails when the process has ended, and its end is reported below.
  child.stdin.on("error", () => {});
  child.on("error", (error) => fail(new NoChild(error.message)));
  child.on("close", (code, signal) => {
    const isOutOfMemory = /out of memory|allocation failed|invalid (?:size|array length)/i.test(
      stderr,
    );
    if (isOutOfMemory) fail(new Exhausted(`needs more than the ${heapMiB} MiB of memory at hand`));
    else fail(ended(signal ?? `exit code ${code}`, stderr));
  });

  // While a task runs, its timer is what keeps the host alive.
  for (const handle of [child, child.stdin, child.stdout, child.stderr]) {
    if ("unref" in handle && typeof handle.unref === "function") handle.unref();
  }
  child.stdin.write(program);

  return {
    get isAlive() {
      return isAlive;
    },
    holds: (key) => isAlive && held.includes(key),
    run: (work, onJqStart) =>
      new Promise((resolve, reject) => {
        current = { reply: work.reply, onJqStart, resolve, reject };
        limitTask();
        send(work.task).catch(fail);
      }),
    kill,
  };
}

function ended(reason: string, stderr: string): ToolError {
  const message = `The process that runs jq and reads large results ended (${reason}).`;
  return new ToolError("JQ_UNAVAILABLE", `${message} ${stderr.slice(0, 500)}`.trim(), {
    suggestion: "The call is not at fault. The next one starts a new process.",
  });
}

function readMessages(stream: Readable, onMessage: (message: ChildMessage) => void): void {
  let [target, filled, isHeader] = [Buffer.alloc(HEADER_BYTES), 0, true];
  stream.on("data", (chunk: Buffer) => {
    for (let start = 0; start < chunk.length; ) {
      const copied = chunk.copy(target, filled, start);
      start += copied;
      filled += copied;
      if (filled < target.length) return;
      if (!isHeader) onMessage(deserialize(target));
      target = Buffer.allocUnsafe(isHeader ? target.readUInt32LE() : HEADER_BYTES);
      [filled, isHeader] = [0, !isHeader];
    }
  });
}
