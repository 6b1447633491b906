// Markdown tables, the boxed tables of SQL shells, and columns that are aligned with spaces.
import { type Line, linesOf } from "../lines.js";
import { type Mark, START } from "../marks.js";
import { type Grid, type GridLine, startGrid } from "./grid.js";
import { looksLikeHeader } from "./header.js";
import { type Reading, unreadable } from "./reader.js";

const MAX_TITLE_LINES = 10;
const SAMPLE_ROWS = 20;
const MAX_HEADINGS_LENGTH = 200;
const MAX_PADDED_WIDTH = 100;
const MAX_CELLS_A_CHARACTER = 4;

// `x{2}x*` stands for `x{2,}`, on which V8 runs out of stack if a run is very long.
const RULE = /^(?=.*[-=─═━])[-=:+| \u2500-\u257f]{3}[-=:+| \u2500-\u257f]*$/;
const ROW_COUNT = /^\((\d+) rows?\)$|^(\d+) rows? in set/;
const WIDE_CHARACTER = /[\u1100-\u115f\u2e80-\ud7a3\uf900-\ufaff\uff01-\uff60]/;
const BAR = /[|│┃║]/;

/** Gives the cells of the header, and then those of each row. */
type Splitter = (lines: Line[], rule: string) => Iterable<GridLine> | Reading;

interface Place {
  header: Line;
  isLikeRow: (line: string) => boolean;
  split: Splitter;
}

interface Column {
  start: number;
  end: number;
}

/** One table is its rows, and several are a list of such lists. */
export function readTable(text: string, isNamed: boolean): Reading {
  const tables: Reading[] = [];
  const around: string[] = [];
  let from: Mark = START;
  for (let place = findTable(text, from, isNamed); place; place = findTable(text, from, false)) {
    const { reading, end } = readFrom(text, place);
    if (reading.problem) return reading;
    tables.push(reading);
    const before = text.slice(from.index, place.header.index).split("\n");
    around.push(
      before.filter((line) => !RULE.test(line.trim()) && !ROW_COUNT.test(line)).join("\n"),
    );
    from = end;
  }
  const outside: Reading["outside"] = [around.join("\n"), text.slice(from.index)];
  if (tables.length <= 1) return tables[0] ? { ...tables[0], outside } : {};
  // Tables with more than headings round them are parts of a document.
  const prose = outside.join("").trim();
  if (!isNamed && prose.length > MAX_HEADINGS_LENGTH) return {};
  const notes = new Set(tables.flatMap(({ note }) => note ?? []));
  return {
    value: tables.map(({ value }) => value ?? []),
    textColumns: tables.flatMap(({ textColumns }) => textColumns ?? []),
    note: [`There are ${tables.length} tables, so .[0] is the rows of the first.`, ...notes].join(
      " ",
    ),
    outside,
  };
}

function findTable(text: string, from: Mark, isNamed: boolean): Place | undefined {
  const top: Line[] = [];
  for (const line of linesOf(text, from)) {
    if (line.text.trim() !== "" && top.push(line) > MAX_TITLE_LINES + SAMPLE_ROWS) break;
  }
  const starts = top.slice(0, MAX_TITLE_LINES);
  // psql draws no bar for a single column, and only its count tells that from a heading.
  const endsInCount = ROW_COUNT.test(text.slice(-40).trim().split("\n").at(-1) ?? "");
  const piped = starts.find(({ text: line }, index) => {
    const below = top[index + 1]?.text ?? "";
    const isBarred = BAR.test(line) ? /[^-= ]/.test(below) : endsInCount && line.startsWith(" ");
    return isBarred && !RULE.test(line) && RULE.test(below);
  });
  if (piped) return { header: piped, isLikeRow: (line) => BAR.test(line), split: pipeCells };

  const isHeader = (line: Line, index: number): boolean => {
    if (!/\S {2} *\S/.test(line.text) || line.text.includes("\t") || RULE.test(line.text)) {
      return false;
    }
    return isNamed || looksAligned(top.slice(index).filter((each) => !RULE.test(each.text)));
  };
  // After another table, a blank line and names in capitals are enough.
  const header = starts.find(
    (line, index) => (from !== START && isCapitals(line.text)) || isHeader(line, index),
  );
  return (
    header && {
      header,
      isLikeRow: (line) => /\S {2} *\S|^\s/.test(line) && !isCapitals(line),
      split: alignedCells,
    }
  );
}

function isCapitals(line: string): boolean {
  return /^[A-Z][-A-Z_()%/ ]*$/.test(line) && /\S {2} *\S/.test(line);
}

/** The table ends at its count of rows, or where text after a blank line is not like a row. */
function readFrom(
  text: string,
  { header, isLikeRow, split }: Place,
): { reading: Reading; end: Mark } {
  const lines: Line[] = [];
  let end: Line | undefined;
  let [rule, followsBlank, rowAfterBlank] = ["", false, -1];
  for (const line of linesOf(text, header)) {
    // psql prints a row of nothing but NULL as spaces and bars.
    const isBlank =
      rule.startsWith("-") && split === pipeCells ? line.text === "" : /^[\s|]*$/.test(line.text);
    if (!isBlank && (ROW_COUNT.test(line.text) || (followsBlank && !isLikeRow(line.text)))) {
      end = line;
      break;
    }
    // A rule under the first line after a gap makes that line the header of another table.
    if (rowAfterBlank === lines.length && RULE.test(line.text)) {
      end = lines.pop();
      break;
    }
    // Further down, a row of dashes is data unless it has the corners of a box.
    const isRule =
      RULE.test(line.text) &&
      (lines.length === 1
        ? line.number === header.number + 1
        : /^[+=\u2500-\u257f][^ ]|^-+$/.test(line.text));
    if (isRule) rule ||= line.text;
    else if (!isBlank) lines.push(line);
    if (followsBlank && !isBlank && !isRule) rowAfterBlank = lines.length;
    followsBlank = isBlank;
  }
  const [, counted = "", inSet = ""] = ROW_COUNT.exec(end?.text ?? "") ?? [];
  const reading = readCells(split(lines, rule), counted + inSet, end?.number ?? 0);
  return { reading, end: end ?? { index: text.length, offset: 0, number: 0 } };
}

function readCells(lines: ReturnType<Splitter>, count: string, countLine: number): Reading {
  if (!(Symbol.iterator in lines)) return lines;
  let grid: Grid | undefined;
  let rows = -1;
  for (const line of lines) {
    if (grid) grid.add(line.cells, () => line.line);
    grid ??= startGrid(line, "table");
    rows++;
  }
  const reading = grid?.finish() ?? {};
  return reading.problem || count === "" || Number(count) === rows
    ? reading
    : unreadable("table", countLine, `it counts ${count} rows, and ${rows} stand above it`);
}

function* pipeCells(lines: Line[], rule: string): Generator<GridLine> {
  const header = lines[0]?.text.trimStart() ?? "";
  const bar = BAR.exec(header)?.[0];
  const hasBorder = bar !== undefined && header.startsWith(bar);
  const isPsql = !hasBorder && !rule.includes("|");
  const cellsOf = (line: string): string[] => {
    if (bar === undefined) return [line];
    const cells = line.split(bar === "|" ? /(?<!\\)\|/ : bar);
    if (!hasBorder) return cells;
    return cells.slice(cells[0]?.trim() ? 0 : 1, cells.at(-1)?.trim() ? undefined : -1);
  };
  const { length: width } = cellsOf(header);
  let row: GridLine | undefined;
  let continued: boolean[] = [];
  for (const { text, number } of lines) {
    const parts = cellsOf(text);
    // psql ends a cell with a plus, in the place of its last space, if the next line goes on with it.
    const continues = parts.map(
      (part, place) =>
        isPsql && part.endsWith("+") && (place < width - 1 || text.length === rule.length),
    );
    const cells = parts.map((part, place) =>
      (continues[place] ? part.slice(0, -1) : part)
        .trim()
        .replace(/^\*\*([^*]+)\*\*$/, "$1")
        .replaceAll("\\|", "|"),
    );
    if (row && continued.includes(true)) {
      row.cells = row.cells.map((cell, place) =>
        continued[place] ? `${cell}\n${cells[place] ?? ""}` : cell,
      );
    } else {
      if (row) yield row;
      // In markdown, the cells that a row leaves out at its end are empty.
      if (rule.includes("|") && width <= MAX_PADDED_WIDTH) {
        while (cells.length < width) cells.push("");
      }
      row = { cells, line: number };
    }
    continued = continues;
  }
  if (row) yield row;
}

function alignedCells(lines: Line[]): ReturnType<Splitter> {
  const header = lines[0]?.text ?? "";
  // If every line has a cell for each name, places do not matter, nor how wide characters are.
  const byGaps = (line: string): string[] => line.trim().split(/ {2} */);
  const { length: width } = byGaps(header);
  if (lines.every(({ text }) => byGaps(text).length === width) && !hidesColumns(lines, width)) {
    return eachSplit(lines, byGaps);
  }
  const wide = lines.find(({ text }) => WIDE_CHARACTER.test(text));
  if (wide) {
    return unreadable(
      "table",
      wide.number,
      "it has wide characters, and some cells are empty or too close to tell apart",
    );
  }
  const columns = columnsOf(lines);
  // Two names in one column mean that some row has text in the gap between them.
  for (const { start, end } of columns) {
    const gap = / {2} */.exec(header.slice(start, end).trim());
    if (!gap) continue;
    const from = header.indexOf(gap[0], start + header.slice(start).search(/\S/));
    const crosses = ({ text }: Line): boolean =>
      /^\S+$/.test(text.slice(from + gap[0].length - 1, from + gap[0].length + 1));
    const { number } = lines.slice(1).findLast(crosses) ?? lines[0] ?? { number: 1 };
    return unreadable("table", number, "its cells do not line up with the header");
  }
  // Every row gets a cell for every column, which must not be far more than the text holds.
  const length = lines.reduce((sum, { text }) => sum + text.length, 0);
  if (lines.length * columns.length > length * MAX_CELLS_A_CHARACTER) {
    return unreadable("table", lines[0]?.number ?? 1, "it has far more columns than its rows fill");
  }
  return eachSplit(lines, (line) => columns.map(({ start, end }) => line.slice(start, end).trim()));
}

function* eachSplit(lines: Line[], split: (line: string) => string[]): Generator<GridLine> {
  for (const { text, number } of lines) yield { cells: split(text), line: number };
}

/** `ps` puts only one space between some columns. A table with wider gaps everywhere never does. */
function hidesColumns(lines: Line[], width: number): boolean {
  const isRoomy =
    lines.every(({ text }) => !/\S {2}\S/.test(text)) && !lines[0]?.text.startsWith(" ");
  return (
    !isRoomy &&
    columnsOf(lines).length > width &&
    !lines.some(({ text }) => WIDE_CHARACTER.test(text))
  );
}

/** Columns are separated by the places at which every line has a space. */
function columnsOf([header, ...rows]: Line[]): Column[] {
  const names = header?.text ?? "";
  const isFilled = new Uint8Array(names.length + 1);
  for (const { text } of rows) {
    for (let at = Math.min(text.length, isFilled.length) - 1; at >= 0; at--) {
      if (text[at] !== " ") isFilled[at] = 1;
    }
  }
  const used = Array.from(isFilled, (flag, at) => (flag || (names[at] ?? " ") !== " " ? "x" : " "));
  const starts = [...used.join("").matchAll(/x+/g)].flatMap(({ index, 0: run }, place) => {
    const hasName = names.slice(index, index + run.length).trim() !== "";
    // The second word of a name such as "NOMINATED NODE" has no data below it.
    const isSecondWord =
      /\S $/.test(names.slice(Math.max(0, index - 2), index)) &&
      !isFilled.subarray(index, index + run.length).includes(1);
    return place === 0 || (hasName && !isSecondWord) ? index : [];
  });
  return starts.map((start, place) => ({ start, end: starts[place + 1] ?? Infinity }));
}

function looksAligned(lines: Line[]): boolean {
  const names = lines[0]?.text.trim().split(/ {2} */) ?? [];
  const rows = lines.slice(1, SAMPLE_ROWS).filter(({ text }) => /\S {2} *\S/.test(text));
  if (rows.length < 2 || rows.length < Math.min(lines.length - 1, SAMPLE_ROWS - 1) * (2 / 3)) {
    return false;
  }
  const grid = [names, ...rows.map(({ text }) => text.trim().split(/ {2} */))];
  // Names start alike, whereas a list of options or a glossary has a term and then a sentence.
  const areAlike =
    names.every((name) => /^[^\p{Ll}]/u.test(name)) || names.every((name) => !name.includes(" "));
  const sample = lines.slice(0, 1).concat(rows.slice(0, 2));
  return (
    areAlike &&
    (columnsOf(sample).length >= names.length ||
      sample.some(({ text }) => WIDE_CHARACTER.test(text))) &&
    looksLikeHeader(grid.map((cells) => ({ cells })))
  );
}
