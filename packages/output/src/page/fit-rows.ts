import { estimateTokens, format } from "@mcp-sluice/formatters";
import { type JsonValue, stringifyJson } from "@mcp-sluice/internal/json";
import { isWithin, mostBytes, scale } from "../contract/budget.js";
import { pathText, type Rows, withRows } from "../result/rows.js";
import { sizeOf, surelyExceeds } from "../result/size.js";
import { formatWithRules } from "./columns.js";
import { offsetPastEnd } from "./fit-text.js";
import type { Cut, Frame, Page } from "./frame.js";
import { largestAccepted, largestWithin } from "./largest.js";
import { shortenStrings, shrink, withFirstKeys } from "./shrink.js";

const MAX_NAMED_ROWS = 8;

// A table with rules is harder to read, so it must save at least a quarter of the tokens.
const MAX_SHARE_WITH_RULES = 3 / 4;
const ROWS_TO_TRY_RULES_ON = 12;

/** As many whole rows as fit from the frame's offset, or else one row cut down to fit. */
export function fitRows(value: JsonValue, found: Rows, given: Frame): Page | undefined {
  const { rows, path } = found;
  const { offset: wantedOffset = 0, maxMessageLength } = given;
  if (wantedOffset > rows.length) throw offsetPastEnd(wantedOffset, rows.length, "rows");
  const offset = wantedOffset < 0 ? Math.max(0, rows.length + wantedOffset) : wantedOffset;
  const frame = { ...given, offset };
  const limit = mostBytes(frame.budget);

  // Only rows that have a chance of being shown are shortened.
  const candidates: JsonValue[] = [];
  const wanted = Math.min(rows.length - offset, frame.showRows);
  const firstRows = (count: number): JsonValue[] => {
    while (candidates.length < count) {
      candidates.push(shortenStrings(rows[offset + candidates.length] ?? null, maxMessageLength));
    }
    return candidates.slice(0, count);
  };

  const surroundings = withRows(value, path, []);
  const pageOf = (around: JsonValue, shown: JsonValue[]): Page => ({
    data: withRows(around, path, shown),
    format: frame.format,
    cut: describeCut(found, shown, around !== surroundings, frame),
  });
  const fits = (page: Page): boolean => !surelyExceeds(page.data, limit) && frame.fits(page);

  const fullness = (page: Page): number =>
    surelyExceeds(page.data, limit) ? Infinity : frame.fullness(page);

  const intact = path.length > 0 ? shortenStrings(surroundings, maxMessageLength) : surroundings;
  const all = wanted <= limit ? pageOf(intact, firstRows(wanted)) : undefined;
  if (all && fits(all)) return all;

  const around = path.length > 0 ? makeRoomForRows(intact, frame) : intact;
  const plainPage = (count: number): Page => pageOf(around, firstRows(count));
  const longest = largestWithin(Math.min(1, wanted), wanted, plainPage, fullness);
  if (frame.mayStateRules && frame.format === "auto") {
    const pageWithRules = (count: number): Page => ({
      ...plainPage(count),
      encoded: formatWithRules(around, path, firstRows(count)),
    });
    const shown = longest?.cut?.shown ?? 0;
    const isPromising = savesEnough(
      pageWithRules(Math.min(wanted, Math.max(shown, ROWS_TO_TRY_RULES_ON))),
    );
    const longer =
      isPromising && shown < wanted
        ? largestWithin(shown + 1, wanted, pageWithRules, frame.fullness)
        : undefined;
    if (longer && savesEnough(longer)) return longer;
  }
  if (longest || wanted === 0) return longest;

  const row = withFirstKeys(firstRows(1)[0] ?? null, limit);
  const shrunk = (allowance: number): Page => pageOf(around, [shrink(row, allowance)]);
  return largestAccepted(0, sizeOf(shrink(row, limit)), shrunk, fits);
}

function savesEnough({ data, encoded }: Page): boolean {
  if (encoded === undefined) return false;
  return estimateTokens(encoded) <= estimateTokens(format(data, "auto")) * MAX_SHARE_WITH_RULES;
}

/** What stands around the rows stays whole if it takes up to half the budget; else a quarter. */
function makeRoomForRows(around: JsonValue, { budget }: Frame): JsonValue {
  const within = (share: number) => (value: JsonValue) =>
    !surelyExceeds(value, mostBytes(budget)) &&
    isWithin(scale(budget, share), stringifyJson(value));
  if (within(1 / 2)(around)) return around;
  const start = withFirstKeys(around, mostBytes(budget));
  return largestAccepted(0, mostBytes(budget), (size) => shrink(start, size), within(1 / 4)) ?? {};
}

function describeCut(
  { rows, path }: Rows,
  shown: JsonValue[],
  aroundIsCut: boolean,
  { offset = 0 }: Frame,
): Cut | undefined {
  const where = pathText(path);
  const calls: Cut["calls"] = [];
  if (aroundIsCut) {
    calls.push({
      label: "Other fields were shortened; whole",
      call: { jq_filter: `del(${where})` },
    });
  }
  const shortened = shown.flatMap((row, index) =>
    row === rows[offset + index] ? [] : offset + index,
  );
  if (shortened.length > 0) {
    calls.push({ label: nameRows(shortened), call: { jq_filter: `${where}[${shortened[0]}]` } });
  }
  const next = offset + shown.length;
  if (next < rows.length) calls.push({ label: "Next", call: { offset: next } });
  if (calls.length === 0) return undefined;

  const unit = path.length > 0 ? `rows of ${where}` : "rows";
  return { shown: shown.length, total: rows.length, unit, offset, calls };
}

function nameRows(indexes: number[]): string {
  if (indexes.length === 1) return `Row ${indexes[0]} was shortened; whole`;
  const others = indexes.length - MAX_NAMED_ROWS;
  const named = indexes.slice(0, MAX_NAMED_ROWS).join(", ");
  return `Rows ${named}${others > 0 ? ` and ${others} more` : ""} were shortened; for one whole`;
}
