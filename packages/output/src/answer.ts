// The core: from a result and a question to an answer, with no I/O and no waiting.
import type { Answer } from "./contract/answer.js";
import { type Job, openStored, type Subject } from "./job.js";
import { page } from "./page/page.js";
import { textOf } from "./reply/blocks.js";
import { fitSideBlocks } from "./reply/side-blocks.js";
import { diff } from "./stages/diff.js";
import { filter } from "./stages/filter.js";
import { grep } from "./stages/grep.js";
import { query } from "./stages/query.js";
import { readAs, readPage } from "./stages/read-as.js";
import type { Means, Request, ToStore } from "./stages/request.js";
import { section } from "./stages/section.js";
import { addStatistics } from "./stages/stats.js";
import { summarize } from "./stages/summary.js";
import { idOf } from "./stages/to-store.js";

// Each stage looks at its own parameters, and hands the draft on as it is if none was given.
const STAGES = [readPage, section, readAs, diff, grep, query, summarize, filter, addStatistics];

// A byte order mark that was read wrongly may come first.
const NUL_AFTER_EACH = /^[^]{0,3}(?:[^\0]\0){8}/;

export interface Outcome {
  answer: Answer;
  /** The results that the answer names, in the order in which to store them. The main one is last. */
  toStore: ToStore[];
}

export function answerJob({ draft, side }: Subject, job: Job, { meter, jq }: Means): Outcome {
  const { params, options, wants, keepsBytes, unreadable, unstored, files, earlier } = job;
  const request: Request = {
    params,
    options,
    wants,
    keepsBytes,
    unreadable,
    unstored,
    files,
    meter,
    jq,
    others: new Map(job.others?.map((other) => [other.id, openStored(other)])),
    earlier: earlier && {
      id: earlier.id,
      length: earlier.input.text.length,
      read: () => openStored(earlier),
    },
    notes: new Set(job.notes),
    beside: [],
    toStore: [],
  };
  const { notes, toStore } = request;
  const { marks, apart = [], remarks = [] } = side ? fitSideBlocks(side, request) : {};
  for (const remark of remarks) notes.add(remark);
  request.beside = apart.map(textOf);
  if (unreadable) notes.add(`${unreadable} It is plain text here, so use pages and grep.`);

  if (NUL_AFTER_EACH.test(draft.result.text ?? "")) {
    notes.add(
      "A NUL follows each character, as when UTF-16 is read as UTF-8, so a search for a word finds nothing. Have the tool read it as UTF-16.",
    );
  }

  if (job.onlyStores) {
    idOf(draft, request);
    return { answer: { blocks: [] }, toStore };
  }
  const answer = page(
    STAGES.reduce((given, stage) => stage(given, request), draft),
    request,
  );
  return { answer: side ? { ...answer, marks, apart } : answer, toStore };
}
