// What changed since the last result that was cut, if this one is much like it.
import { stringifyJson } from "@mcp-sluice/internal/json";
import { type Changes, compare, countOf } from "../../changes/compare.js";
import { countChangedLines } from "../../changes/lines.js";
import { countChangedRows, type DataChanges } from "../../changes/rows.js";
import type { Budget } from "../../contract/budget.js";
import type { Result } from "../../result/result.js";
import { sizeOf } from "../../result/size.js";
import type { Request } from "../../stages/request.js";
import { linesForBest } from "./choose.js";
import { quoted } from "./quote.js";

const MAX_MOVES = 1000;
const MAX_LINE = 160;
// Results are alike if their sizes differ by no more than this factor, and their changes are that much smaller.
const ALIKE = 2;

// After an action on a page, these are the lines that tell how it went.
const TELLS = /\b(?:alert|alertdialog|dialog|status|invalid|checked|error|fail\w*)\b/i;

interface Change {
  rank: number;
  line: string;
}

export function changesSince(
  result: Result,
  { earlier, meter, unreadable }: Pick<Request, "earlier" | "meter" | "unreadable">,
): ((budget: Budget) => string[]) | undefined {
  if (!earlier || unreadable) return undefined;
  const length = result.text?.length ?? sizeOf(result.value(), earlier.length * ALIKE);
  if (length > earlier.length * ALIKE || length * ALIKE < earlier.length) return undefined;
  const before = earlier.read();
  const changes = compare(before, result, MAX_MOVES, meter);
  if (!changes || !isSmall(changes, length)) return undefined;

  const since = `since the last result, ${earlier.id}`;
  const all = changes.type === "data" ? ofData(changes.data) : ofLines(changes);
  const counts =
    changes.type === "data" ? countChangedRows(changes.data) : countChangedLines(changes);
  if (all.length === 0) {
    const isSame = before.serialized() === result.serialized();
    return () => [
      isSame
        ? `Nothing has changed ${since}.`
        : `Only its order or form has changed ${since}${counts && `: ${counts}`}.`,
    ];
  }
  return (budget) =>
    linesForBest(all, budget, (chosen) => [
      `Changed ${since}: ${counts}.`,
      ...chosen.map(({ line }) => line),
      ...(chosen.length < all.length
        ? [`(${all.length - chosen.length} more; diff with that id gives all)`]
        : []),
    ]);
}

function isSmall(changes: Changes, length: number): boolean {
  if (changes.type === "lines") {
    return (
      changes.lines.reduce((sum, { text }) => sum + text.length, 0) * ALIKE <=
      changes.text.text.length
    );
  }
  const { same, fields = {} } = changes.data;
  return same === undefined ? sizeOf(fields) * ALIKE * 2 <= length : same >= countOf(changes.data);
}

function ofLines({ lines }: Changes & { type: "lines" }): Change[] {
  return lines
    .filter(({ text }) => text.trim() !== "" || lines.length < 5)
    .map(({ sign, number, text, place, counterpart }) => ({
      // The first lines of each change come before the rest of any, and what is there now before what is gone.
      rank:
        (TELLS.test(text.slice(0, MAX_LINE)) ? 0 : 1 + Math.min(place, 50) * 2) +
        (sign === "+" ? 0 : 3),
      line: quoted(`${sign}${number}|`, whereItDiffers(text, counterpart), MAX_LINE),
    }));
}

/** Indentation is left out unless it is what changed, and a long line starts near its change. */
function whereItDiffers(text: string, counterpart = ""): string {
  if (text.trim() === counterpart.trim()) return text;
  let same = 0;
  while (same < text.length && text[same] === counterpart[same]) same++;
  return same < MAX_LINE / 2 || text.length <= MAX_LINE
    ? text.trim()
    : `…${text.slice(same - MAX_LINE / 4).toWellFormed()}`;
}

function ofData({ added = [], removed = [], changed = [], fields = {} }: DataChanges): Change[] {
  const others = Object.entries(fields).map(([path, change]) => ({ [path]: change }));
  const lists = [
    ["~", changed],
    ["+", added],
    ["-", removed],
    ["~", others],
  ] as const;
  return lists.flatMap(([sign, rows]) =>
    rows.map((row, place) => ({
      rank: place,
      line: quoted(sign, stringifyJson(row), MAX_LINE * 2),
    })),
  );
}
