// Decides what a reader is told a text is: data, a web page, or text of some kind.
import { entryOf } from "../text/logs/entry.js";
import { textResult } from "./create.js";
import type { FoundData, Result, TextResult } from "./result.js";

const MAY_BE_PAGE = /<(?:!doctype html|html|head|body|div|p|h1|article|ul|table)\b/i;
const HEAD_LENGTH = 4000;

const pages = new WeakMap<FoundData["reading"], TextResult>();

/** The data in a text. A log or a browser's snapshot may parse as CSV or YAML, and is still text. */
export function dataOfText(result: TextResult, remarks?: Iterable<string>): FoundData | undefined {
  const head = result.text.slice(0, HEAD_LENGTH);
  const startsWithTime =
    !/^\s*[[{]\s*["[{]/.test(head) && entryOf(head.split("\n", 1).join()).time !== undefined;
  if ((startsWithTime && result.structure().kind.endsWith("log")) || /\[ref=\w+\]/.test(head)) {
    return undefined;
  }
  return result.dataInside(undefined, remarks).found;
}

/** The markdown of the web page that a result is or holds. */
export function markdownOf(result: Result, remarks?: Iterable<string>): TextResult | undefined {
  if (result.text === undefined || !MAY_BE_PAGE.test(result.text.slice(0, HEAD_LENGTH))) {
    return undefined;
  }
  const { reading } = result.dataInside(undefined, remarks).found ?? {};
  if (!reading?.readable) return undefined;
  const page = pages.get(reading) ?? textResult(reading.readable);
  pages.set(reading, page);
  return page;
}
