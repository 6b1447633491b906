// Turns the cells of any kind of table into rows that are keyed by its header.
import { type DecimalMark, decimalMarkOf, typeColumn } from "@mcp-sluice/internal/cells";
import { inOrder, type JsonObject } from "@mcp-sluice/internal/json";
import { settleEdges, type Table } from "./grid-edges.js";
import { type Reading, unreadable } from "./reader.js";

export interface GridLine {
  cells: string[];
  line: number;
}

/** Takes a table's lines one at a time, so that a large table is never held as lines too. */
export interface Grid {
  /** `lineOf` is called only for a line that is wrong, since counting lines can be slow. */
  add(cells: string[], lineOf: () => number): void;
  finish(): Reading;
}

/** `separator` is given for CSV and TSV, where no rule marks the first line as the header. */
export function startGrid(header: GridLine, label: string, separator?: string): Grid {
  const names = header.cells.map((cell) => cell.trim());
  const columns = names.map((): string[] => []);
  let repeats = 0;
  let problem: Reading | undefined;
  return {
    add(cells, lineOf) {
      if (cells.length !== names.length) {
        const counts = `it has ${cells.length} cells, and the header in line ${header.line} has ${names.length}`;
        problem ??= unreadable(label, lineOf(), counts);
      } else if (cells.every((cell, index) => cell.trim() === names[index])) {
        // Exports that were joined repeat their header.
        repeats++;
      } else {
        cells.forEach((cell, index) => columns[index]?.push(cell));
      }
    },
    finish() {
      if (problem) return problem;
      const mark = decimalMarkOf(columns, separator) ?? "unknown";
      const table = { names, columns };
      const notes = settleEdges(table, mark, separator === undefined ? undefined : header.line);
      const seen = new Set<string>();
      const twice = table.names.find((name) => name !== "" && seen.size === seen.add(name).size);
      if (twice) {
        return unreadable(label, header.line, `two columns are named ${JSON.stringify(twice)}`);
      }
      if (repeats > 0) notes.push(`Lines that repeat the header were left out: ${repeats}.`);
      return { ...rowsOf(table, mark), note: notes.join(" ") || undefined };
    },
  };
}

/** Empties each column once it is typed, so that its cells can be freed. */
function rowsOf({ names, columns: untyped }: Table, mark: DecimalMark | "unknown"): Reading {
  const length = untyped[0]?.length ?? 0;
  const textColumns: Reading["textColumns"] = [];
  const columns = names.flatMap((given, index) => {
    const cells = untyped[index] ?? [];
    untyped[index] = [];
    if (given === "" && cells.every((cell) => cell === "")) return [];
    const name = given || `column ${index + 1}`;
    const { values, doubt } = typeColumn(cells, mark);
    if (doubt) textColumns.push({ name, cells, doubt });
    return [{ name, values }];
  });
  // A copy of one blank row is far quicker to make, and smaller, than an object built key by key.
  const blank: JsonObject = Object.fromEntries(columns.map(({ name }) => [name, null]));
  const ordered = inOrder(
    columns.map(({ name }) => name),
    blank,
  );
  const value = Array.from({ length }, (_, index) => {
    const row = { ...blank };
    for (const { name, values } of columns) row[name] = values[index] ?? null;
    return ordered(row);
  });
  return { value, textColumns };
}
