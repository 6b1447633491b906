import { cleanText } from "../../text/clean.js";
import { previewOf } from "./previews.js";
import type { Source } from "../selection/sources.js";
import type { Timeline } from "./timeline.js";

/** Gives a session's name, else the latest summary of it, else the start of its first prompt. Masked. */
export function titlesIn({ sources }: Timeline): (session: Source) => string | null {
  const summaries = new Map(sources.flatMap(({ reading }) => [...reading.index.summaries]));
  return ({ reading: { index } }) => {
    const summarized = index.entries.findLast(({ uuid = "" }) => summaries.has(uuid));
    const first = index.entries.find((entry) => entry.prompt !== undefined);
    const title = index.title ?? summaries.get(summarized?.uuid ?? "") ?? first?.prompt;
    return title === undefined ? null : previewOf(cleanText(title));
  };
}
