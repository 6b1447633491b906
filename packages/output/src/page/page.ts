// The last stage: shorten, fit to the budget, encode, and store what was cut.
import { type Format, format } from "@mcp-sluice/formatters";
import { errorCode, errorMessage, ToolError } from "@mcp-sluice/internal/errors";
import { isJsonObject, type JsonObject } from "@mcp-sluice/internal/json";
import { noteText } from "@mcp-sluice/internal/mcp";
import { cutToBytes, TRUNCATION_MARKER } from "@mcp-sluice/internal/text";
import { type Answer, textsOf } from "../core/answer.js";
import { type Budget, budgetOf, fullness, isWithin, mostBytes, scale } from "../core/budget.js";
import type { Draft, Request } from "../core/content.js";
import { largestAccepted } from "../core/size.js";
import { loadAllFields, loadFields } from "../read/deferred.js";
import { newResultId, storeContent, toStored } from "../stores/results.js";
import { type FirstAnswer, planFirstAnswer } from "./first-answer.js";
import { fitContent, fitTightly } from "./fit-value.js";
import type { Cut, Frame, Page } from "./frame.js";
import { type Position, positionIn } from "./position.js";
import { type Extras, render } from "./render.js";

const DEFERRED_ROWS_A_PAGE = 100;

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
    Pick<Draft, "stats">,
    Pick<Frame, "format" | "showRows" | "maxMessageLength"> {
  first?: FirstAnswer;
}

export async function page(draft: Draft, request: Request): Promise<Answer> {
  const { params, options } = request;
  const { text } = draft.data;
  if (request.keepsBytes && text !== undefined) {
    const notes = [...request.notes];
    const asSent = { blocks: [text], notice: notes.length > 0 ? noteText(notes) : undefined };
    const texts = [...textsOf(asSent), ...(request.beside ?? [])];
    if (isWithin(budgetOf(params, options), texts)) return asSent;
  }
  const position = positionIn(await draft.data.read("page"), draft.stored, request);
  const { content } = position;
  const name = params.output_format ?? options.format ?? "auto";
  const maxMessageLength = params.content_summary
    ? 0
    : (params.max_message_length ?? options.maxMessageLength ?? 0);
  const limits = {
    format: name,
    showRows: draft.showRows ?? Infinity,
    maxMessageLength,
    stats: draft.stats,
  };
  const shown = await loadShownRows(Object.assign(limits, position), request);
  // A value that was asked for as text is paged by its bytes, of which a map of its data says nothing.
  if (shown.offset === undefined && (name !== "text" || typeof content.value === "string")) {
    shown.first = await planFirstAnswer(
      shown.content.value,
      { ...shown, isStored: Boolean(shown.stored) },
      request,
    );
  }

  // Most answers are not cut, so an id is made only when a notice asks for one.
  let { stored } = position;
  const locate = (): { id: string; format: Format } =>
    (stored ??= { id: newResultId(), format: content.kind === "text" ? "text" : name });
  const { answer, isCut } = fit(shown, locate, request);
  if (!isCut || position.stored) return answer;

  const record = await toStored(name === "text" ? shown.content : content, locate().format);
  try {
    await storeContent(locate().id, record, draft, request);
    return answer;
  } catch (error) {
    const reason = cutToBytes(String(errorCode(error) ?? errorMessage(error)), 60);
    const problem = `The tool succeeded, but the rest could not be stored (${reason}). Do not repeat a write.`;
    return fit(shown, () => ({ problem }), request).answer;
  }
}

/** Loads the deferred fields of the rows that one page can show. */
async function loadShownRows(shown: Shown, { options }: Request): Promise<Shown> {
  const { content } = shown;
  if (content.kind !== "deferred") return shown;
  // Text is paged by bytes, and a row's place in bytes is known only when all rows are whole.
  if (shown.format === "text") return { ...shown, content: await loadAllFields(content, options) };
  const given = shown.offset ?? 0;
  const offset = given < 0 ? Math.max(0, content.value.length + given) : given;
  const showRows = Math.min(shown.showRows, DEFERRED_ROWS_A_PAGE);
  const some = { ...content, value: content.value.slice(offset, offset + showRows) };
  const value = content.value.toSpliced(offset, showRows, ...(await loadFields(some, options)));
  return { ...shown, showRows, content: { kind: "value", value } };
}

function fit(
  shown: Shown,
  stored: Extras["stored"],
  { params, options, notes, beside = [], keepsBytes }: Request,
): { answer: Answer; isCut: boolean } {
  const { content, stats, showRows, maxMessageLength, offset, length, first, format: name } = shown;
  const budget = first?.budget ?? budgetOf(params, options);
  const source = keepsBytes && content.kind === "value" ? content.source : undefined;
  const noticed = (page: Page): Page =>
    page.cut || source === undefined ? page : { ...page, cut: reencoded(source) };

  for (const { fitter, shareForExtras } of ATTEMPTS) {
    const room = scale(budget, shareForExtras);
    const place = first && stored();
    const id = place && "id" in place ? place.id : undefined;
    const extras: Extras = {
      map: first?.drawMap(stats ? shareForExtras / 2 : shareForExtras, id) ?? {
        lines: [],
        calls: [],
      },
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
      showRows,
      maxMessageLength,
      format: name,
      budget,
      offset,
      length: length ?? first?.length,
      mayStateRules: !options.structured,
      fits: (page) => isWithin(budget, textsFor(page)),
      fullness: (page) => fullness(budget, textsFor(page)),
    };
    const page = fitter(content, frame);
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
  return { shown: total, total, unit: "bytes", offset: 0, change: "re-encoded", calls };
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
