import { countLines } from "@mcp-sluice/internal/text";
import { ToolError } from "@mcp-sluice/kit";
import { filesPutBack, findChange, loadBlobs } from "../db/changes.js";
import type { Change, ChangedFile, Review, Suggestion } from "../db/records.js";
import type { Db } from "../db/tables.js";
import { counted } from "../wording.js";
import { fileNamed } from "./files.js";
import type { Span } from "./line-map.js";

type Details = Suggestion["details"];

export type Location = NonNullable<Details["location"]>;

/** Undefined for a location that names no line. */
export function spanOf({ startLine, endLine }: Location): Span | undefined {
  const first = startLine || endLine;
  return first ? [first, Math.max(first, endLine ?? first)] : undefined;
}

/** In a change of one file, a line needs no file. */
export async function fileAt(
  db: Db,
  change: Change,
  location: Location,
): Promise<ChangedFile | undefined> {
  const { files } = change;
  if (location.file === undefined) {
    return spanOf(location) && files.length === 1 ? files[0] : undefined;
  }
  const isNamed = ({ path }: ChangedFile): boolean => path === location.file;
  return files.find(isNamed) ?? (await filesPutBack(db, change)).find(isNamed);
}

/** Refuses a place that the version does not have, and spells its file as the change does. */
export async function located(db: Db, review: Review, details: Details): Promise<Details> {
  const { location } = details;
  const { side, startLine = 0, endLine = startLine } = location ?? {};
  if (endLine < startLine) {
    throw new ToolError(
      "VALIDATION_ERROR",
      `endLine ${endLine} is before startLine ${startLine}.`,
      {
        suggestion: "Give the first line as startLine, and the last as endLine.",
      },
    );
  }
  const change = location && (await findChange(db, review));
  if (!change) return details;
  const { file: name } = location;
  const file =
    (await fileAt(db, change, location)) ??
    (name === undefined ? undefined : fileNamed(change.files, name));
  if (!file) return details;

  const isOld = side === "old" || !file.after;
  const blob = isOld ? file.before : file.after;
  const text = blob ? (await loadBlobs(db, [blob.id])).get(blob.id) : "";
  const lines = text === undefined ? Infinity : countLines(text);
  if (endLine > lines) {
    throw new ToolError(
      "VALIDATION_ERROR",
      `${file.path} has ${counted(lines, "line")} ${isOld ? "before" : "after"} the change, so it has no line ${endLine}.`,
      { suggestion: "Count lines in the file, not in the diff." },
    );
  }
  return { ...details, location: { ...location, file: file.path, side: isOld ? "old" : side } };
}
