import { type Format, format } from "@mcp-sluice/formatters";
import { isJsonObject, type JsonObject, parseJson, tryParse } from "@mcp-sluice/internal/json";
import { noteText } from "@mcp-sluice/internal/mcp";
import { type Answer, callText, structuredAnswer } from "../contract/answer.js";
import type { Settings } from "../contract/options.js";
import { partId } from "../result/parts.js";
import type { Cut, OfferedCall, Page } from "./frame.js";

/** All that a reply holds beside its page. */
export interface Extras {
  stats?: { value: JsonObject; format: Format };
  notes: readonly string[];
  /** What the notice tells of the part that is not shown. */
  map: readonly string[];
  /** The id of the stored value and the format that it pages in, or why it could not be stored. */
  stored: () => { id: string; format: Format } | { problem: string };
}

export function render(page: Page, extras: Extras, options: Settings): Answer {
  if (options.structured) return structuredAnswer(toResponse(page, extras, options));
  const { stats, notes } = extras;
  const blocks = [encode(page)];
  if (stats) blocks.unshift(format(stats.value, stats.format));
  if (page.cut) return { blocks, ...describeCut(page, page.cut, extras, options) };
  return { blocks, notice: notes.length > 0 ? noteText(notes) : undefined };
}

/** The other way, for a client, which gets nothing but the texts of a result. */
export function splitNotice(texts: string[]): Answer {
  const last = texts.at(-1) ?? "";
  if (texts.length < 2 || !/^\[(?:OUTPUT TRUNCATED|NOTE)/.test(last)) return { blocks: texts };
  const next = tryParse(/read_result (\{.*\})$/.exec(last)?.[1] ?? "", parseJson);
  return { blocks: texts.slice(0, -1), notice: last, next: isJsonObject(next) ? next : undefined };
}

export function encode({ data, format: name, encoded }: Page): string {
  return encoded ?? format(data, name);
}

function describeCut(
  page: Page,
  cut: Cut,
  extras: Extras,
  options: Settings,
): Pick<Answer, "notice" | "next"> {
  const from = cut.offset > 0 ? ` from offset ${cut.offset}` : "";
  const only = cut.shown === cut.total ? ", shortened" : "";
  const part = `${cut.shown} of ${cut.total} ${cut.unit}${from}${only}`;
  const lines = [
    `[OUTPUT TRUNCATED: ${cut.isReencoded ? `${cut.total} bytes were re-encoded to fit` : part}]`,
    ...extras.notes,
  ];
  const stored = extras.stored();
  if ("problem" in stored) {
    return { notice: [...lines, ...extras.map, stored.problem].join("\n") };
  }
  const calls = callsOf(page, cut, stored);
  const spelt = calls.map(({ label, args }) => `${label}: ${callText(args, options)}`);
  return {
    notice: [...lines, ...hintsOf(cut, extras), ...spelt].join("\n"),
    next: calls.at(-1)?.args,
  };
}

function toResponse(page: Page, extras: Extras, options: Settings): JsonObject {
  const { cut } = page;
  const notes = [...extras.notes];
  let truncated: JsonObject | undefined;
  if (cut) {
    const stored = extras.stored();
    truncated = { shown: cut.shown, total: cut.total };
    if ("problem" in stored) {
      notes.push(stored.problem);
    } else {
      const hints = hintsOf(cut, extras);
      if (hints.length > 0) notes.push(hints.join("\n"));
      const calls = callsOf(page, cut, stored);
      truncated = { id: stored.id, ...truncated, next: calls.at(-1)?.args ?? {} };
      // A call with an offset is the next page, which `truncated` already gives.
      const fetches = calls.filter(({ args }) => "jq_filter" in args && !("offset" in args));
      notes.push(...fetches.map(({ label, args }) => `${label}: ${callText(args, options)}`));
    }
  }
  return {
    success: true,
    data: page.format === "text" ? encode(page) : page.data,
    ...(extras.stats && { stats: extras.stats.value }),
    ...(notes.length > 0 && { notes }),
    ...(truncated && { truncated }),
  };
}

function hintsOf({ hint }: Cut, { map }: Extras): readonly string[] {
  return hint ? [...map, hint] : map;
}

function callsOf(
  page: Page,
  cut: Cut,
  stored: { id: string; format: Format },
): { label: string; args: JsonObject }[] {
  const spell = ({
    label,
    call,
    steps = [],
  }: OfferedCall): { label: string; args: JsonObject } => ({
    label,
    args: { id: partId(stored.id, steps), ...call },
  });
  // A stored value remembers its format, so a call names one only to differ from that.
  const named = page.format === stored.format ? {} : { output_format: page.format };
  const own = cut.calls.map((offer) => ({
    ...offer,
    call: { ...offer.call, ...named, ...offer.call },
  }));
  return own.map(spell);
}
