// A log as rows of `line`, `time`, `level` and `message`, and whatever fields its lines have.
import { typeColumn } from "@mcp-sluice/internal/cells";
import type { JsonObject } from "@mcp-sluice/internal/json";
import { entryOf } from "../../text/logs/entry.js";
import { linesOf } from "../lines.js";
import type { Reading, TextColumn } from "./reader.js";

/** Nearly any text can be read so, and so it is done only for a caller who asks. */
export function readLog(text: string, isNamed: boolean): Reading {
  if (!isNamed) return {};
  const rows: (JsonObject & { message: string })[] = [];
  const columns = new Map<string, { rows: JsonObject[]; cells: string[] }>();
  for (const { text: written, number: line } of linesOf(text)) {
    if (written.trim() === "") continue;
    const { time = null, level = null, message, values, cells = [] } = entryOf(written);
    const above = rows.at(-1);
    // A line with no time of its own, such as one of a stack trace, goes on with the message above.
    if (time === null && !values && above?.time && (level === null || /^\s/.test(written))) {
      above.message = `${above.message}\n${message}`;
      continue;
    }
    const row: (typeof rows)[number] = { line, time, level, message };
    const freeName = (name: string): string => (name in row ? `${name}_` : name);
    for (const [name, value] of Object.entries(values ?? {})) row[freeName(name)] = value;
    for (const [given, cell] of cells) {
      const name = freeName(given);
      const column = columns.get(name) ?? { rows: [], cells: [] };
      columns.set(name, column);
      column.rows.push(row);
      column.cells.push(cell);
    }
    rows.push(row);
  }

  const textColumns: TextColumn[] = [];
  for (const [name, { rows: holders, cells }] of columns) {
    const { values, doubt } = typeColumn(cells);
    holders.forEach((row, place) => (row[name] = values[place] ?? null));
    if (doubt) textColumns.push({ name, cells, doubt });
  }
  return { value: rows, textColumns };
}
