import { isRecord, readJson } from "@mcp-sluice/internal/json";
import { ToolError } from "@mcp-sluice/kit";
import { z } from "zod";
import { type Backup, backup, FORMAT, MAX_BYTES, VERSION } from "./format.js";

/** A backup whose every record is well formed, unique, and refers only to records that it holds. */
export function parseBackup(json: string): Backup {
  if (Buffer.byteLength(json) > MAX_BYTES) {
    throw new ToolError("LIMIT_EXCEEDED", "The backup is larger than the limit of 256 MiB.");
  }
  const value = readJson(json.replace(/^\uFEFF/, ""), invalid);
  if (!isRecord(value) || value.format !== FORMAT) throw invalid(`lacks "format": "${FORMAT}"`);
  if (typeof value.version === "number" && value.version > VERSION) {
    throw new ToolError(
      "STORAGE_TOO_NEW",
      `The backup has version ${value.version}, and this release reads versions up to ${VERSION}.`,
      { suggestion: "Nothing was imported. Upgrade to the release that wrote it, or a later one." },
    );
  }
  const { data, error } = backup.safeParse(value);
  if (error) {
    const { path = [], message } = error.issues[0] ?? {};
    throw invalid(`is wrong at ${z.core.toDotPath(path) || "its top level"}: ${message}`);
  }
  checkReferences(data);
  return data;
}

function checkReferences(data: Backup): void {
  const projects = uniqueKeys("projects", data.projects, ({ id }) => id);
  const items = uniqueKeys("workItems", data.workItems, ({ id }) => id);
  const versions = uniqueKeys("versions", data.versions, (row) => `${row.itemId} ${row.version}`);
  const reviews = new Set(data.reviews.map(({ id, itemId }) => `${itemId} ${id}`));
  uniqueKeys("reviews", data.reviews, ({ id }) => id);
  uniqueKeys("suggestions", data.suggestions, ({ id }) => id);
  uniqueKeys("changes", data.changes, (row) => `${row.itemId} ${row.version}`);
  uniqueKeys("blobs", data.blobs, ({ id }) => id);
  uniqueKeys("events", data.events, ({ id }) => id);
  uniqueKeys("readings", data.readings, ({ itemId, actor }) => `${itemId} ${actor}`);

  const hasVersion = (itemId: number, version: number): boolean =>
    versions.has(`${itemId} ${version}`);
  each("workItems", data.workItems, "a project", (row) => projects.has(row.projectId));
  each("workItems", data.workItems, "a newest version", (row) => {
    return hasVersion(row.id, row.version) && !hasVersion(row.id, row.version + 1);
  });
  each("workItems", data.workItems, "a claim that fits its status", (row) =>
    [row.claimedBy, row.claimExpiresAt].every((part) => !part === (row.status !== "in_review")),
  );
  each("versions", data.versions, "a work item", (row) => items.has(row.itemId));
  each("versions", data.versions, "the version before it", (row) => {
    return row.version === 1 || hasVersion(row.itemId, row.version - 1);
  });
  each("changes", data.changes, "a version", (row) => hasVersion(row.itemId, row.version));
  each("reviews", data.reviews, "a version", (row) => hasVersion(row.itemId, row.version));
  each("suggestions", data.suggestions, "a review", (row) =>
    reviews.has(`${row.itemId} ${row.reviewId}`),
  );
  each("events", data.events, "a project", (row) => projects.has(row.projectId));
  each("events", data.events, "a work item", (row) =>
    row.itemId === null ? row.type === "project" : items.has(row.itemId),
  );
  each("readings", data.readings, "a version", (row) => hasVersion(row.itemId, row.version));
}

function uniqueKeys<Row, Key>(list: string, rows: Row[], keyOf: (row: Row) => Key): Set<Key> {
  const keys = new Set<Key>();
  for (const [index, row] of rows.entries()) {
    if (keys.has(keyOf(row))) throw invalid(`repeats an earlier record at ${list}[${index}]`);
    keys.add(keyOf(row));
  }
  return keys;
}

function each<Row>(list: string, rows: Row[], needed: string, has: (row: Row) => boolean): void {
  const index = rows.findIndex((row) => !has(row));
  if (index !== -1) throw invalid(`lacks ${needed} for ${list}[${index}]`);
}

function invalid(problem: string): ToolError {
  return new ToolError("VALIDATION_ERROR", `The backup ${problem}.`, {
    suggestion: "Nothing was imported. Give a whole file from `sluice review export`.",
  });
}
