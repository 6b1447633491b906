import { setTimeout as sleep } from "node:timers/promises";
import { type Kysely, sql } from "kysely";
import { type Engine, LOCK_WAIT_MS, type Mode } from "./engines/engine.js";
import { problemError, unknownOutcome } from "./problems.js";
import type { Work } from "./types.js";

const MAX_PAUSE_MS = 12;

// After a restart, every connection in the pool may be dead without yet knowing it.
const MAX_DEAD_CONNECTIONS = 10;

interface Plan {
  mode: Mode;
  lock?: string;
  signal?: AbortSignal;
}

type Stage = "connect" | "begin" | "work" | "commit";

/** Runs one transaction, waits for its turn, and says plainly what became of it. */
export async function transact<Result>(
  db: Kysely<unknown>,
  engine: Engine,
  plan: Plan,
  work: Work<unknown, Result>,
): Promise<Result> {
  const deadline = Date.now() + LOCK_WAIT_MS;
  let deadConnections = 0;

  for (;;) {
    plan.signal?.throwIfAborted();
    const progress: { stage: Stage } = { stage: "connect" };
    try {
      return await engine.reserve(db, (one) => attempt(one, engine, plan, work, progress));
    } catch (error) {
      const { stage } = progress;
      const inDoubt = stage === "commit" && plan.mode === "write" && !engine.refusedCommit(error);
      if (inDoubt) throw unknownOutcome(engine.label, error);

      const problem =
        engine.diagnose(error) ?? (stage === "connect" ? engine.cannotConnect : undefined);
      if (!problem) throw error;
      const wasDead = problem === "unreachable" && stage === "begin";
      const isTransient =
        problem === "busy" || (wasDead && deadConnections++ < MAX_DEAD_CONNECTIONS);
      if (!isTransient || Date.now() >= deadline) throw problemError(problem, engine.label, error);
    }
    await sleep(Math.random() * MAX_PAUSE_MS);
  }
}

async function attempt<Result>(
  db: Kysely<unknown>,
  engine: Engine,
  { mode, lock, signal }: Plan,
  work: Work<unknown, Result>,
  progress: { stage: Stage },
): Promise<Result> {
  try {
    progress.stage = "begin";
    await engine.begin(db, mode);
    if (mode === "write" && lock !== undefined) await engine.lock(db, lock);
    progress.stage = "work";
    const result = await work(db);
    signal?.throwIfAborted();
    if (engine.isGone()) throw problemError("gone", engine.label, "deleted or replaced");
    progress.stage = "commit";
    await sql`commit`.execute(db);
    return result;
  } catch (error) {
    // This fails only if the transaction has ended already, and the first error is the cause.
    await sql`rollback`.execute(db).catch(() => {});
    throw error;
  }
}
