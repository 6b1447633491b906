import { readFile } from "node:fs/promises";
import { ifMissing, ToolError } from "@mcp-sluice/internal/errors";
import { writeFileAtomic } from "@mcp-sluice/internal/fs";
import { fieldsOf, isRecord, tryParse } from "@mcp-sluice/internal/json";
import type { Incident } from "../handler-types.js";
import { FAILURE_KINDS } from "../kinds.js";

export const VERSION = 1;

// The folders stay open: to another user of the repository, a closed one would read as a halt.
export const PRIVATE_FILE = 0o600;

const TEXT_FIELDS = ["id", "tool", "firstSeen", "lastSeen", "message", "root", "status"];

/** Undefined for a missing or damaged file. One from a newer release is an error, so it is kept. */
export async function readIncident(path: string): Promise<Incident | undefined> {
  const { version, ...fields } = await readObject(path);
  if (typeof version === "number" && version > VERSION) {
    throw new ToolError("UNREADABLE_FILE", `${path} was written by a newer release.`, {
      suggestion: "Upgrade Sluice.",
    });
  }
  return isIncident(fields) ? fields : undefined;
}

export function writeIncident(path: string, incident: Incident): Promise<void> {
  const content = `${JSON.stringify({ version: VERSION, ...incident }, null, 2)}\n`;
  const halts = incident.status === "halted";
  return writeFileAtomic(path, content, { durable: halts, mode: PRIVATE_FILE });
}

/** A file's JSON object, or an empty one if the file is missing or holds none. */
export async function readObject(path: string): Promise<Record<string, unknown>> {
  const text = (await readFile(path, "utf8").catch(ifMissing)) ?? "";
  return fieldsOf(tryParse(text.trim()));
}

function isIncident(value: unknown): value is Incident {
  return (
    isRecord(value) &&
    TEXT_FIELDS.every((field) => typeof value[field] === "string") &&
    FAILURE_KINDS.some((kind) => kind === value.kind) &&
    typeof value.count === "number" &&
    Array.isArray(value.violations)
  );
}
