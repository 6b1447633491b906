// What one event of an agent's hook is about. An agent waits for this at every tool call, so it
// loads nothing heavy.
import { type Fields, fieldsOf } from "@mcp-sluice/internal/json";
import { projectRoot } from "@mcp-sluice/internal/project";
import { findHalts, type Halt } from "../state/halts.js";
import { locate } from "../state/locations.js";
import { AGENTS, type AgentName, type Moment } from "./agents.js";
import { actsAsPerson } from "./forbidden.js";

export interface HookEvent {
  fields: Fields;
  root: string;
  moment: Moment | undefined;
  halts: Halt[];
  /** The agent is about to run a command that is for a person alone. */
  isAsPerson: boolean;
}

/** Undefined for the usual event, which needs no answer. */
export function eventToAnswer(
  agent: AgentName,
  input: unknown,
  given?: string,
): HookEvent | undefined {
  const fields = fieldsOf(input);
  const root = projectRoot(given || process.env.CLAUDE_PROJECT_DIR || textIn(fields, "cwd"));
  const name = textIn(fields, "hook_event_name");
  // An event that cannot be read is treated as a tool use.
  const moment = name === "" ? "before tool" : AGENTS[agent].events[name]?.moment;
  const halts = findHalts(locate({ root }));
  const isAsPerson =
    moment === "before tool" && actsAsPerson(textIn(fields, "tool_name"), fields.tool_input);
  const needsAnswer = moment === "tool failed" || halts.length > 0 || isAsPerson;
  return needsAnswer ? { fields, root, moment, halts, isAsPerson } : undefined;
}

export function textIn(fields: Fields, key: string): string {
  return typeof fields[key] === "string" ? fields[key] : "";
}
