// Shares two child processes among all callers, who take turns. When both run slow tasks and a new
// task waits, one of them is stopped, and starts over later.
import { errorMessage, ToolError } from "@mcp-sluice/internal/errors";
import { fieldsOf } from "@mcp-sluice/internal/json";
import type { Task, TaskResults } from "./messages.js";
import { NoChild, startWorker, type Work, type Worker } from "./worker.js";

const MAX_WORKERS = 2;
const MAX_WAITING_FOR_ONE_OWNER = 1000;

// A task is slow after this long, or sooner once real jq runs. A large input gets more time.
const [SLOW_TASK_MS, SLOW_JQ_MS] = [2000, 500];
const BYTES_PER_MS = 25_000;

export interface Order extends Work {
  owner: string;
  /** The length of its input. */
  size: number;
  /** The stored result that it reads, so that it goes to the process which holds that. */
  key?: string;
  signal: AbortSignal | undefined;
}

interface Ticket {
  order: Order;
  source: string;
  isSlow: boolean;
  resolve(value: unknown): void;
  reject(error: unknown): void;
}

const waiting: Ticket[] = [];
const running = new Map<Ticket, { worker: Worker; timer: NodeJS.Timeout }>();
let idle: Worker[] = [];
/** For each owner, the number of the turn that they last had. */
const lastTurns = new Map<string, number>();
let turns = 0;

export function isHeldByChild(key: string): boolean {
  const busy = [...running.values()].map(({ worker }) => worker);
  return [...idle, ...busy].some((worker) => worker.holds(key));
}

export async function runInChild<Type extends Task["type"]>(
  order: Order & { task: { type: Type } },
): Promise<TaskResults[Type]> {
  if (!canStartChild()) throw new NoChild();
  const { owner, signal } = order;
  const { default: source } = await import("#child");
  signal?.throwIfAborted();
  if (
    waiting.filter((ticket) => ticket.order.owner === owner).length >= MAX_WAITING_FOR_ONE_OWNER
  ) {
    const message = `${MAX_WAITING_FOR_ONE_OWNER} of your calls are waiting for jq.`;
    throw new ToolError("BUSY", message, { retryable: true });
  }
  let cancel = (): void => {};
  const value = await new Promise((resolve, reject) => {
    const ticket: Ticket = { order, source, isSlow: false, resolve, reject };
    cancel = () => {
      if (waiting.includes(ticket)) waiting.splice(waiting.indexOf(ticket), 1);
      release(ticket)?.kill();
      reject(signal?.reason);
      schedule();
    };
    signal?.addEventListener("abort", cancel, { once: true });
    waiting.push(ticket);
    schedule();
  }).finally(() => signal?.removeEventListener("abort", cancel));
  // The child is our own program, and answers each type of task with that type's result.
  return value as TaskResults[Type];
}

/** Cloudflare Workers have no processes, and a single executable would start the server again. */
function canStartChild(): boolean {
  const isWorker =
    fieldsOf(Reflect.get(globalThis, "navigator")).userAgent === "Cloudflare-Workers";
  return !isWorker && !process.getBuiltinModule("node:sea")?.isSea();
}

function schedule(): void {
  if (waiting.length + running.size === 0) lastTurns.clear();
  const slow = [...running.keys()].filter((ticket) => ticket.isSlow);
  const isFull = running.size === MAX_WORKERS;
  if (isFull && slow.length < MAX_WORKERS) return;
  const slowOf = (owner: string): Ticket | undefined =>
    slow.findLast(({ order }) => order.owner === owner);

  // A task that is known to be slow stops no other, and each owner runs one of those at a time.
  const ready = waiting.filter(({ isSlow, order }) => !isSlow || !(isFull || slowOf(order.owner)));
  if (ready.length === 0) return;
  // Tasks that were sent together with a slow one are often slow too, so a later one goes first.
  const lastTurnOf = ({ order }: Ticket): number => lastTurns.get(order.owner) ?? 0;
  const next = (slow.length > 0 ? ready.toReversed() : ready).reduce((best, ticket) =>
    lastTurnOf(ticket) < lastTurnOf(best) ? ticket : best,
  );
  // An owner who holds a process already gives up that one, and never takes another owner's.
  const stopped = isFull ? (slowOf(next.order.owner) ?? slow.at(-1)) : undefined;
  if (stopped) {
    release(stopped)?.kill();
    waiting.push(stopped);
  }
  waiting.splice(waiting.indexOf(next), 1);
  lastTurns.set(next.order.owner, ++turns);
  try {
    start(next);
  } catch (error) {
    next.reject(new NoChild(errorMessage(error)));
  }
  schedule();
}

function start(ticket: Ticket): void {
  const { order, source } = ticket;
  idle = idle.filter((candidate) => candidate.isAlive);
  const holder = idle.find((candidate) => order.key !== undefined && candidate.holds(order.key));
  const worker = holder ?? idle.at(-1) ?? startWorker(source);
  idle = idle.filter((candidate) => candidate !== worker);

  // A task that was stopped or cancelled no longer belongs to this worker.
  const isOurs = (): boolean => running.get(ticket)?.worker === worker;
  const slowAfter = (ms: number): void => {
    clearTimeout(running.get(ticket)?.timer);
    const markSlow = (): void => {
      ticket.isSlow = true;
      schedule();
    };
    running.set(ticket, { worker, timer: setTimeout(markSlow, ms + order.size / BYTES_PER_MS) });
  };
  const finish = (settle: () => void): void => {
    if (!isOurs()) return;
    release(ticket);
    idle.push(worker);
    settle();
    schedule();
  };
  slowAfter(SLOW_TASK_MS);
  worker
    .run(order, () => isOurs() && slowAfter(SLOW_JQ_MS))
    .then(
      (value) => finish(() => ticket.resolve(value)),
      (error: unknown) => finish(() => ticket.reject(error)),
    );
}

function release(ticket: Ticket): Worker | undefined {
  const { worker, timer } = running.get(ticket) ?? {};
  clearTimeout(timer);
  running.delete(ticket);
  return worker;
}
