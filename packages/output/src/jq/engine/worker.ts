import { spawn } from "node:child_process";
import { parse } from "node:path";
import { ToolError } from "@mcp-sluice/internal/errors";
import { JQ_TIME_LIMIT_MS } from "../../core/limits.js";
import type { JqOutcome, JqReply, JqRequest } from "./engine.js";

const IDLE_MS = 30_000;

// On Node the child enforces the time limit. Other runtimes cannot interrupt WebAssembly.
const SILENCE_MS = JQ_TIME_LIMIT_MS + 5000;

// The process gets its program in the first message, since in a bundle there is no file to run.
const BOOTSTRAP = `/* sluice jq-child */ process.once("message", ({ source, gzippedBinary }) => {
  const load = (name) => process.getBuiltinModule(name);
  const binary = load("zlib").gunzipSync(load("buffer").Buffer.from(gzippedBinary, "base64"));
  new Function("require", "__dirname", "jqBinary", source)(load, "", binary);
})`;

export type Program = typeof import("#jq-child").default;

export interface Worker {
  readonly alive: boolean;
  run(request: JqRequest): Promise<JqOutcome>;
  kill(): void;
}

/** A jq process. While idle it keeps nothing alive, and after a while it ends. */
export function startWorker({ source, gzippedBinary }: Program): Worker {
  const child = spawn(process.execPath, ["-e", BOOTSTRAP], {
    // It gets none of the host's secrets. The variables make Electron, and a program that Bun has
    // compiled, act as a plain runtime.
    env: {
      ELECTRON_RUN_AS_NODE: "1",
      BUN_BE_BUN: "1",
      ...(process.env.TZ && { TZ: process.env.TZ }),
    },
    // Bun would read settings and secrets from the folder that it starts in.
    cwd: parse(process.execPath).root,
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
  for (const handle of [child, child.channel, child.stderr]) {
    if (handle && "unref" in handle && typeof handle.unref === "function") handle.unref();
  }
  child.send({ source, gzippedBinary });

  return {
    get alive() {
      return alive;
    },
    run: (request) =>
      new Promise((resolve, reject) => {
        current = { resolve, reject };
        clearTimeout(timer);
        timer = setTimeout(() => {
          resolve({ type: "limit", limit: "time" });
          kill();
        }, SILENCE_MS);
        child.send(request);
      }),
    kill,
  };
}
