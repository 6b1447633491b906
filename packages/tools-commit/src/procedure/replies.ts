// Validates each tool's reply before a step acts on it. It does without zod, which would take a
// commit longer to load than all of this package.
import { ToolFailure } from "@mcp-sluice/failure";
import { isRecord } from "@mcp-sluice/internal/json";
import type { CheckName } from "../checks/settings.js";
import type { ChecksReply, FindingsReply } from "./outcomes.js";

interface EditReply {
  path: string;
  changed: boolean;
}

type Rule = (value: unknown) => boolean;

const text: Rule = (value) => typeof value === "string";
const number: Rule = (value) => typeof value === "number";
const treeId: Rule = (value) => typeof value === "string" && /^[\da-f]{40,64}$/.test(value);
const status = oneOf("passed", "failed", "skipped");

export function checksReply(value: unknown, check: CheckName): ChecksReply {
  const note = optional(text);
  const row = {
    check: oneOf(check),
    status,
    name: note,
    command: note,
    cwd: note,
    missing: note,
    hint: note,
    output: note,
  };
  const reply = read<ChecksReply>(value, {
    status,
    tree: optional(treeId),
    warnings: listOf(text),
    checks: listOf(recordOf(row)),
  });
  if (reply.checks.length === 0) throw badReply("It has no checks.");
  if (reply.status === "passed" && !reply.tree) throw badReply("It passed, but names no tree.");
  if (reply.status !== "failed" && reply.checks.some((one) => one.status === "failed")) {
    throw badReply("A failed check cannot pass.");
  }
  return reply;
}

export function findingsReply(value: unknown): FindingsReply {
  return read<FindingsReply>(value, {
    status: oneOf("passed", "failed"),
    tree: treeId,
    files_checked: optional(number),
    fixed: optional(listOf(text)),
    warnings: listOf(text),
    findings: listOf(recordOf({ file: text, line: number, message: text })),
  });
}

/** `path` is the file that the edit must have reached, relative to the root. */
export function editReply(value: unknown, path: string): EditReply {
  return read<EditReply>(value, { path: oneOf(path), changed: oneOf(true, false) });
}

function read<Reply>(value: unknown, fields: Record<keyof Reply, Rule>): Reply {
  if (!isRecord(value)) throw badReply("It is not an object.");
  const [wrong] = Object.entries<Rule>(fields).find(([name, rule]) => !rule(value[name])) ?? [];
  if (wrong) throw badReply(`Its "${wrong}" is missing or wrong.`);
  // Each field of the type has just passed its rule.
  return value as Reply;
}

function badReply(problem: string): ToolFailure {
  return new ToolFailure("bad_response", `The reply has the wrong shape. ${problem}`);
}

function oneOf(...allowed: unknown[]): Rule {
  return (value) => allowed.includes(value);
}

function optional(rule: Rule): Rule {
  return (value) => value === undefined || rule(value);
}

function listOf(rule: Rule): Rule {
  return (value) => Array.isArray(value) && value.every(rule);
}

function recordOf(fields: Record<string, Rule>): Rule {
  return (value) =>
    isRecord(value) && Object.entries(fields).every(([name, rule]) => rule(value[name]));
}
