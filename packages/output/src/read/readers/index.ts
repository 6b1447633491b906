// The ways in which a text can be read as data.
import { readJsonLines, readJsonText } from "./json.js";
import type { Reading } from "./reader.js";

export const READERS = {
  json: readJsonText,
  jsonl: readJsonLines,
} satisfies Record<string, (text: string) => Reading | Promise<Reading>>;
