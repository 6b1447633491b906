// The edge of the core: runs a job, stores what its answer names, and copes when either fails.
import { errorCode, errorMessage } from "@mcp-sluice/internal/errors";
import { cutToBytes } from "@mcp-sluice/internal/text";
import type { Outcome } from "../answer.js";
import type { Answer } from "../contract/answer.js";
import type { Job } from "../job.js";
import { compute, type Place } from "./compute.js";
import { addRelated, rememberCut } from "./related.js";
import { storeResult } from "./stores/results.js";
import { Exhausted } from "./worker.js";

export async function runJob(given: Job, place: Place): Promise<Answer> {
  await addRelated(given, place);
  const { job, answer, toStore } = await computeOrPlain(given, place);
  try {
    for (const { id, record } of toStore) await storeResult(id, record, place);
    rememberCut(job, { answer, toStore }, place);
    return answer;
  } catch (error) {
    const cause = cutToBytes(String(errorCode(error) ?? errorMessage(error)), 60);
    const unstored = `The tool succeeded, but the rest could not be stored (${cause}). Do not repeat a write.`;
    return (await compute({ ...job, unstored }, place)).answer;
  }
}

/** Stores a job's result without answering, and returns its id. */
export async function storeWhole(job: Job, place: Place): Promise<string | undefined> {
  const { toStore } = await computeOrPlain({ ...job, onlyStores: true }, place);
  for (const { id, record } of toStore) await storeResult(id, record, place);
  return toStore.at(-1)?.id;
}

/** A result that is too much to parse can still be paged and searched as plain text. */
async function computeOrPlain(job: Job, place: Place): Promise<Outcome & { job: Job }> {
  try {
    return { job, ...(await compute(job, place)) };
  } catch (error) {
    const { jq_filter, stats_only, stats_first, content_summary, read_as, diff } = job.params;
    const computes = jq_filter || stats_only || stats_first || content_summary || diff;
    const needsData = computes || (read_as && read_as !== "text");
    if (!(error instanceof Exhausted) || (needsData && !job.onlyStores)) throw error;
    const input = job.input.type === "held" ? await place.held?.load() : undefined;
    const plain = { ...job, input: input ?? job.input, unreadable: error.message };
    return { job: plain, ...(await compute(plain, place)) };
  }
}
