// Decides what the first answer about a result is: whole, a full page with a short map, or a short
// beginning with a full map.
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
import { withRows } from "../result/rows.js";
import { sizeOf } from "../result/size.js";
import type { Frame, ResultMap } from "./frame.js";
import { type MapRequest, survey } from "./maps/survey.js";
import { type Position, rowsOf } from "./position.js";
import { shortenStrings } from "./shrink.js";

// Both come to about 1,500 real tokens, since the estimate runs low on rows and high on logs.
const FIRST_ANSWER_TOKENS = 1400;
const LOG_ANSWER_TOKENS = 1700;
const SHORT_MAP_TOKENS = 600;

// A log begins with its set-up, which is worth no more room than this, however short the digest is.
const LOG_BEGINNING = 300;

// The map leaves at least this much for the result's beginning and the rest of the notice.
const LEAST_BESIDE_MAP: Budget = { bytes: 400, tokens: 130 };

export interface FirstAnswer {
  budget: Budget;
  /** The most characters of a text to show. */
  length: number | undefined;
  /** The map, within this share of the room that it would like. */
  drawMap(share: number, id: string | undefined): ResultMap;
}

type Circumstances = Position & Pick<Frame, "showRows" | "maxMessageLength">;

/** Undefined for a result that fits, and for rows of which someone has chosen how many to show. */
export function planFirstAnswer(
  shown: Circumstances,
  request: MapRequest,
): FirstAnswer | undefined {
  const { value, showRows, stored } = shown;
  const { params, options, notes, beside, wants } = request;
  const given = budgetOf(params, options);
  const short = { ...given, tokens: Math.min(given.tokens, FIRST_ANSWER_TOKENS) };
  const isOver = (budget: Budget): boolean => exceeds(shown, budget);
  if (!isOver(wants === "overview" ? short : given)) return undefined;

  const hasRows = rowsOf(shown) !== undefined;
  const hasRowLimit = hasRows && (showRows !== Infinity || wants === "rows");
  // A stored result has been seen before, so its beginning and its map are no news.
  const isFull = wants !== "overview" && (stored || hasOwnBudget(params) || hasRowLimit);
  const { kind, share, draw } = survey(shown, request);
  if (isFull && hasRows && kind === "data") return undefined;

  const isShort = !isFull && (wants === "overview" || kind === "log" || isOver(scale(given, 2)));
  const tokens = Math.min(given.tokens, kind === "log" ? LOG_ANSWER_TOKENS : FIRST_ANSWER_TOKENS);
  const budget = isShort ? { ...given, tokens } : given;
  const wished = isShort ? scale(budget, share) : scale(given, 1 / 8);
  const left = less(budget, [...notes, ...beside]);
  const room = {
    ...wished,
    bytes: Math.min(wished.bytes, left.bytes - LEAST_BESIDE_MAP.bytes),
    tokens: Math.min(
      wished.tokens,
      left.tokens - LEAST_BESIDE_MAP.tokens,
      isShort ? Infinity : SHORT_MAP_TOKENS,
    ),
  };
  const hasRoom = room.bytes > 0 && room.tokens > 0;
  const isShortLog = isShort && hasRoom && kind === "log" && typeof value === "string";
  return {
    budget,
    length: isShortLog ? value.lastIndexOf("\n", LOG_BEGINNING) + 1 || LOG_BEGINNING : undefined,
    drawMap: (part, id) =>
      hasRoom && part > 0 ? draw(scale(room, part), id) : { lines: [], calls: [] },
  };
}

/** Whether what would be shown of the value is over a budget. */
function exceeds(content: Circumstances, budget: Budget): boolean {
  const { value, showRows, maxMessageLength } = content;
  const limit = mostBytes(budget);
  if (limit === Infinity) return false;
  const found = showRows === Infinity ? undefined : rowsOf(content);
  const visible = found ? withRows(value, found.path, found.rows.slice(0, showRows)) : value;
  const shown = shortenStrings(visible, maxMessageLength);
  const size = sizeOf(shown, limit);
  if (surelyFits(budget, size)) return false;
  return (
    size > limit + 2 || !isWithin(budget, typeof shown === "string" ? shown : stringifyJson(shown))
  );
}
