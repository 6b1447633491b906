import { createHash } from "node:crypto";
import { inspect, stripVTControlCharacters } from "node:util";
import { errorMessage } from "@mcp-sluice/internal/errors";
import { realOrSame } from "@mcp-sluice/internal/fs";
import { isRecord } from "@mcp-sluice/internal/json";
import {
  cutToCharacters,
  isSecretField,
  MASK,
  maskSecrets,
  TRUNCATION_MARKER,
} from "@mcp-sluice/internal/text";
import type { Call, Incident } from "./handler-types.js";
import type { FailureKind } from "./kinds.js";

const MAX_TEXT = 2000;
const MAX_NAME = 100;
const MAX_ARGUMENT_DEPTH = 6;
const MAX_ARGUMENT_ENTRIES = 50;

// oxlint-disable-next-line no-control-regex -- these must not reach a file or a terminal
const CONTROLS = /[\u0000-\u0008\u000b-\u001f\u007f-\u009f]/g;

/** The first failure of its fingerprint. All text is masked here, before anything can be written. */
export function newIncident(
  thrown: unknown,
  kind: FailureKind,
  call: Call,
  root: string,
): Incident {
  const fingerprint = JSON.stringify([call.tool, call.action, call.step, kind]);
  const now = new Date().toISOString();
  const stack = thrown instanceof Error ? thrown.stack : undefined;
  const cause =
    thrown instanceof Error && thrown.cause !== undefined
      ? `\nCaused by: ${errorMessage(thrown.cause)}`
      : "";
  return {
    id: createHash("sha256").update(fingerprint).digest("hex").slice(0, 10),
    ...namesOf(call),
    kind,
    count: 1,
    firstSeen: now,
    lastSeen: now,
    message: safeText(errorMessage(thrown) + cause),
    stack:
      stack &&
      safeText(
        stack
          .split("\n")
          .filter((line) => /^\s+at /.test(line))
          .join("\n"),
      ),
    args: maskArguments(call.args),
    root,
    program: process.argv[1] && realOrSame(process.argv[1]),
    status: "reported",
    violations: [],
  };
}

export function namesOf({ tool, action, step }: Call): Pick<Call, "tool" | "action" | "step"> {
  return { tool: oneLine(tool), action: action && oneLine(action), step: step && oneLine(step) };
}

/** Such as `notes (remove)`. */
export function labelOf({ tool, action }: Pick<Call, "tool" | "action">): string {
  return action ? `${tool} (${action})` : tool;
}

export function oneLine(text: string, limit = MAX_NAME): string {
  return shorten(safeText(text).replace(/\s+/g, " ").trim(), limit);
}

/** A string is taken to be arguments that were masked before. */
export function maskArguments(args: unknown): string | undefined {
  if (args === undefined) return undefined;
  return safeText(typeof args === "string" ? args : (JSON.stringify(masked(args, 0)) ?? ""));
}

function masked(value: unknown, depth: number): unknown {
  if (typeof value === "string") return safeText(value);
  if (typeof value === "bigint" || value instanceof Date) return inspect(value);
  if (typeof value !== "object" || value === null) return value;
  if (depth === MAX_ARGUMENT_DEPTH || ArrayBuffer.isView(value)) return "[left out]";
  if (!isRecord(value)) {
    return Object.values(value)
      .slice(0, MAX_ARGUMENT_ENTRIES)
      .map((item) => masked(item, depth + 1));
  }
  const entries = Object.entries(value).slice(0, MAX_ARGUMENT_ENTRIES);
  return Object.fromEntries(
    entries.map(([key, item]) => [key, isSecretField(key, item) ? MASK : masked(item, depth + 1)]),
  );
}

// Masking comes before cutting, since half a secret is no longer recognised.
function safeText(text: string): string {
  return shorten(
    maskSecrets(stripVTControlCharacters(text).toWellFormed().replace(CONTROLS, "")),
    MAX_TEXT,
  );
}

function shorten(text: string, limit: number): string {
  const kept = cutToCharacters(text, limit);
  return kept === text ? text : kept + TRUNCATION_MARKER;
}
