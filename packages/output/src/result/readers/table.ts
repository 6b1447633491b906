// Markdown tables, the boxed tables of SQL shells, and columns that are aligned with spaces.
import { type Line, linesOf } from "../lines.js";
import { looksLikeHeader, startGrid } from "./grid.js";
import { type Reading, unreadable } from "./reader.js";

const MAX_TITLE_LINES = 10;
const SAMPLE_ROWS = 20;
const MAX_CELLS_A_CHARACTER = 4;

// `x{2}x*` stands for `x{2,}`, on which V8 runs out of stack if a run is very long.
const RULE = /^(?=.*[-=])[-=:+| ]{3}[-=:+| ]*$/;
const ROW_COUNT = /^\(\d+ rows?\)$|^\d+ rows? in set/;

type Splitter = (line: string) => string[];

interface Column {
  start: number;
  end: number;
}

export function readTable(text: string, isNamed: boolean): Reading {
  const top: Line[] = [];
  for (const line of linesOf(text)) {
    if (line.text.trim() !== "" && top.push(line) > MAX_TITLE_LINES + SAMPLE_ROWS) break;
  }
  const starts = top.slice(0, MAX_TITLE_LINES);
  const piped = starts.find(
    (line, index) =>
      line.text.includes("|") &&
      !RULE.test(line.text) &&
      /^(?=.*[|+])(?=.*-)[-=:+| ]+$/.test(top[index + 1]?.text ?? ""),
  );
  if (piped) return readFrom(text, piped, (line) => line.includes("|"), pipeCells);

  const isHeader = (line: Line, index: number): boolean => {
    if (!/\S {2} *\S/.test(line.text) || line.text.includes("\t") || RULE.test(line.text)) {
      return false;
    }
    return isNamed || looksAligned(top.slice(index).filter((each) => !RULE.test(each.text)));
  };
  const aligned = starts.find(isHeader);
  return aligned
    ? readFrom(text, aligned, (line) => /\S {2} *\S|^\s/.test(line), alignedCells)
    : {};
}

/** The table ends at its count of rows, or where text after a blank line is not like a row. */
function readFrom(
  text: string,
  header: Line,
  isLikeRow: (line: string) => boolean,
  splitterFor: (lines: Line[]) => Splitter | Reading,
): Reading {
  const lines: Line[] = [];
  let end = text.length;
  let followsBlank = false;
  for (const line of linesOf(text)) {
    if (line.number < header.number) continue;
    const isBlank = /^[\s|]*$/.test(line.text);
    if (!isBlank && (ROW_COUNT.test(line.text) || (followsBlank && !isLikeRow(line.text)))) {
      end = line.index;
      break;
    }
    // Further down, a row of dashes is data unless it has the corners of a box.
    const isRule =
      RULE.test(line.text) &&
      (lines.length === 1 ? line.number === header.number + 1 : /^[+=]|^-+$/.test(line.text));
    if (!isBlank && !isRule) lines.push(line);
    followsBlank = isBlank;
  }
  const split = splitterFor(lines);
  if (typeof split !== "function") return split;
  const grid = startGrid({ cells: split(header.text), line: header.number }, "table");
  for (const { text: line, number } of lines.slice(1)) grid.add(split(line), () => number);
  const before = text.slice(0, header.index).replace(/^[-+]+\r?\n$/m, "");
  return { ...grid.finish(), outside: [before, text.slice(end)] };
}

function pipeCells(lines: Line[]): Splitter {
  const hasBorder = lines[0]?.text.trimStart().startsWith("|");
  return (line) => {
    const inner = hasBorder ? line.trim().replace(/^\||(?<!\\)\|$/g, "") : line;
    return inner.split(/(?<!\\)\|/).map((cell) => cell.trim().replaceAll("\\|", "|"));
  };
}

function alignedCells(lines: Line[]): Splitter | Reading {
  const header = lines[0]?.text ?? "";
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
  return (line) => columns.map(({ start, end }) => line.slice(start, end).trim());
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
    columnsOf(sample).length >= names.length &&
    looksLikeHeader(grid.map((cells) => ({ cells })))
  );
}
