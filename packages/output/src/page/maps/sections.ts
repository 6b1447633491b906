// The map of a text that is not a log: its sections by line, any error that it reports, and its end.
import { isJsonObject, jqKey, type JsonValue } from "@mcp-sluice/internal/json";
import { type Budget, less, scale } from "../../contract/budget.js";
import { type Line, linesOf } from "../../result/lines.js";
import type { TextResult } from "../../result/result.js";
import { reportsError } from "../../text/logs/signals.js";
import type { Structure } from "../../text/structure.js";
import { type Branch, branchesOf } from "../../text/tree.js";
import { linesForBest } from "./choose.js";
import type { Mapped } from "./drawing.js";
import { quoted } from "./quote.js";

const MAX_TITLE = 100;
const MAX_QUOTED = 200;
const MAX_LAST_LINES = 6;
const [FEW_FILES, MANY_SECTIONS] = [25, 100];
/** A text with no more headings than this may be a list of any kind under them. */
export const FEW_HEADINGS = 3;
// A text with more such lines than this is about errors.
const MAX_ERRORS = 6;

const NAMES: Partial<Record<Structure["kind"], string>> = {
  diff: "files",
  files: "files and their parts",
  "source code": "definitions",
  tree: "regions",
};

export function sectionMapOf(result: TextResult, isPage = false): Mapped {
  const structure = result.structure();
  const { kind, sections } = structure;
  const { errors, last } =
    kind === "diff" || kind === "source code"
      ? { errors: [], last: [] }
      : notableLines(result.text);
  const all: readonly Branch[] = kind === "tree" ? withBranches(sections, result.text) : sections;
  const titled = new Set(sections.map(({ line }) => line));

  return (title, isStored) => (usual, most) => {
    // A thin sample of very many sections only shows what they are like, and a few do that as well.
    const isSample = kind !== "diff" && kind !== "tree" && all.length > MANY_SECTIONS;
    // Every file is named, since nothing else tells a reader that it is there.
    const namesAll = kind === "files" || (kind === "diff" && all.length <= FEW_FILES);
    const budget = namesAll ? most : scale(usual, isSample ? 2 / 3 : 1);
    const opening = [`${title}${totalsOf(structure)}`];
    const reports = quoteBest(
      "Lines that report an error:",
      errors.filter(({ number }) => !titled.has(number)),
      scale(budget, 1 / 2),
    );
    // A page ends with its footer, and the last heading of a document tells how that ends.
    const ending = quoteBest(
      "It ends with:",
      isPage || (kind === "text" && all.length > FEW_HEADINGS) ? [] : last,
      scale(less(usual, reports), all.length > FEW_HEADINGS ? 1 / 5 : 1 / 2),
    );
    const endsAt = parseInt(ending[1] ?? "") || Infinity;
    const before = kind === "tree" ? all.filter(({ line }) => line < endsAt) : all;
    const listed = linesForBest(
      before,
      less(budget, [...opening, ...reports, ...ending]),
      (chosen) => [
        `${whichOf(kind, chosen.length, all.length)}, by line${isStored ? "; section gives any one" : ""}:`,
        ...chosen.map((each) =>
          quoted(
            `${each.line}|`,
            // Of a long path, the end says the most.
            kind === "diff" ? endOf(each.title, MAX_TITLE) : each.title,
            kind === "files" ? MAX_QUOTED : MAX_TITLE,
          ),
        ),
      ],
    );
    return [...opening, ...reports, ...listed, ...ending];
  };
}

/** A page's headings, after its tables with the paths by which a filter gets their rows. */
export function pageMapOf(markdown: TextResult, page: JsonValue): Mapped {
  const { tables: given } = isJsonObject(page) ? page : {};
  const tables = (Array.isArray(given) ? given : []).flatMap((rows, place) => {
    const [first] = Array.isArray(rows) ? rows : [];
    if (!Array.isArray(rows) || !isJsonObject(first)) return [];
    const columns = Object.keys(first)
      .map((key) => `.${jqKey(key)}`)
      .join(", ");
    return {
      rank: -rows.length,
      line: quoted(`.tables[${place}]: ${rows.length} rows of`, columns, MAX_QUOTED),
    };
  });
  const headings = sectionMapOf(markdown, true);
  return (title) => (usual, most) => {
    const listed = linesForBest(tables, scale(usual, 1 / 3), (chosen) => [
      `jq gets .title, .text, .links and ${tables.length} .tables:`,
      ...chosen.map(({ line }) => line),
    ]);
    return [...headings(title, true)(less(usual, listed), less(most, listed)), ...listed];
  };
}

function withBranches(headings: readonly Branch[], text: string): Branch[] {
  const titled = new Set(headings.map(({ line }) => line));
  const branches = branchesOf(text).filter(({ line }) => !titled.has(line));
  return [...headings.map((heading) => ({ ...heading, rank: -1 })), ...branches].sort(
    (a, b) => a.line - b.line,
  );
}

/** Such as "Its headings" or "9 of 108 headings". */
function whichOf(kind: Structure["kind"], shown: number, total: number): string {
  const name = NAMES[kind] ?? "headings";
  if (kind === "tree") return `Some ${name}`;
  if (shown === total) return `Its ${name}`;
  return `${shown} of ${total} ${name}${kind === "diff" ? " (new, deleted or most changed)" : ""}`;
}

function endOf(text: string, maxLength: number): string {
  return text.length > maxLength ? `…${text.slice(1 - maxLength).toWellFormed()}` : text;
}

function totalsOf(structure: Structure): string {
  if (structure.kind !== "diff") return "";
  const { sections } = structure;
  const total = (sign: "added" | "removed"): number =>
    sections.reduce((sum, file) => sum + file[sign], 0);
  const counts = ["new", "deleted", "rename", "binary"].flatMap((status) => {
    const { length } = sections.filter((file) => file.status === status);
    return length > 0 ? `, ${length} ${status}` : [];
  });
  return ` It has +${total("added")} -${total("removed")} in ${new Set(sections.map(({ name }) => name)).size} files${counts.join("")}.`;
}

type Ranked = Line & { rank: number };

function notableLines(text: string): Record<"errors" | "last", Ranked[]> {
  const [errors, last]: [Line[], Line[]] = [[], []];
  for (const line of linesOf(text)) {
    if (errors.length <= MAX_ERRORS && reportsError(line.text)) errors.push(line);
    if (!/^\s*(?:```\s*)?$/.test(line.text) && last.push(line) > MAX_LAST_LINES) {
      last.shift();
    }
  }
  const ending = last.map((line) => ({
    ...line,
    text: endOf(line.text, MAX_QUOTED),
    rank: -line.number,
  }));
  return {
    errors:
      errors.length > MAX_ERRORS ? [] : errors.map((line) => ({ ...line, rank: line.number })),
    last: ending.filter(({ number }) => !errors.some((error) => error.number === number)),
  };
}

function quoteBest(title: string, lines: Ranked[], budget: Budget): string[] {
  return linesForBest(lines, budget, (chosen) => [
    title,
    ...chosen.map(({ number, text }) => quoted(`${number}|`, text.trim(), MAX_QUOTED)),
  ]);
}
