// The last stage: shorten, fit to the budget, encode, and list what was cut for the store.
import { type Format, format } from "@mcp-sluice/formatters";
import { ToolError } from "@mcp-sluice/internal/errors";
import { isJsonObject, type JsonObject, objectOf } from "@mcp-sluice/internal/json";
import { noteText } from "@mcp-sluice/internal/mcp";
import { cutToBytes, TRUNCATION_MARKER } from "@mcp-sluice/internal/text";
import { type Answer, textsOf } from "../contract/answer.js";
import { type Budget, budgetOf, fullness, isWithin, mostBytes, scale } from "../contract/budget.js";
import { newResultId } from "../contract/store.js";
import type { Result } from "../result/result.js";
import { dataOf, type Draft } from "../stages/draft.js";
import type { Request } from "../stages/request.js";
import { storeDraft } from "../stages/to-store.js";
import { type FirstAnswer, planFirstAnswer } from "./first-answer.js";
import { fitContent, fitTightly } from "./fit-value.js";
import type { Cut, Frame, Page } from "./frame.js";
import { largestAccepted } from "./largest.js";
import { type Content, type Position, positionIn } from "./position.js";
import { encode, type Extras, render } from "./render.js";

const QUOTING_FORMATS: (Format | undefined)[] = ["json", "jsonl", "toon"];

// When the budget has no room for a page, the notes and the map get less of it, and at last none.
const ATTEMPTS = [
  { fitter: fitContent, shareForExtras: 1 },
  { fitter: fitContent, shareForExtras: 3 / 4 },
  { fitter: fitContent, shareForExtras: 1 / 2 },
  { fitter: fitContent, shareForExtras: 0 },
  { fitter: fitTightly, shareForExtras: 0 },
];

/** What is to be fitted. */
interface Shown
  extends Position,
    Pick<Draft, "stats" | "pageTokens">,
    Pick<Frame, "format" | "showRows" | "maxMessageLength"> {
  first?: FirstAnswer;
}

export function page(draft: Draft, request: Request): Answer {
  const asSent = request.keepsBytes ? wholeAsSent(draft.result, request) : undefined;
  if (asSent) return asSent;

  const { params, options, unstored } = request;
  const position = positionIn(contentOf(draft, request), draft.stored, request);
  const name = params.output_format ?? options.format ?? "auto";
  const maxMessageLength = params.content_summary
    ? 0
    : (params.max_message_length ?? options.maxMessageLength ?? 0);
  const { stats, pageTokens, partOf, showRows = Infinity } = draft;
  const shown: Shown = Object.assign(
    { format: name, showRows, maxMessageLength, stats, pageTokens },
    position,
  );
  // A value that was asked for as text is paged by its bytes, of which a map of its data says nothing.
  if (shown.offset === undefined && (name !== "text" || typeof shown.value === "string")) {
    shown.first = planFirstAnswer(shown, request);
  }
  if (unstored && !position.stored) {
    return fit(shown, () => ({ problem: unstored }), request).answer;
  }

  // Most answers are not cut, so an id is made only when a notice asks for one.
  let { stored } = position;
  const locate = (): { id: string; format: Format } =>
    (stored ??= { id: newResultId(), format: shown.isText ? "text" : name });
  const { answer, isCut } = fit(shown, locate, request);
  if (isCut && !position.stored) {
    const { result } = position;
    storeDraft(result === draft.result ? draft : { result }, locate(), request);
  }
  return partOf === undefined ? answer : { ...answer, partOf };
}

/** The original text, if it fits. */
function wholeAsSent({ text }: Result, request: Request): Answer | undefined {
  if (text === undefined) return undefined;
  const { params, options, notes, beside } = request;
  const answer = { blocks: [text], notice: notes.size > 0 ? noteText([...notes]) : undefined };
  return isWithin(budgetOf(params, options), [...textsOf(answer), ...beside]) ? answer : undefined;
}

function contentOf(draft: Draft, { params, notes }: Request): Content {
  const { result, asText } = draft;
  const asked = params.output_format;
  const staysText = asText === "always" || (asked === undefined ? asText : asked === "text");
  if (staysText && result.text !== undefined) return { result, value: result.text, isText: true };
  const value = dataOf(draft, notes);
  return { result, value, isText: value === result.text && !QUOTING_FORMATS.includes(asked) };
}

function fit(
  shown: Shown,
  stored: Extras["stored"],
  { params, options, notes, beside, keepsBytes }: Request,
): { answer: Answer; isCut: boolean } {
  const { stats, showRows, maxMessageLength, offset, length, first, format: name } = shown;
  const budget = budgetOf(params, options);
  const { beginning } = first ?? {};
  const source = keepsBytes && !shown.isText ? shown.result.text : undefined;
  const noticed = (page: Page): Page =>
    page.cut || source === undefined ? page : { ...page, cut: reencoded(source) };

  for (const { fitter, shareForExtras } of ATTEMPTS) {
    const room = scale(budget, shareForExtras);
    const place = first && stored();
    const id = place && "id" in place ? place.id : undefined;
    const extras: Extras = {
      map: first?.drawMap(stats ? shareForExtras / 2 : shareForExtras, id) ?? [],
      stats: stats && { value: fitStats(stats, name, scale(room, 1 / 2)), format: name },
      notes: fitNotes([...notes], scale(room, 1 / 4)),
      stored,
    };
    // A fitter measures the page that it returns, so rendering that page again would be wasted.
    const rendered = new Map<Page, Answer>();
    const textsFor = (page: Page): string[] => {
      const answer = render(noticed(page), extras, options);
      rendered.set(page, answer);
      return [...textsOf(answer), ...beside];
    };
    const frame: Frame = {
      showRows: Math.min(showRows, first?.rows ?? Infinity),
      maxMessageLength,
      format: name,
      budget: beginning ?? budget,
      offset,
      length,
      mayStateRules: !options.structured,
      fits: (page) =>
        (!beginning || isWithin(beginning, encode(page))) && isWithin(budget, textsFor(page)),
      fullness: (page) =>
        Math.max(
          beginning ? fullness(beginning, [encode(page)]) : 0,
          fullness(budget, textsFor(page)),
        ),
    };
    const page = fitter(shown, frame);
    if (page) {
      return {
        answer: rendered.get(page) ?? render(noticed(page), extras, options),
        isCut: Boolean(noticed(page).cut),
      };
    }
  }
  throw new ToolError("LIMIT_EXCEEDED", "The budget has no room for any of the data.", {
    suggestion: "Raise max_output_bytes or max_output_tokens.",
  });
}

/** A page that holds all the data is still no copy of the text, which a model may want to edit. */
function reencoded(source: string): Cut {
  const total = Buffer.byteLength(source);
  const call = { offset: 0, output_format: "text" as const };
  const calls = [{ label: "The text as it was sent", call }];
  return { shown: total, total, unit: "bytes", offset: 0, isReencoded: true, calls };
}

/** The statistics of as many fields as fit. The count always stays. */
function fitStats(stats: JsonObject, name: Format, budget: Budget): JsonObject {
  const fields = Object.entries(isJsonObject(stats.fields) ? stats.fields : {});
  const fits = (value: JsonObject): boolean => isWithin(budget, format(value, name));
  if (fits(stats)) return stats;
  const first = (count: number): JsonObject => ({
    ...stats,
    fields: objectOf(fields.slice(0, count)),
    fields_left_out: fields.length - count,
  });
  return largestAccepted(0, fields.length - 1, first, fits) ?? { count: stats.count ?? 0 };
}

function fitNotes(given: readonly string[], budget: Budget): readonly string[] {
  const notes = given.map((note) => note.toWellFormed());
  if (isWithin(budget, notes)) return notes;
  const text = notes.join("\n");
  const first = (bytes: number): string => cutToBytes(text, bytes) + TRUNCATION_MARKER;
  const kept = largestAccepted(1, mostBytes(budget), first, (note) => isWithin(budget, note));
  return kept === undefined ? [] : [kept];
}
