// Shares two jq processes among all callers. Slow filters may hold only one of them: a second
// slow one is stopped while others wait, and starts over when the first has ended.
import { ToolError } from "@mcp-sluice/internal/errors";
import { fieldsOf } from "@mcp-sluice/internal/json";
import type { JqOutcome, JqRequest } from "./engine.js";
import { type Program, startWorker, type Worker } from "./worker.js";

const MAX_WORKERS = 2;
const MAX_WAITING = 1000;
const SLOW_AFTER_MS = 1000;

// Large inputs take long without being runaways. This is about a third of jq's usual pace.
const BYTES_PER_MS = 5000;

interface Job {
  request: JqRequest;
  program: Program;
  slow: boolean;
  resolve(outcome: JqOutcome): void;
  reject(error: unknown): void;
}

const waiting: Job[] = [];
const running = new Map<Job, { worker: Worker; timer: NodeJS.Timeout }>();
let idle: Worker[] = [];

export async function runInPool(request: JqRequest, signal?: AbortSignal): Promise<JqOutcome> {
  if (fieldsOf(Reflect.get(globalThis, "navigator")).userAgent === "Cloudflare-Workers") {
    throw noProcesses();
  }
  const { default: program } = await import("#jq-child");
  signal?.throwIfAborted();
  if (waiting.length >= MAX_WAITING) {
    throw new ToolError("BUSY", `${MAX_WAITING} filters are waiting for jq.`, { retryable: true });
  }
  let cancel = (): void => {};
  try {
    return await new Promise((resolve, reject) => {
      const job: Job = { request, program, slow: false, resolve, reject };
      cancel = () => {
        if (waiting.includes(job)) waiting.splice(waiting.indexOf(job), 1);
        release(job)?.kill();
        reject(signal?.reason);
        schedule();
      };
      signal?.addEventListener("abort", cancel, { once: true });
      waiting.push(job);
      schedule();
    });
  } finally {
    signal?.removeEventListener("abort", cancel);
  }
}

function noProcesses(): ToolError {
  return new ToolError("JQ_UNAVAILABLE", "This server's runtime can run only simple jq filters.", {
    suggestion:
      "Use only paths, slices, {…}, […], comparisons, arithmetic, //, and, or, not, length, keys, map, select, " +
      "add, first, last, reverse, sort, unique, min, max, sort_by, group_by, unique_by, min_by, max_by, floor, " +
      "round, ascii_downcase, startswith, endswith, contains, and test with a plain pattern, " +
      "on values of the right type. Paging and grep work too.",
  });
}

function schedule(): void {
  const slowJobs = [...running.keys()].filter((job) => job.slow);
  const next = waiting.find((job) => !job.slow || slowJobs.length === 0);
  if (!next) return;

  if (running.size === MAX_WORKERS) {
    const youngest = slowJobs[MAX_WORKERS - 1];
    if (!youngest) return;
    release(youngest)?.kill();
    waiting.push(youngest);
  }
  waiting.splice(waiting.indexOf(next), 1);
  try {
    start(next);
  } catch (error) {
    next.reject(error);
  }
  schedule();
}

function start(job: Job): void {
  idle = idle.filter((candidate) => candidate.alive);
  const worker = idle.pop() ?? startWorker(job.program);
  const markSlow = (): void => {
    job.slow = true;
    schedule();
  };
  const timer = setTimeout(markSlow, SLOW_AFTER_MS + job.request.input.length / BYTES_PER_MS);
  running.set(job, { worker, timer });

  const finish = (settle: () => void): void => {
    // A job that was stopped or cancelled no longer belongs to this worker.
    if (running.get(job)?.worker !== worker) return;
    release(job);
    idle.push(worker);
    settle();
    schedule();
  };
  worker.run(job.request).then(
    (outcome) => finish(() => job.resolve(outcome)),
    (error: unknown) => finish(() => job.reject(error)),
  );
}

function release(job: Job): Worker | undefined {
  const { worker, timer } = running.get(job) ?? {};
  clearTimeout(timer);
  running.delete(job);
  return worker;
}
