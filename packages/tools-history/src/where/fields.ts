import { isRecord } from "@mcp-sluice/internal/json";
import type { CallText, Wanted } from "../reader/timeline/call-text.js";
import { durationOf, subjectOf } from "../reader/timeline/facts.js";
import type { Call } from "../reader/timeline/timeline.js";
import { nameOf, type Token, whereError } from "./tokens.js";

export interface Field {
  /** A `name` is text that matches in any letter case. `any` follows the value that it meets. */
  type: "text" | "name" | "number" | "time" | "any";
  /** All that it can be, if those are few. */
  values?: readonly string[];
  needs?: keyof Wanted;
  /** Null if the call lacks it. Undefined if it takes text that has not been loaded. */
  of(call: Call, text: CallText | undefined): unknown;
}

const FIELDS: Record<string, Field> = {
  tool: { type: "name", of: (call) => call.name },
  status: { type: "name", values: ["success", "error", "pending"], of: (call) => call.status },
  uuid: { type: "text", of: (call) => call.turn.entry.uuid ?? null },
  session_id: { type: "text", of: (call) => call.turn.sessionId },
  turn: { type: "number", of: (call) => call.turn.number },
  timestamp: { type: "time", of: (call) => call.turn.entry.timestamp ?? null },
  duration_ms: { type: "number", of: durationOf },
  subagent: { type: "name", values: ["true", "false"], of: (call) => call.turn.subagent },
  file: { type: "text", of: (call) => subjectOf(call).file ?? null },
  command: { type: "text", of: (call) => subjectOf(call).command ?? null },
  error: {
    type: "text",
    needs: "errors",
    of: (call, text) => (call.status === "error" ? text?.output : ""),
  },
  signature: {
    type: "text",
    needs: "errors",
    of: (call, text) => (call.status === "error" ? text?.signature : null),
  },
  output: { type: "text", needs: "output", of: (_call, text) => text?.output },
  input: { type: "any", needs: "input", of: (_call, text) => text?.input },
};

// The names that rows print.
const ALIASES = {
  toolname: "tool",
  errorsignature: "signature",
};

const BY_NAME = new Map([
  ...Object.entries(FIELDS).map(([name, field]) => [plain(name), field] as const),
  ...Object.entries(ALIASES).map(([alias, name]) => [alias, FIELDS[name]] as const),
]);

export function fieldAt(token: Token): Field {
  const [name = "", ...path] = token.value.split(".");
  const field = token.kind === "word" ? BY_NAME.get(plain(name)) : undefined;
  if (field && path.length === 0) return field;
  if (field?.needs === "input") {
    return { ...field, of: (_call, text) => text && path.reduce(member, text.input) };
  }
  const problem =
    token.kind === "word"
      ? `unknown field ${nameOf(token)}`
      : `expected a field, found ${nameOf(token)}`;
  throw whereError(
    token,
    problem,
    `The fields are ${Object.keys(FIELDS).join(", ")} and input.<key>.`,
  );
}

function member(value: unknown, key: string): unknown {
  const entries = isRecord(value) || Array.isArray(value) ? Object.entries(value) : [];
  const found =
    entries.find(([name]) => name === key) ??
    entries.find(([name]) => name.toLowerCase() === key.toLowerCase());
  return found?.[1] ?? null;
}

function plain(name: string): string {
  return name.toLowerCase().replaceAll("_", "");
}
