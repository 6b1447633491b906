// The map of a service's log: each kind of message, with what is wrong or rare first.
import { less, scale } from "../../contract/budget.js";
import { type Kind, kindsIn, type Lines, templateOf } from "../../text/logs/kinds.js";
import { linesForBest } from "./choose.js";
import type { Mapped } from "./drawing.js";
import { quoted } from "./quote.js";

const MAX_MESSAGE = 110;
const MAX_MESSAGE_OF_FEW = 240;
const MAX_FIELDS = 12;
const COMMONEST = 3;
// Something is rare if it is this many times fewer than the usual, and stands out if few others are.
const RARE = 20;
const FEW = 5;

const SAMPLE_LENGTH = 100_000;

/** Whether a text that has no times or levels still says the same few things over and over. */
export function isRepetitive(text: string): boolean {
  const kinds = kindsIn(text.slice(0, SAMPLE_LENGTH));
  const lines = linesIn(kinds);
  return lines >= RARE * 2 && linesIn(kinds.filter(({ count }) => count >= FEW * 2)) >= lines * 0.8;
}

export function logMapOf(text: string): Mapped {
  const fields = new Map<string, number>();
  let lastTime: string | undefined;
  const levels = new Map<string, number>();
  let unsorted = 0;
  const kinds = kindsIn(text, ({ time, level, cells = [] }, kind) => {
    lastTime = time ?? lastTime;
    if (level) levels.set(level, (levels.get(level) ?? 0) + 1);
    if (!kind) unsorted++;
    for (const [name] of cells) fields.set(name, (fields.get(name) ?? 0) + 1);
  });
  const tally = [...levels]
    .slice(0, MAX_FIELDS)
    .map(([level, count]) => `${level.replace(/\W/g, "").slice(0, 12)}×${count}`);
  const total = linesIn(kinds);
  const common = [...fields]
    .filter(([, count]) => count * RARE >= total)
    .map(([name]) => name.slice(0, 30));
  const names = ["line", "time", "level", "message", ...common.slice(0, MAX_FIELDS)];
  const facts = [
    tally.length > 0 && `${tally.join(", ")}.`,
    lastTime && quoted("Its last line is at", `${lastTime}.`, 40),
  ];
  const hint =
    (lastTime || levels.size > 0) && `read_as "log" gives jq rows of ${names.join(", ")}.`;
  const ranked = withRanks(kinds);
  const allProblems = kinds.filter(isProblem).length;
  const order = lastTime ? "by first line with its time, and count" : "by first line and count";
  const heading = `Kinds of line, ${order}${unsorted > 0 ? `, apart from ${unsorted} lines` : ""}:`;
  const rare = kinds.flatMap(rareLinesOf).map((lines) => ({ ...lines, rank: lines.count }));
  const length = kinds.length <= FEW * 2 ? MAX_MESSAGE_OF_FEW : MAX_MESSAGE;

  return (title, isStored) => (usual) => {
    const opening = [[title, ...facts, isStored && hint].filter(Boolean).join(" ")];
    const odd = linesForBest(
      rare.length <= FEW ? rare : [],
      scale(usual, kinds.length <= FEW * 2 ? 2 / 3 : 1 / 3),
      (chosen) => [
        `${chosen.length < rare.length ? "Some lines" : "Lines"} of those kinds with a rare value:`,
        ...chosen.map((each) =>
          lineOf(
            each,
            each.entry.message,
            MAX_MESSAGE_OF_FEW,
            each.count > 1 ? ` first of ${each.count}:` : "",
          ),
        ),
      ],
    );
    const listed = linesForBest(ranked, less(usual, [...opening, ...odd]), (chosen) => {
      const problems = allProblems - chosen.filter(isProblem).length;
      const left = `(${kinds.length - chosen.length} more kinds, ${problems} of them warnings or errors${isStored ? "; stats_only lists all" : ""})`;
      return [
        heading,
        ...chosen.map((kind) =>
          lineOf(
            kind,
            kind.count === 1 ? kind.entry.body : templateOf(kind),
            kind.rank < 0 ? MAX_MESSAGE_OF_FEW : length,
          ),
        ),
        ...(chosen.length < kinds.length ? [left] : []),
      ];
    });
    return [...opening, ...listed, ...odd];
  };
}

function isProblem({ severity }: Kind): boolean {
  return severity > 0;
}

function linesIn(kinds: Kind[]): number {
  return kinds.reduce((sum, { count }) => sum + count, 0);
}

/** In the order in which they are listed: problems as they began, and then the others by count. */
function withRanks(kinds: Kind[]): (Kind & { rank: number })[] {
  const usual = linesIn(kinds) / kinds.length;
  const rare = kinds.filter(({ count }) => count * RARE <= usual);
  const standsOut = (kind: Kind): boolean => rare.length <= FEW && rare.includes(kind);
  const problems = kinds.filter((kind) => isProblem(kind) || standsOut(kind));
  const others = kinds
    .filter((kind) => !isProblem(kind) && !standsOut(kind))
    .sort((a, b) => b.count - a.count);
  const commonest = new Set(kinds.toSorted((a, b) => b.count - a.count).slice(0, COMMONEST));
  const firsts = [1, 2].map((severity) => kinds.find((kind) => kind.severity === severity));
  // The fraction keeps the kinds of one rank in the order in which they began, or in that of their counts.
  const rankOf = (kind: Kind): number => {
    if (standsOut(kind) || firsts.includes(kind)) return -1;
    if (commonest.has(kind)) return 1;
    return kind.severity === 2
      ? 2 - 1 / kind.line
      : (isProblem(kind) ? 2 : 3) + 1 / (1 + kind.count) + kind.line / 1e12;
  };
  return [...problems, ...others].map((kind) => ({ ...kind, rank: rankOf(kind) }));
}

/** Such as the one line whose status is 500, where all the others of its kind have 200. */
function rareLinesOf({ count, values }: Kind): Lines[] {
  const rare = values.flatMap((counts) => {
    const found = [...(counts?.values() ?? [])].filter(
      (lines) => lines.count * RARE * 2 * (counts?.size ?? 1) <= count,
    );
    // Among many different amounts, some are bound to be rare.
    const areAmounts = (counts?.size ?? 0) > FEW && /\d/.test([...(counts?.keys() ?? [])].join());
    return found.length <= FEW && !areAmounts ? found : [];
  });
  return rare.filter(({ line }, place) => rare.findIndex((each) => each.line === line) === place);
}

function lineOf(
  { line, count, entry }: Lines,
  message: string,
  length: number,
  tally = ` ${count}×`,
): string {
  const told = [entry.level, entry.time, message.trim()].filter(Boolean).join(" ");
  return quoted(`${line}|${tally}`, told, length + told.length - message.trim().length);
}
