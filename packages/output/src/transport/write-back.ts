// Refuses a write that would put a part of a result, or another encoding of it, in place of the whole.
import { ToolError } from "@mcp-sluice/internal/errors";
import { parseJson, toJsonValue, tryParse } from "@mcp-sluice/internal/json";
import { callText } from "../contract/answer.js";
import type { CallOptions } from "../contract/options.js";
import { loadResult } from "../host/stores/results.js";
import { mainString } from "../result/parts.js";
import { distinct, holdsMost, type Tally, tallyOf, union, without } from "./line-tally.js";
import type { Shown } from "./shown.js";

// A tool with such an argument changes only the place that it is given, and leaves the rest.
const EDIT_ARGUMENT = /^(?:old_?(?:text|str|string|content)|search|find|patch|diff)$/i;

// In characters. Less than this is a quotation, or what any two files may have in common.
const LEAST_COPY = 40;
const LEAST_COPY_ELSEWHERE = 500;

// No encoding makes a text this many times shorter, so a longer original need not be compared.
const MOST_SHRINKING = 20;

interface Write {
  /** What it puts in, without what an edit takes out. */
  texts: string[];
  isEdit: boolean;
}

/** The error for a write that must not run, if this is one. */
export async function refusalOfWrite(
  args: unknown,
  results: Shown[],
  options: CallOptions,
): Promise<ToolError | undefined> {
  if (results.length === 0) return undefined;
  const { texts, isEdit } = readWrite(args);
  const noticed = results.find(({ notices }) =>
    [...notices].some((notice) => texts.some((text) => text.includes(notice))),
  );
  if (noticed) return refusal("It holds the notice of a result that was cut.", noticed, options);
  if (isEdit || lengthOf(texts) < LEAST_COPY) return undefined;

  const written = tallyOf(texts);
  const readings = results.filter((shown) => isCopy(shown, texts, written));
  const latest = readings.find((shown) => isSameTarget(shown, texts)) ?? readings[0];
  if (!latest) return undefined;
  const { original } = latest;
  const sent =
    "text" in original ? original : await loadResult(original.id, options).catch(() => undefined);
  if (sent && !losesText(sent.text, readings, texts)) return undefined;
  const cause = "It copies a result that you have seen only in part, or in another format.";
  return refusal(`${cause} The rest, or its form, would be lost.`, latest, options);
}

function readWrite(args: unknown): Write {
  const write: Write = { texts: [], isEdit: false };
  const pending: [string, unknown][] = [["", args]];
  for (const [key, value] of pending) {
    if (typeof value === "object" && value !== null) {
      for (const entry of Object.entries(value)) pending.push(entry);
    } else if (typeof value === "string" && value !== "") {
      if (EDIT_ARGUMENT.test(key)) write.isEdit = true;
      else write.texts.push(value);
    }
  }
  return write;
}

function isCopy(shown: Shown, texts: string[], written: Tally): boolean {
  const { original, pages } = shown;
  const length = lengthOf(texts);
  const holdsPage = (test: (page: Tally) => boolean): boolean =>
    pages.some((page) => page.length <= length * MOST_SHRINKING && test(tallyOf([page])));
  if (isSameTarget(shown, texts)) {
    return holdsPage((page) => holdsMost(written, page, LEAST_COPY));
  }
  // To save a whole result elsewhere in the format that was asked for is a conversion.
  return (
    "id" in original &&
    length >= LEAST_COPY_ELSEWHERE &&
    holdsPage((page) => holdsMost(written, distinct(page), LEAST_COPY_ELSEWHERE)) &&
    holdsMost(tallyOf(pages), written)
  );
}

/** The longest text among a read's arguments is taken for what it read, such as a path. */
function isSameTarget({ source }: Shown, written: string[]): boolean {
  const [name] = readWrite(source?.args).texts.toSorted((a, b) => b.length - a.length);
  return (
    name !== undefined &&
    written.some((text) => text === name || text.endsWith(`/${name}`) || name.endsWith(`/${text}`))
  );
}

/** Whether the original has lines that were never shown as they stand, and that the write lacks. */
function losesText(sent: string, readings: Shown[], texts: string[]): boolean {
  const characters = readings.reduce((sum, shown) => sum + shown.characters, 0);
  if (sent.length > (characters + lengthOf(texts)) * MOST_SHRINKING) return true;
  // A file that came as one string among a few other fields is that string.
  const text = mainString(toJsonValue(tryParse(sent, parseJson) ?? null))?.value ?? sent;
  // Pages that end inside a line are whole only when they are joined.
  const joined = readings.map(({ pages }) => pages.join(""));
  if (joined.some((all) => all.includes(sent) || all.includes(text))) return false;
  const seen = union(readings.map(({ pages }) => tallyOf(pages)));
  const unseen = without(tallyOf([text]), seen);
  return unseen.size > 0 && !holdsMost(without(tallyOf(texts), seen), unseen);
}

function lengthOf(texts: string[]): number {
  return texts.reduce((sum, text) => sum + text.length, 0);
}

function refusal(cause: string, { original }: Shown, options: CallOptions): ToolError {
  const read =
    "id" in original
      ? `read every page, from ${callText({ id: original.id, offset: 0, output_format: "text" }, options)}`
      : 'read it again with output_format "text"';
  return new ToolError("PARTIAL_COPY", `This call was not run. ${cause}`, {
    suggestion: `Change only the lines in question, with a tool that edits. Or ${read}, and write the whole without any notice.`,
  });
}
