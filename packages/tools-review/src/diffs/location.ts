import { ToolError } from "@mcp-sluice/kit";
import { findChange, loadBlobs } from "../db/changes.js";
import type { Review, Suggestion } from "../db/records.js";
import type { Db } from "../db/tables.js";
import { counted } from "../wording.js";
import { fileNamed } from "./files.js";

type Details = Suggestion["details"];

/** Refuses a place that the version does not have, and spells its file as the change does. */
export async function located(db: Db, review: Review, details: Details): Promise<Details> {
  const { location } = details;
  const { file: name, side, startLine = 0, endLine = startLine } = location ?? {};
  if (endLine < startLine) {
    throw new ToolError(
      "VALIDATION_ERROR",
      `endLine ${endLine} is before startLine ${startLine}.`,
      {
        suggestion: "Give the first line as startLine, and the last as endLine.",
      },
    );
  }
  const change = name === undefined ? undefined : await findChange(db, review);
  if (name === undefined || !change) return details;

  const file = fileNamed(change.files, name);
  const isOld = side === "old" || !file.after;
  const blob = isOld ? file.before : file.after;
  const text = blob ? (await loadBlobs(db, [blob.id])).get(blob.id) : "";
  const lines = text === undefined ? Infinity : lineCount(text);
  if (endLine > lines) {
    throw new ToolError(
      "VALIDATION_ERROR",
      `${file.path} has ${counted(lines, "line")} ${isOld ? "before" : "after"} the change, so it has no line ${endLine}.`,
      { suggestion: "Count lines in the file, not in the diff." },
    );
  }
  return { ...details, location: { ...location, file: file.path, side: isOld ? "old" : side } };
}

function lineCount(text: string): number {
  return text === "" ? 0 : text.replace(/\n$/, "").split("\n").length;
}
