// Scores first answers on CI logs whose failure lines are labelled.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { corpusPath } from "../corpus.js";
import type { Running } from "../servers.js";

const MIN_LENGTH = 25_000;

export interface LabelledLog {
  log: string;
  lines: string[];
}

export function labelledLogs(minLength = MIN_LENGTH): LabelledLog[] {
  const logs = ["logchunks.json", "logdx.json"].flatMap((name): LabelledLog[] =>
    JSON.parse(readFileSync(corpusPath("logs", name), "utf8")),
  );
  return logs.filter(({ log }) => log.length > minLength);
}

export function withoutStamps(text: string): string {
  return stripVTControlCharacters(text).replace(/^\uFEFF?\d{4}-\d\d-\d\dT[\d:.]+Z ?/gm, "");
}

/** The share of the labelled lines that a text shows whole. */
export function shareShown({ lines }: LabelledLog, text: string): number {
  const cleaned = withoutStamps(text).replace(/[ \t]+/g, " ");
  return lines.filter((line) => cleaned.includes(line)).length / lines.length;
}

/** The answer of a proxy, before a replay server on `folder`, when the tool returns this text. */
export function answerTo(
  text: string,
  proxy: Running,
  folder: string,
  args = {},
): Promise<string[]> {
  writeFileSync(join(folder, "text.json"), JSON.stringify({ content: [{ type: "text", text }] }));
  return proxy.call("get", { file: "text.json", ...args });
}
