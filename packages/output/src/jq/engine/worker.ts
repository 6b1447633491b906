import { fork } from "node:child_process";
import { createRequire } from "node:module";
import { ToolError } from "@mcp-sluice/internal/errors";
import { JQ_TIME_LIMIT_MS } from "../../core/limits.js";
import type { JqOutcome, JqReply, JqRequest } from "./engine.js";

const IDLE_MS = 30_000;

// The child enforces the time limit. This is for one that has stopped answering altogether.
const SILENCE_MS = JQ_TIME_LIMIT_MS * 2;

export interface Worker {
  readonly alive: boolean;
  run(request: JqRequest): Promise<JqOutcome>;
  kill(): void;
}

/** A jq process. While idle it keeps nothing alive, and after a while it ends. */
export function startWorker(): Worker {
  const child = fork(createRequire(import.meta.url).resolve("#jq-child"), {
    // It gets neither the host's flags nor its secrets. The variable makes Electron act as Node.
    execArgv: [],
    env: { ELECTRON_RUN_AS_NODE: "1", TZ: process.env.TZ },
    serialization: "advanced",
    stdio: ["ignore", "ignore", "pipe", "ipc"],
  });
  let alive = true;
  let timer: NodeJS.Timeout | undefined;
  let current: { resolve(outcome: JqOutcome): void; reject(error: Error): void } | undefined;
  let stderr = "";

  const kill = (): void => {
    alive = false;
    clearTimeout(timer);
    child.kill("SIGKILL");
  };
  const fail = (reason: string): void => {
    kill();
    current?.reject(
      new ToolError("JQ_UNAVAILABLE", `The jq process ended (${reason}). ${stderr}`.trim(), {
        suggestion: "The filter is not at fault. The next one starts a new process.",
      }),
    );
  };

  child.stderr?.on("data", (chunk: Buffer) => {
    stderr = (stderr + chunk.toString()).slice(0, 500);
  });
  child.on("error", (error) => fail(error.message));
  child.on("close", (code, signal) => fail(signal ?? `exit code ${code}`));
  child.on("message", ({ outcome, spent }: JqReply) => {
    clearTimeout(timer);
    if (spent) kill();
    else timer = setTimeout(kill, IDLE_MS).unref();
    current?.resolve(outcome);
    current = undefined;
  });

  // While a filter runs, its timer is what keeps the host alive.
  child.unref();
  child.channel?.unref();
  if (child.stderr && "unref" in child.stderr && typeof child.stderr.unref === "function") {
    child.stderr.unref();
  }

  return {
    get alive() {
      return alive;
    },
    run: (request) =>
      new Promise((resolve, reject) => {
        current = { resolve, reject };
        clearTimeout(timer);
        timer = setTimeout(() => fail("no answer"), SILENCE_MS);
        child.send(request);
      }),
    kill,
  };
}
