import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { type Fields, fieldsOf } from "@mcp-sluice/internal/json";
import { resolveCommand } from "../advice.js";
import type { FailureOptions, Incident } from "../handler-types.js";
import { noticeText } from "../notice.js";
import { describeHalt, type Halt, sideFile } from "../state/halts.js";
import { logViolation } from "../state/violations.js";
import { AGENTS, type AgentName } from "./agents.js";
import { forbiddenUse } from "./forbidden.js";
import { eventToAnswer, textIn } from "./hook-event.js";

const ONLY_A_PERSON =
  "Only a person may run this command. Ask the user to, or give your own verdict with submit_review.";

// An agent sends its own notices, such as the end of a background task, as prompts in a tag.
const NOTICE = /^\s*<[a-z]+[-_][\w-]+[\s>]/;
// An editor puts these in front of what its user types.
const EDITORS_NOTES = /<(ide_\w+|system-reminder)>[\s\S]*?<\/\1>/g;

type HookSettings = Pick<FailureOptions, "root" | "stateDir">;

/**
 * Answers one hook event of an agent. A halt stops each session until its person has prompted
 * again; after that the agent may repair the tool, but not commit or lift the halt. Halt or
 * not, it may not review in a person's name. It returns what the hook is to print, and an empty
 * object leaves the decision to the agent's own permissions.
 */
export async function agentHook(
  name: AgentName,
  input: unknown,
  options: HookSettings = {},
): Promise<Fields> {
  const found = eventToAnswer(name, input, options.root);
  if (!found) return {};
  const { fields, root, moment, halts, isAsPerson } = found;
  const agent = AGENTS[name];
  const text = (key: string): string => textIn(fields, key);
  const event = text("hook_event_name");
  const tool = toolNameIn(fields);
  const withContext = (additionalContext: string | undefined): Fields =>
    additionalContext ? { hookSpecificOutput: { hookEventName: event, additionalContext } } : {};

  if (moment === "tool failed") {
    if (fields.is_interrupt === true) return {};
    const { reportWatched } = await import("./watched.js");
    const failed = { tool, input: fields.tool_input, error: text("error") };
    return withContext(await reportWatched(failed, { ...options, root }));
  }

  if (halts.length === 0) return agent.denial(ONLY_A_PERSON);
  const isToolUse = moment === "before tool";
  const incidents = await Promise.all(halts.map((halt) => describeHalt(halt, root)));
  const summary = summarize(incidents);
  const session = createHash("sha256").update(text("session_id")).digest("hex").slice(0, 16);
  const promptMark = (halt: Halt): string => sideFile(halt, `prompted-${session}`);

  if (moment === "prompt") {
    // The prompt of a subagent, which alone has an `agent_id`, was written by another agent.
    if (text("agent_id") || !isTyped(text("source"), text("prompt"))) return withContext(summary);
    await Promise.allSettled(halts.map((halt) => writeFile(promptMark(halt), "1\n")));
    return withContext(
      `${summary}\nYou may read and edit to repair the tool. Do not commit or run that command.`,
    );
  }
  const prompted = halts.every((halt) => existsSync(promptMark(halt)));
  const stop = prompted || !agent.canStop ? {} : { continue: false, stopReason: summary };
  if (!isToolUse) return moment === "after tools" ? stop : {};

  const isRetry = incidents.some((incident) => incident.tool === tool);
  const alwaysDenied = isAsPerson ? ONLY_A_PERSON : undefined;
  const forbidden = isRetry
    ? "It is the tool that failed."
    : (alwaysDenied ?? forbiddenUse(tool, fields.tool_input));
  if (prompted && !forbidden) return {};
  await logViolation(halts, `${agent.label} hook`, describeUse(tool, fields.tool_input));
  return {
    ...stop,
    ...agent.denial(`WORKFLOW_HALTED. ${forbidden ?? "Wait for the user."}\n${summary}`),
  };
}

/** Not every client says where a prompt came from, and `sdk` may be a person or a notice. */
function isTyped(source: string, prompt: string): boolean {
  if (source !== "" && source !== "sdk") return source === "user";
  const rest = prompt.replace(EDITORS_NOTES, "");
  return !NOTICE.test(rest) && (rest === prompt || rest.trim() !== "");
}

/** An MCP tool is named as Claude Code names it, since Gemini CLI's own form is ambiguous. */
function toolNameIn({ tool_name, mcp_context }: Fields): string {
  const { server_name: server, tool_name: tool } = fieldsOf(mcp_context);
  if (typeof server === "string" && typeof tool === "string") return `mcp__${server}__${tool}`;
  return typeof tool_name === "string" ? tool_name : "";
}

function summarize(incidents: Incident[]): string {
  const [first] = incidents;
  const others =
    incidents.length > 1 ? [`${incidents.length - 1} more incidents halt it too.`] : [];
  return [
    first && noticeText(first, others),
    `After a repair, a person runs: ${resolveCommand(incidents)}`,
  ].join("\n");
}

function describeUse(tool: string, input: unknown): string {
  const { command, file_path } = fieldsOf(input);
  const detail = command ?? file_path;
  return typeof detail === "string" ? `${tool}: ${detail}` : tool;
}
