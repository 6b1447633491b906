import { typeColumn } from "@mcp-sluice/internal/cells";
import { type JsonObject, objectOf } from "@mcp-sluice/internal/json";
import type { Spreadsheet } from "./spreadsheet.js";
import { type Block, type Cell, fieldNames, orNull } from "./values.js";

/** The rows under the first, as objects. An empty cell is null, so a column keeps one type. */
export function toRecords(book: Spreadsheet, block: Block, isTyped: boolean): JsonObject[] {
  const lines = block.values.slice(1);
  const rows = lines.filter(isFilled);
  if (rows.length < lines.length) {
    book.note(
      `Empty rows were left out (${lines.length - rows.length}), so a row's place in the list is not its place in ${block.title}.`,
    );
  }
  const columns = fieldNames(block).map((name, offset) => {
    const cells = rows.map((row) => orNull(row[offset]));
    return { name, values: isTyped ? typedCells(cells) : cells };
  });
  return rows.map((_, place) =>
    objectOf(columns.map(({ name, values }) => [name, values[place] ?? null])),
  );
}

export function isFilled(row: Cell[]): boolean {
  return row.some((cell) => orNull(cell) !== null);
}

/** Only text is read anew. What the sheet holds as a number needs no guess at its decimal mark. */
export function typedCells(cells: Cell[]): (Cell | bigint)[] {
  const native = cells.find((cell) => cell !== null && typeof cell !== "string");
  // A plain stand-in tells the column's type, so that a lone N/A among numbers becomes null.
  const standIn = typeof native === "number" ? "0" : String(native);
  const { type, values } = typeColumn(
    cells.map((cell) => (typeof cell === "string" ? cell : cell === null ? "" : standIn)),
  );
  if (type === "text") return cells;
  return cells.map((cell, place) => {
    const value = typeof cell === "string" ? (values[place] ?? null) : cell;
    // The only object among these values is a number that remembers how it was written.
    return typeof value === "object" && value !== null ? Number(value) : value;
  });
}
