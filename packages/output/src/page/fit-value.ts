import { format } from "@mcp-sluice/formatters";
import { type JsonValue, stringifyJson } from "@mcp-sluice/internal/json";
import { TRUNCATION_MARKER } from "@mcp-sluice/internal/text";
import { mostBytes } from "../contract/budget.js";
import { mainString, type Part, partAt } from "../result/parts.js";
import { sizeOf, surelyExceeds } from "../result/size.js";
import { fitRows } from "./fit-rows.js";
import { fitText } from "./fit-text.js";
import type { Frame, OfferedCall, Page } from "./frame.js";
import { largestAccepted } from "./largest.js";
import type { Content } from "./position.js";
import { shortenStrings, shrink, withFirstKeys } from "./shrink.js";

/** The page to show, or undefined if the frame has no room for one. */
export function fitContent(content: Content, frame: Frame): Page | undefined {
  const { result, value, isText } = content;
  if (isText) return fitText(result.asText(), { ...frame, format: "text" });
  if (typeof value === "string") return fitText(result.asText(), frame);
  if (frame.format === "text") return fitAsText(content, frame);

  const found = result.rows();
  if (found) return fitRows(value, found, frame);

  const shortened = shortenStrings(value, frame.maxMessageLength);
  const whole = { data: value, format: frame.format };
  const mayBeWhole =
    !frame.offset && shortened === value && !surelyExceeds(value, mostBytes(frame.budget));
  if (mayBeWhole && frame.fits(whole)) return whole;
  return frame.offset === undefined
    ? fitPreview(content, shortened, frame)
    : fitAsText(content, frame);
}

/** For when a notice about rows, with its paths and several calls, is itself over the budget. */
export function fitTightly(content: Content, frame: Frame): Page | undefined {
  const { value } = content;
  // The text of a list is a line for each entry, from which the entries cannot be told apart again.
  const filter = Array.isArray(value) ? "tojson" : undefined;
  return fitPreview(content, shortenStrings(value, frame.maxMessageLength), frame, filter);
}

/** Pages a value by the bytes of its text: the text that it was read from, if there was one. */
function fitAsText(content: Content, frame: Frame): Page | undefined {
  const { result, value } = content;
  const hidesRows =
    result.text === undefined && Array.isArray(value) && value.length > frame.showRows;
  const end = hidesRows ? format(value.slice(0, frame.showRows), "text").length + 1 : Infinity;
  // max_message_length limits each string in a value, not the text that they make together.
  const asText: Frame = { ...frame, format: "text", maxMessageLength: 0 };
  const shortened = shortenStrings(value, frame.maxMessageLength);
  if (shortened === value || frame.offset !== undefined) {
    return fitText(result.asText(), asText, end);
  }
  const shown =
    hidesRows && Array.isArray(shortened) ? shortened.slice(0, frame.showRows) : shortened;
  return fitPreview(content, shown, asText);
}

/** A value with no rows is shown cut down, in its format. Its pages are its JSON, as text. */
function fitPreview(
  { result, value }: Content,
  shortened: JsonValue,
  frame: Frame,
  filter?: string,
): Page | undefined {
  const total = Buffer.byteLength(result.serialized());
  const asText = { offset: 0, output_format: "text" as const };
  const calls = [
    { label: "All of it, in pages", call: filter ? { jq_filter: filter, ...asText } : asText },
  ];

  const main = mainString(value);
  const most = mostBytes(frame.budget);
  const start = withFirstKeys(shortened, most);

  const pageOf = (allowance: number): Page => {
    const data = shrink(start, allowance);
    const shown = Math.min(total, Buffer.byteLength(stringifyJson(data)));
    return {
      data,
      format: frame.format,
      cut: {
        shown,
        total,
        unit: "bytes",
        offset: 0,
        calls: [...calls, ...restOfString(main, data)],
      },
    };
  };
  return largestAccepted(0, sizeOf(shrink(start, most)), pageOf, frame.fits);
}

/** If most of the main string was shown, reading it again from its start would be a waste. */
function restOfString(main: Part<string> | undefined, shown: JsonValue): OfferedCall[] {
  const cut = main && partAt(shown, main.steps);
  const start = typeof cut === "string" ? cut.slice(0, -TRUNCATION_MARKER.length) : "";
  if (
    !main ||
    cut === main.value ||
    start.length < main.value.length / 2 ||
    !main.value.startsWith(start)
  ) {
    return [];
  }
  const call = { offset: Buffer.byteLength(start), output_format: "text" as const };
  return [{ label: "Next", call, steps: main.steps }];
}
