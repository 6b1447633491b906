// A row stands for one version of one file, and says which by its stamp. So any mix of old and new
// rows is a sound index: after a kill, or when two processes write at once.
import { tryParse } from "@mcp-sluice/internal/json";
import { pace } from "@mcp-sluice/internal/process";
import { bufferOf, bytesOf, type Database } from "./database.js";
import { type IndexedFile, withPostings } from "./indexed-file.js";

/** Raise this when a change to chunks, terms or definitions means that files must be read again. */
const ANALYZER_VERSION = 5;

interface FileRow {
  path: string;
  details: string;
  postings: Uint8Array | null;
}

export async function loadFiles(database: Database): Promise<Map<string, IndexedFile>> {
  const files = new Map<string, IndexedFile>();
  for (const row of database.rows<FileRow>("files", "analyzer", ANALYZER_VERSION)) {
    const details = parsed<Omit<IndexedFile, "path" | "postings" | "filter">>(row.details);
    const postings = new Float64Array(bufferOf(row.postings ?? new Uint8Array()));
    if (details) files.set(row.path, withPostings({ path: row.path, ...details }, postings));
    await pace();
  }
  return files;
}

export function saveFiles(database: Database, files: readonly IndexedFile[]): void {
  const rows = files.map(({ path, stamp, skipped, isGenerated, isBare, chunks, postings }) => [
    path,
    ANALYZER_VERSION,
    JSON.stringify({ stamp, skipped, isGenerated, isBare, chunks }),
    bytesOf(postings),
  ]);
  // The driver binds an empty array as NULL.
  database.write("INSERT OR REPLACE INTO files VALUES (?, ?, ?, coalesce(?, x''))", rows);
}

export function deleteFiles(database: Database, paths: readonly string[]): void {
  const rows = paths.map((path) => [path]);
  database.write("DELETE FROM files WHERE path = ?", rows);
}

export function loadInclude(database: Database): string[] | undefined {
  const [row] = database.rows<{ value: string }>("settings", "name", "include");
  return row && parsed<string[]>(row.value);
}

export function saveInclude(database: Database, paths: readonly string[]): void {
  database.write("INSERT OR REPLACE INTO settings VALUES ('include', ?)", [
    [JSON.stringify(paths)],
  ]);
}

/** Undefined for text that was damaged on disk, which SQLite does not notice. */
function parsed<Value>(json: string): Value | undefined {
  return tryParse<Value>(json, JSON.parse);
}
