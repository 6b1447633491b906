import { ToolError } from "@mcp-sluice/internal/errors";
import {
  base64Runs,
  characterBoundary,
  cutToCharacters,
  TRUNCATION_MARKER,
} from "@mcp-sluice/internal/text";
import { mostBytes } from "../contract/budget.js";
import { START } from "../result/marks.js";
import type { TextResult } from "../result/result.js";
import type { Frame, Page } from "./frame.js";
import { largestAccepted } from "./largest.js";
import { LONG_BASE64 } from "./shrink.js";

const BASE64_SAMPLE = 32;

/** The longest page of text from the frame's byte offset. `end` stops it early, in characters. */
export function fitText(
  result: TextResult,
  frame: Frame,
  end = frame.length ?? Infinity,
): Page | undefined {
  const { format, maxMessageLength } = frame;
  const { rest, offset, total } = skipBytes(result, frame.offset ?? 0);
  const allowed = maxMessageLength > 0 ? cutToCharacters(rest, maxMessageLength) : rest;
  const whole = { data: rest, format };
  const mayBeWhole = rest.length <= Math.min(allowed.length, end, mostBytes(frame.budget));
  if (mayBeWhole && frame.fits(whole)) return whole;

  let most = Math.min(allowed.length, end, mostBytes(frame.budget), rest.length - 1);
  const [blob] = frame.offset === undefined ? base64Runs(rest, LONG_BASE64, most) : [];
  if (blob) most = Math.min(most, blob.start + BASE64_SAMPLE);
  const hint =
    blob &&
    `${blob.end - blob.start} bytes of base64 run to offset ${Buffer.byteLength(rest.slice(0, blob.end))}.`;

  const pageOf = (length: number): Page & { length: number } => {
    const kept = rest.slice(0, characterBoundary(rest, length) || 2);
    const shown = Buffer.byteLength(kept);
    const shortened = kept.length === allowed.length && allowed !== rest;
    const calls = [{ label: "Next", call: { offset: offset + shown } }];
    return {
      data: shortened ? kept + TRUNCATION_MARKER : kept,
      format,
      cut: { shown, total, unit: "bytes", offset, hint, calls },
      length: kept.length,
    };
  };
  const longest = largestAccepted(1, Math.max(1, most), pageOf, frame.fits);
  if (!longest || longest.length === allowed.length || longest.length === end) return longest;
  const atLineEnd = pageOf(lineEndBefore(rest, longest.length));
  return frame.fits(atLineEnd) ? atLineEnd : longest;
}

export function offsetPastEnd(offset: number, total: number, unit: string): ToolError {
  return new ToolError(
    "VALIDATION_ERROR",
    `offset ${offset} is past the end: there are ${total} ${unit}.`,
    {
      suggestion: "Use the offset that the last notice gave.",
    },
  );
}

function skipBytes(
  { text, marks }: TextResult,
  given: number,
): { rest: string; offset: number; total: number } {
  const total = marks().at(-1)?.offset ?? 0;
  const wanted = given < 0 ? Math.max(0, total + given) : given;
  if (wanted > total) throw offsetPastEnd(wanted, total, "bytes");
  if (wanted === 0 || total === text.length) {
    return { rest: text.slice(wanted), offset: wanted, total };
  }
  // An offset inside a character moves back to that character's start.
  const { index, offset } = marks().findLast((mark) => mark.offset <= wanted) ?? START;
  const room = new Uint8Array(wanted - offset);
  const skipped = text.slice(index, characterBoundary(text, index + room.length + 1));
  const { read, written } = new TextEncoder().encodeInto(skipped, room);
  return { rest: text.slice(index + read), offset: offset + written, total };
}

/** Where to end a page so as not to split a line, unless that line is too long for any page and would leave this one half empty. */
function lineEndBefore(text: string, length: number): number {
  const lineStart = text.lastIndexOf("\n", length - 1) + 1;
  const nextEnd = text.indexOf("\n", length);
  const lineLength = (nextEnd === -1 ? text.length : nextEnd) - lineStart;
  return lineStart > 0 && (lineLength <= length || lineStart * 2 > length) ? lineStart : length;
}
