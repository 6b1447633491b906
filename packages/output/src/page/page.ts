// The last stage: shorten, fit to the budget, encode, and store what was cut.
import { type Format, format } from "@mcp-sluice/formatters";
import { errorCode, errorMessage, ToolError } from "@mcp-sluice/internal/errors";
import { isJsonObject, type JsonObject } from "@mcp-sluice/internal/json";
import { cutToBytes, TRUNCATION_MARKER } from "@mcp-sluice/internal/text";
import { type Answer, textsOf } from "../core/answer.js";
import {
  type Budget,
  budgetOf,
  fullness,
  hasOwnBudget,
  isWithin,
  mostBytes,
  scale,
} from "../core/budget.js";
import type { Content, Draft, Request } from "../core/content.js";
import { largestAccepted } from "../core/size.js";
import { loadAllFields, loadFields } from "../read/deferred.js";
import { newResultId, storeResult, toStored } from "../stores/results.js";
import { fitContent, fitTightly } from "./fit-value.js";
import { type Frame, fitLines, type Page } from "./frame.js";
import { needsSample } from "./needs-sample.js";
import { outline } from "./outline.js";
import { type Extras, render } from "./render.js";

const SAMPLE_TOKENS = 1500;
const DEFERRED_ROWS_A_PAGE = 100;

// When the budget has no room for a page, the notes and hints get less of it, and at last none.
const ATTEMPTS = [
  { fitter: fitContent, shareForExtras: 1 },
  { fitter: fitContent, shareForExtras: 1 / 2 },
  { fitter: fitContent, shareForExtras: 0 },
  { fitter: fitTightly, shareForExtras: 0 },
];

/** What is to be fitted. */
interface Shown extends Pick<Draft, "stats" | "stored"> {
  content: Content;
  format: Format;
  showRows: number;
}

export async function page(draft: Draft, request: Request): Promise<Answer> {
  const { params, options } = request;
  const content = await draft.data.read("page");
  const name = params.output_format ?? options.format ?? "auto";
  const shown = await loadShownRows(
    {
      content,
      format: name,
      showRows: draft.showRows ?? Infinity,
      stats: draft.stats,
      stored: draft.stored,
    },
    request,
  );

  // Most answers are not cut, so an id is made only when a notice asks for one.
  let { stored } = draft;
  const locate = (): { id: string; format: Format } =>
    (stored ??= { id: newResultId(), format: content.kind === "text" ? "text" : name });
  const { answer, isCut } = fit(shown, locate, request);
  if (!isCut || draft.stored) return answer;

  const record = toStored(name === "text" ? shown.content : content, locate().format);
  try {
    await storeResult(locate().id, record, options);
    return answer;
  } catch (error) {
    const reason = cutToBytes(String(errorCode(error) ?? errorMessage(error)), 60);
    const problem = `The tool succeeded, but the rest could not be stored (${reason}). Do not repeat a write.`;
    return fit(shown, () => ({ problem }), request).answer;
  }
}

/** Loads the deferred fields of the rows that one page can show. */
async function loadShownRows(shown: Shown, { params, options }: Request): Promise<Shown> {
  const { content } = shown;
  if (content.kind !== "deferred") return shown;
  // Text is paged by bytes, and a row's place in bytes is known only when all rows are whole.
  if (shown.format === "text") return { ...shown, content: await loadAllFields(content, options) };
  const { offset = 0 } = params;
  const showRows = Math.min(shown.showRows, DEFERRED_ROWS_A_PAGE);
  const some = { ...content, value: content.value.slice(offset, offset + showRows) };
  const value = content.value.toSpliced(offset, showRows, ...(await loadFields(some, options)));
  return { ...shown, showRows, content: { kind: "value", value } };
}

function fit(
  shown: Shown,
  stored: Extras["stored"],
  { params, options, notes, beside = [] }: Request,
): { answer: Answer; isCut: boolean } {
  const { content, stats, showRows, format: name } = shown;
  const { offset } = params;
  const full = budgetOf(params, options);
  const maxMessageLength = params.content_summary
    ? 0
    : (params.max_message_length ?? options.maxMessageLength ?? 0);
  const isFirstAnswer = offset === undefined && !shown.stored && !hasOwnBudget(params);
  const sampled =
    isFirstAnswer && name !== "text" && needsSample(content, { showRows, maxMessageLength }, full);
  const budget = sampled ? { ...full, tokens: Math.min(full.tokens, SAMPLE_TOKENS) } : full;

  for (const { fitter, shareForExtras } of ATTEMPTS) {
    const room = scale(budget, shareForExtras);
    const extras: Extras = {
      stats: stats && { value: fitStats(stats, name, scale(room, 1 / 2)), format: name },
      notes: fitNotes([...notes], scale(room, 1 / 4)),
      stored,
    };
    // A fitter measures the page that it returns, so rendering that page again would be wasted.
    const rendered = new Map<Page, Answer>();
    const textsFor = (page: Page): string[] => {
      const answer = render(page, extras, options);
      rendered.set(page, answer);
      return [...textsOf(answer), ...beside];
    };
    const frame: Frame = {
      showRows,
      maxMessageLength,
      format: name,
      budget,
      offset,
      hintBudget: scale(room, 1 / 8),
      outline: sampled ? fitOutline(content, scale(room, stats ? 1 / 4 : 1 / 2)) : [],
      fits: (page) => isWithin(budget, textsFor(page)),
      fullness: (page) => fullness(budget, textsFor(page)),
    };
    const page = fitter(content, frame);
    if (page) {
      return {
        answer: rendered.get(page) ?? render(page, extras, options),
        isCut: Boolean(page.cut),
      };
    }
  }
  throw new ToolError("LIMIT_EXCEEDED", "The budget has no room for any of the data.", {
    suggestion: "Raise max_output_bytes or max_output_tokens.",
  });
}

function fitOutline(content: Content, budget: Budget): string[] {
  const title = "Outline, from a sample. Give jq_filter to get just what you need:";
  return fitLines(title, outline(content.value), budget);
}

/** The statistics of as many fields as fit. The count always stays. */
function fitStats(stats: JsonObject, name: Format, budget: Budget): JsonObject {
  const fields = Object.entries(isJsonObject(stats.fields) ? stats.fields : {});
  const fits = (value: JsonObject): boolean => isWithin(budget, format(value, name));
  if (fits(stats)) return stats;
  const first = (count: number): JsonObject => ({
    ...stats,
    fields: Object.fromEntries(fields.slice(0, count)),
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
