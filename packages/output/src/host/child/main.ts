// The child process, which takes one task at a time. The build packs it into `#child`.
import { heapLimit } from "@mcp-sluice/internal/process";
import { answerJob } from "../../answer.js";
import { LARGE_TEXT } from "../../contract/limits.js";
import { meterFor } from "../../contract/meter.js";
import { type Input, type Job, openJob, resultOf } from "../../job.js";
import { asToolError } from "../../page/fit-error.js";
import type { Result } from "../../result/result.js";
import { withTallies } from "../../stages/jq/real-jq.js";
import { keyOf, type Task, type TaskResults, textsIn } from "../messages.js";
import { withLibraries } from "../with-libraries.js";
import { isJqSpent, runJq } from "./jq.js";
import { ask, endWithHost, receive, send } from "./pipe.js";

const MAX_HELD = 3;
// Parsed data can take ten times the memory of its text, which then comes to a third of the heap.
const SHARE_OF_HEAP = 1 / 32;

const jq = withTallies(runJq);

/** The last few large results, oldest first, so that a later page does not read the whole again. */
const held = new Map<string, { result: Result; length: number }>();

function hold(key: string, result: Result, length: number): void {
  held.delete(key);
  makeRoomFor(length);
  held.set(key, { result, length });
}

function makeRoomFor(length: number): void {
  if (length < LARGE_TEXT) return;
  let total = [...held.values()].reduce((sum, each) => sum + each.length, length);
  for (const [key, oldest] of held) {
    if (held.size < MAX_HELD && total <= heapLimit() * SHARE_OF_HEAP) return;
    held.delete(key);
    total -= oldest.length;
  }
}

function storedResult(key: string, given: Job["input"]): Result {
  const known = held.get(key);
  if (known) {
    hold(key, known.result, known.length);
    return known.result;
  }
  const input = "text" in given ? given : ask<Input & { text: string }>({ type: "load" });
  makeRoomFor(input.text.length);
  const result = resultOf(input);
  if (input.text.length >= LARGE_TEXT) hold(key, result, input.text.length);
  return result;
}

async function answer({
  job,
  owner,
  key,
  countsTokens,
}: Task & { type: "answer" }): Promise<TaskResults["answer"]> {
  if (countsTokens) job.options.countTokens = (text) => ask({ type: "count", text });
  const texts = textsIn(job);
  if (key === undefined) makeRoomFor(texts.reduce((sum, { length }) => sum + length, 0));
  const subject = openJob(job, key === undefined ? undefined : storedResult(key, job.input));
  const outcome = await withLibraries(() =>
    answerJob(subject, job, { meter: meterFor(Infinity), jq }),
  );
  const toStore = outcome.toStore.map(({ id, record: { text, ...header }, result }) => {
    if (result && text.length >= LARGE_TEXT && !job.unreadable) {
      hold(keyOf(owner, id), result, text.length);
    }
    return { id, header, text: texts.includes(text) ? texts.indexOf(text) : text };
  });
  return { answer: outcome.answer, toStore };
}

async function serve(): Promise<never> {
  for (;;) {
    const task = receive<Task>();
    const reply = await (task.type === "answer"
      ? answer(task)
      : withLibraries(() => jq(task.filter, task.input))
    ).then(
      (value) => ({ value }),
      (error: unknown) => ({ error: asToolError(error).toJSON() }),
    );
    send({ type: "reply", ...reply, held: [...held.keys()], isSpent: isJqSpent() });
  }
}

endWithHost();
void serve();
