import { ToolError } from "@mcp-sluice/kit";
import type { Session } from "../google/session.js";
import type { Cell } from "../spreadsheet/values.js";
import { type Column, type Table, typedColumns } from "./columns.js";

// The pairs grow with the square of this.
const MAX_CORRELATED_COLUMNS = 50;

type Note = Session["note"];

/** Only numbers count. The deviation is a sample's. */
export function statistics(table: Table, note: Note): object[] {
  return numericColumns(table, note).map(({ column, name, cells }) => {
    const sorted = cells.filter(isNumber).sort((a, b) => a - b);
    const spread = centered(sorted);
    return {
      column,
      name,
      count: sorted.length,
      sum: tidy(sum(sorted)),
      mean: tidy(sum(sorted) / sorted.length),
      stdev: tidy(Math.sqrt(dot(spread, spread) / (sorted.length - 1))),
      min: sorted[0],
      q1: quantile(sorted, 0.25),
      median: quantile(sorted, 0.5),
      q3: quantile(sorted, 0.75),
      max: sorted.at(-1),
    };
  });
}

/** Pearson's r for each pair of columns, over the rows where both hold a number. */
export function correlations(table: Table, note: Note): object[] {
  const numeric = numericColumns(table, note);
  if (numeric.length > MAX_CORRELATED_COLUMNS) {
    throw new ToolError(
      "LIMIT_EXCEEDED",
      `The range has ${numeric.length} columns of numbers, and the limit is ${MAX_CORRELATED_COLUMNS}.`,
      {
        suggestion: "Give a narrower range.",
      },
    );
  }
  return numeric.flatMap((a, index) =>
    numeric.slice(index + 1).map((b) => {
      const [xs, ys] = [centered(beside(a, b)), centered(beside(b, a))];
      const r = dot(xs, ys) / Math.sqrt(dot(xs, xs)) / Math.sqrt(dot(ys, ys));
      return { a: a.name, b: b.name, rows: xs.length, r: tidy(r) };
    }),
  );
}

/** The columns that hold a number. A note counts their other cells, which may be meant as numbers. */
function numericColumns(table: Table, note: Note): Column[] {
  const numeric = typedColumns(table).filter(({ cells }) => cells.some(isNumber));
  const skipped = numeric.flatMap(({ column, cells }) => {
    const { length } = cells.filter((cell) => cell !== null && !isNumber(cell));
    return length === 0 ? [] : `${length} in column ${column}`;
  });
  if (skipped.length > 0) {
    note(`Cells that hold text, an error or a boolean were skipped: ${skipped.join(", ")}.`);
  }
  return numeric;
}

function beside(own: Column, other: Column): number[] {
  return own.cells.filter((_, row) => isNumber(other.cells[row])).filter(isNumber);
}

function quantile(sorted: number[], share: number): number | null {
  const position = (sorted.length - 1) * share;
  const [below = NaN, above = below] = sorted.slice(Math.floor(position), Math.ceil(position) + 1);
  return tidy(below + (above - below) * (position % 1));
}

function centered(numbers: number[]): number[] {
  // Measured from the first number, a constant column comes out as exact zeros.
  const shifted = numbers.map((number) => number - (numbers[0] ?? 0));
  const mean = sum(shifted) / shifted.length;
  return shifted.map((number) => number - mean);
}

function dot(xs: number[], ys: number[]): number {
  return sum(xs.map((x, index) => x * (ys[index] ?? 0)));
}

function sum(numbers: number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}

/** To the 15 digits that Sheets shows, and null where there is no answer. */
function tidy(number: number): number | null {
  return Number.isFinite(number) ? Number(number.toPrecision(15)) : null;
}

function isNumber(cell: Cell | undefined): cell is number {
  return typeof cell === "number";
}
