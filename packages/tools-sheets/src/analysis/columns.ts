import { columnName } from "../spreadsheet/a1.js";
import { isFilled, typedCells } from "../spreadsheet/records.js";
import { type Block, type Cell, fieldNames, orNull } from "../spreadsheet/values.js";

export interface Column {
  column: string;
  name: string;
  /** One for each row of data, with null for an empty cell. */
  cells: Cell[];
}

export interface Table {
  /** The sheet's number for the first row of data. */
  firstRow: number;
  rows: Cell[][];
  columns: Column[];
}

export function toTable(block: Block, header: boolean): Table {
  const rows = header ? block.values.slice(1) : block.values;
  const columns = fieldNames(block).map((name, offset) => {
    const column = columnName(block.left + offset);
    return { column, name: header ? name : column, cells: rows.map((row) => orNull(row[offset])) };
  });
  return { firstRow: block.top + (header ? 2 : 1), rows, columns };
}

/** The columns as `read` gives them: without the empty rows, and with text amounts as numbers. */
export function typedColumns({ rows, columns }: Table): Column[] {
  const filled = rows.map(isFilled);
  return columns.map((column) => ({
    ...column,
    // A number this long would lose digits in a sum, and is most likely an id.
    cells: typedCells(column.cells.filter((_, row) => filled[row])).map((cell) =>
      typeof cell === "bigint" ? String(cell) : cell,
    ),
  }));
}

/** Each value with its count, the commonest first. */
function tally<Value>(values: Value[]): [Value, number][] {
  const counts = new Map<Value, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]);
}

export function mainType(cells: Cell[]): string {
  const types = cells.filter((cell) => cell !== null).map((cell) => typeof cell);
  return tally(types)[0]?.[0] ?? "empty";
}

export function profileColumns(table: Table): object[] {
  return typedColumns(table).map(({ column, name, cells }) => {
    const filled = cells.filter((cell) => cell !== null);
    const counts = tally(filled);
    return {
      column,
      name,
      type: mainType(cells),
      filled: filled.length,
      empty: cells.length - filled.length,
      distinct: counts.length,
      commonest: counts.slice(0, 5).map(([value, count]) => ({ value, count })),
    };
  });
}
