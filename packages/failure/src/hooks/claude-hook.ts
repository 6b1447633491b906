import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { isRecord } from "@mcp-sluice/internal/json";
import { projectRoot } from "@mcp-sluice/internal/project";
import { resolveCommand } from "../advice.js";
import type { FailureOptions, Incident } from "../handler-types.js";
import { noticeText } from "../notice.js";
import { describeHalt, findHalts, type Halt, sideFile } from "../state/halts.js";
import { locate } from "../state/locations.js";
import { logViolation } from "../state/violations.js";
import { actsAsPerson, forbiddenUse } from "./forbidden.js";
import { reportWatched } from "./watched.js";

const ONLY_A_PERSON =
  "Only a person may run this command. Ask the user to, or give your own verdict with submit_review.";

/** What the hook prints. An empty object leaves the decision to Claude Code's own permissions. */
export interface ClaudeHookOutput {
  continue?: false;
  stopReason?: string;
  hookSpecificOutput?: Record<string, string>;
}

/**
 * Answers one Claude Code hook event. A halt stops each session until its person has prompted
 * again; after that the agent may repair the tool, but not commit or lift the halt. Halt or
 * not, it may not review in a person's name.
 */
export async function claudeHook(
  input: unknown,
  options: Pick<FailureOptions, "root" | "stateDir"> = {},
): Promise<ClaudeHookOutput> {
  const fields = isRecord(input) ? input : {};
  const text = (name: string): string => (typeof fields[name] === "string" ? fields[name] : "");
  const root = projectRoot(options.root || process.env.CLAUDE_PROJECT_DIR || text("cwd"));
  const event = text("hook_event_name");
  const tool = text("tool_name");
  const withContext = (additionalContext: string | undefined): ClaudeHookOutput =>
    additionalContext ? { hookSpecificOutput: { hookEventName: event, additionalContext } } : {};

  if (event === "PostToolUseFailure") {
    if (fields.is_interrupt === true) return {};
    const failed = { tool, input: fields.tool_input, error: text("error") };
    return withContext(await reportWatched(failed, { ...options, root }));
  }

  const halts = findHalts(locate({ root }));
  // An event that cannot be read is treated as a tool use.
  const isToolUse = event === "PreToolUse" || event === "";
  const asPerson = isToolUse && actsAsPerson(fields.tool_input) ? ONLY_A_PERSON : undefined;
  if (halts.length === 0) return asPerson ? denial(asPerson) : {};
  const incidents = await Promise.all(halts.map((halt) => describeHalt(halt, root)));
  const summary = summarize(incidents);
  const session = createHash("sha256").update(text("session_id")).digest("hex").slice(0, 16);
  const promptMark = (halt: Halt): string => sideFile(halt, `prompted-${session}`);

  if (event === "UserPromptSubmit") {
    await Promise.allSettled(halts.map((halt) => writeFile(promptMark(halt), "1\n")));
    return withContext(
      `${summary}\nYou may read and edit to repair the tool. Do not commit or run that command.`,
    );
  }
  const prompted = halts.every((halt) => existsSync(promptMark(halt)));
  const stop = prompted ? {} : { continue: false as const, stopReason: summary };
  if (event === "PostToolBatch") return stop;
  if (!isToolUse) return {};

  const isRetry = incidents.some((incident) => incident.tool === tool);
  const forbidden = isRetry
    ? "It is the tool that failed."
    : (asPerson ?? forbiddenUse(tool, fields.tool_input));
  if (prompted && !forbidden) return {};
  await logViolation(halts, "Claude Code hook", describeUse(tool, fields.tool_input));
  return {
    ...stop,
    ...denial(`WORKFLOW_HALTED. ${forbidden ?? "Wait for the user."}\n${summary}`),
  };
}

function denial(permissionDecisionReason: string): ClaudeHookOutput {
  return {
    hookSpecificOutput: {
      hookEventName: "PreToolUse",
      permissionDecision: "deny",
      permissionDecisionReason,
    },
  };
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
  const { command, file_path } = isRecord(input) ? input : {};
  const detail = command ?? file_path;
  return typeof detail === "string" ? `${tool}: ${detail}` : tool;
}
