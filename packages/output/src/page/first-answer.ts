// Decides what the first answer about a result is: whole, a short beginning with a map of the rest,
// or, for a caller who has said how much to show, a full page.
import { join } from "node:path";
import { format } from "@mcp-sluice/formatters";
import { stringifyJson } from "@mcp-sluice/internal/json";
import {
  type Budget,
  budgetOf,
  hasOwnBudget,
  isWithin,
  less,
  mostBytes,
  scale,
  surelyFits,
} from "../contract/budget.js";
import { fileNameOf } from "../contract/store.js";
import { withRows } from "../result/rows.js";
import { sizeOf, surelyExceeds } from "../result/size.js";
import type { Draft } from "../stages/draft.js";
import type { Frame } from "./frame.js";
import { changesSince } from "./maps/changes.js";
import { type MapRequest, survey } from "./maps/survey.js";
import { type Position, rowsOf } from "./position.js";
import { shortenStrings } from "./shrink.js";

const FIRST_ROWS = 2;
// The first row is shown whole if it takes no more tokens than this.
const ONE_ROW = 150;

// An overview of a result that is no longer than these would cost as much as the result itself.
const WORTH_AN_OVERVIEW = 1400;
const WORTH_A_PROFILE = 450;

// The map leaves at least this much for the result's beginning and the rest of the notice.
const LEAST_BESIDE_MAP: Budget = { bytes: 400, tokens: 110 };

// A map may take this many times its usual room, so as to name every field or file.
const STRETCH = 1.6;

export interface FirstAnswer {
  /** The most that the data may take, and the most rows, unless the page is to be a full one. */
  beginning?: Budget;
  rows?: number;
  /** The map, within this share of the room that it would like. */
  drawMap(share: number, id: string | undefined): string[];
}

type Circumstances = Position &
  Pick<Frame, "showRows" | "maxMessageLength" | "format"> &
  Pick<Draft, "pageTokens">;

/** Undefined for a result that fits, and for one that gets a full page with no map. */
export function planFirstAnswer(
  shown: Circumstances,
  request: MapRequest,
): FirstAnswer | undefined {
  const { showRows, stored, pageTokens } = shown;
  const { params, options, notes, beside, wants, keepsBytes, files } = request;
  const given = budgetOf(params, options);
  const atMost = (tokens: number): Budget => ({ ...given, tokens: Math.min(given.tokens, tokens) });
  if (pageTokens !== undefined) {
    return hasOwnBudget(params) ? undefined : { beginning: atMost(pageTokens), drawMap: () => [] };
  }
  // A stored result has been seen before, so its beginning and its map are no news.
  if (stored) return undefined;

  const hasRowLimit = (): boolean =>
    (showRows !== Infinity || wants === "rows") && rowsOf(shown) !== undefined;
  const isFull = wants !== "overview" && (hasOwnBudget(params) || hasRowLimit());
  // A result that must keep its bytes is known not to fit, even if it would in another encoding.
  const limit =
    wants === "overview" ? WORTH_AN_OVERVIEW : keepsBytes && !isFull ? WORTH_A_PROFILE : Infinity;
  if (!exceeds(shown, atMost(limit))) return undefined;
  if (isFull && rowsOf(shown)) return undefined;

  const { tokens, beginning, forChanges, draw } = survey(shown, request);
  const changes = isFull ? undefined : changesSince(shown.result, request);
  const drawMap = (share: number, id: string | undefined): string[] => {
    const file =
      files && id ? [`All of it is in ${join(files.folder, fileNameOf(files.owner, id))}.txt`] : [];
    const left = less(isFull ? scale(given, 1 / 4) : given, [...notes, ...beside, ...file]);
    const most = scale(
      {
        ...left,
        bytes: left.bytes - LEAST_BESIDE_MAP.bytes,
        tokens: left.tokens - LEAST_BESIDE_MAP.tokens,
      },
      share,
    );
    if (most.bytes <= 0 || most.tokens <= 0) return [];
    const within = (room: number): Budget => ({ ...most, tokens: Math.min(most.tokens, room) });
    const changed = changes?.(within(forChanges)) ?? [];
    const [usual, stretched] = [
      less(within(tokens), changed),
      less(within(tokens * STRETCH), changed),
    ];
    return [...changed, ...draw(usual, stretched, id), ...file];
  };
  if (isFull) return { drawMap };
  // One whole row shows what every field is like, and a shortened one needs a call to restore it.
  const overflows = (showRows: number, tokens: number): boolean =>
    exceeds({ ...shown, showRows }, atMost(tokens));
  return rowsOf(shown) && overflows(1, beginning) && !overflows(1, ONE_ROW)
    ? { beginning: atMost(ONE_ROW), rows: 1, drawMap }
    : { beginning: atMost(beginning), rows: FIRST_ROWS, drawMap };
}

/** Whether what would be shown of the value is over a budget. */
function exceeds(content: Circumstances, budget: Budget): boolean {
  const { value, showRows, maxMessageLength } = content;
  const limit = mostBytes(budget);
  if (limit === Infinity) return false;
  const found = showRows === Infinity ? undefined : rowsOf(content);
  const visible = found ? withRows(value, found.path, found.rows.slice(0, showRows)) : value;
  const shown = shortenStrings(visible, maxMessageLength);
  if (surelyFits(budget, sizeOf(shown, limit))) return false;
  if (typeof shown === "string") return !isWithin(budget, shown);
  if (surelyExceeds(shown, limit)) return true;
  // The format `auto` is never longer than JSON, which is far quicker to write.
  if (content.format === "auto" && isWithin(budget, stringifyJson(shown))) return false;
  return !isWithin(budget, format(shown, content.format));
}
