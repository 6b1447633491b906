// The other results that a job needs: those that it names, and the last one that was cut.
import { knownClient } from "@mcp-sluice/internal/mcp";
import type { Outcome } from "../answer.js";
import { MIB, serialize } from "../contract/limits.js";
import type { CallOptions } from "../contract/options.js";
import { anyGiven, type ReadParams } from "../contract/params.js";
import { idsIn, resultNotFound } from "../contract/store.js";
import { inputOf, type Job, type Stored } from "../job.js";
import { splitPartId } from "../result/parts.js";
import { storedPartial, wholeRows } from "./deferred.js";
import { loadResult } from "./stores/results.js";

// A connection keeps this much in memory, and a first answer can compare it quickly.
const MAX_REMEMBERED = 4 * MIB;

/** They come from the caller's own store under the caller's own name, like any result. */
export function loadNamed(
  { jq_filter, diff }: ReadParams,
  options: CallOptions,
): Promise<Stored[]> {
  const load = async (id: string): Promise<Stored> => {
    const record = await loadResult(splitPartId(id).id, options);
    if (!record) throw resultNotFound(id);
    if (record.kind !== "partial") return { id, input: inputOf(record) };
    const rows = await wholeRows(storedPartial(record.text), options);
    return { id, input: { type: "json", text: serialize(rows) } };
  };
  return Promise.all([...idsIn(jq_filter), ...(diff ? [diff] : [])].map(load));
}

/** Adds to a job what only the host knows of. */
export async function addRelated(job: Job, options: CallOptions): Promise<void> {
  const { store, owner, isLocal, clientName, savedAs } = options;
  if (job.params.jq_filter || job.params.diff) job.others = await loadNamed(job.params, options);
  if (savedAs) job.unstored = `It is saved in ${savedAs}. Search it, or read it by lines.`;
  const last = memoryFor(job, options)?.result;
  if (last && last.owner === owner) job.earlier = { id: last.id, input: inputOf(last.record) };
  if (store?.folder && isLocal && knownClient(clientName).hasShell) {
    job.files = { folder: store.folder, owner: owner ?? "" };
  }
}

export function rememberCut(job: Job, { answer, toStore }: Outcome, options: CallOptions): void {
  const main = toStore.at(-1);
  const memory = main && answer.next && main.record.kind !== "partial" && memoryFor(job, options);
  if (!memory) return;
  const { id, record } = main;
  memory.result =
    record.text.length <= MAX_REMEMBERED ? { owner: options.owner, id, record } : undefined;
}

/** Callers over a network who have no owner may be different people on one connection. */
function memoryFor(
  { params }: Job,
  { lastCut, isLocal, owner }: CallOptions,
): CallOptions["lastCut"] {
  return (isLocal || owner !== undefined) && !anyGiven(params, "derivesAnswer")
    ? lastCut
    : undefined;
}
