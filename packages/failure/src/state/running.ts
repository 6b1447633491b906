// A marker for each step that has started. One that outlives its process shows that the step died.
import { randomUUID } from "node:crypto";
import { rmSync } from "node:fs";
import { readdir, unlink } from "node:fs/promises";
import { hostname } from "node:os";
import { join } from "node:path";
import { errorCode } from "@mcp-sluice/internal/errors";
import { writeFileAtomic } from "@mcp-sluice/internal/fs";
import type { Call } from "../handler-types.js";
import { maskArguments, namesOf } from "../incident.js";
import { PRIVATE_FILE, readObject, VERSION } from "./incident-file.js";
import type { Locations } from "./locations.js";

// Someone chose to stop the process, which is a cancellation and no failure.
const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

const ownMarkers = new Set<string>();

export async function whileMarked<Result>(
  call: Call,
  locations: Locations,
  work: () => Result | PromiseLike<Result>,
): Promise<Result> {
  const path = join(locations.controlFolders()[0], "running", `${randomUUID()}.json`);
  const owner = { host: hostname(), pid: process.pid, startedAt: performance.timeOrigin };
  const marker = { version: VERSION, ...owner, ...namesOf(call), args: maskArguments(call.args) };
  const unmark = (): void => removeMarker(path);

  if (ownMarkers.size === 0) for (const name of STOP_SIGNALS) process.prependListener(name, onStop);
  ownMarkers.add(path);
  try {
    // Losing the marker loses only the notice of a death, so the work goes ahead without it.
    await writeFileAtomic(path, JSON.stringify(marker), { mode: PRIVATE_FILE }).catch(() => {});
    call.signal?.throwIfAborted();
    call.signal?.addEventListener("abort", unmark);
    return await work();
  } finally {
    call.signal?.removeEventListener("abort", unmark);
    unmark();
  }
}

/** The calls whose process died. Each is handed to one caller only. */
export async function claimDeadCalls(locations: Locations): Promise<Call[]> {
  const folder = join(locations.controlFolders()[0], "running");
  const names = (await readdir(folder).catch(() => [])).filter((name) => !name.startsWith("."));
  const calls: Call[] = [];
  for (const path of names.map((name) => join(folder, name))) {
    const marker = await readObject(path).catch(() => undefined);
    if (!marker || marker.version !== VERSION || !hasDied(marker)) continue;
    const claimed = await unlink(path).then(
      () => true,
      () => false,
    );
    const text = (field: string): string | undefined =>
      typeof marker[field] === "string" ? marker[field] : undefined;
    if (claimed) {
      calls.push({
        tool: text("tool") ?? "unknown",
        action: text("action"),
        step: text("step"),
        args: text("args"),
      });
    }
  }
  // A workflow that ran as a tool died with its step, and the step says more.
  const steps = calls.filter((call) => call.step);
  return steps.length > 0 ? steps : calls;
}

function hasDied({ host, pid, startedAt }: Record<string, unknown>): boolean {
  if (host !== hostname() || typeof pid !== "number") return false;
  // In a container, every run may get the same process id.
  if (pid === process.pid) return startedAt !== performance.timeOrigin;
  try {
    process.kill(pid, 0);
    return false;
  } catch (error) {
    return errorCode(error) === "ESRCH";
  }
}

function removeMarker(path: string): void {
  try {
    rmSync(path, { force: true });
  } catch {
    // It could not have been written there either.
  }
  ownMarkers.delete(path);
  if (ownMarkers.size === 0) for (const name of STOP_SIGNALS) process.off(name, onStop);
}

function onStop(signal: NodeJS.Signals): void {
  for (const path of ownMarkers) removeMarker(path);
  // Listening suppressed the default, which was to end the process.
  if (process.listenerCount(signal) === 0) process.kill(process.pid, signal);
}
