// The messages, calls and results in Codex's records, in each form that its versions have written.
import { fieldsOf, isRecord, tryParse } from "@mcp-sluice/internal/json";
import type { Block } from "../blocks.js";
import type { Gesture } from "../../reader/files/file-index.js";
import { type Fields, partsOf, stringOf, textOfParts } from "../../reader/files/records.js";

const SHELL_INPUT = "<user_shell_command>";
const INTERRUPT = "<turn_aborted>";
// Only the oldest files need this list. The others record what was typed as an event.
const INJECTED = [
  SHELL_INPUT,
  INTERRUPT,
  "<environment_context>",
  "<user_instructions>",
  "# AGENTS.md instructions",
  "<skill>",
  "<subagent_notification>",
  "<image name=",
  "<image>",
  "</image>",
];
// An editor puts its open files and its selection before this heading.
const EDITOR_CONTEXT =
  /^# (?:Context from my IDE setup|Files mentioned by the user):.*?^## My request for Codex:/ms;
const EXIT_LINE = /^(?:Process exited with code|Exit code:) (-?\d+)$/m;
// Whatever these tools start is answered with a header, so an answer without one is a refusal.
const RUNNERS = new Set(["exec_command", "write_stdin", "shell", "shell_command", "apply_patch"]);
// No record says that another tool's call never ran. Only Codex's own words do.
const NOT_RUN =
  /^(?:unsupported call: |failed to parse function arguments: |[\w ]+ blocked by PreToolUse hook|[\w ]*rejected by user\b)/;
const FAILED = new Set<unknown>(["failed", "declined"]);

export interface CodexCall {
  id: string | undefined;
  name: string;
  input: unknown;
}

export interface Outcome {
  text: string;
  isError: boolean;
}

/** The oldest files have no envelope round their items. */
export function payloadOf(record: Fields): Fields {
  return isRecord(record.payload) ? record.payload : record;
}

export function textsOf(message: Fields): string[] {
  return partsOf(message.content).flatMap((part) => stringOf(part.text)?.trim() || []);
}

export function typedIn(texts: string[]): string {
  return texts.filter((text) => !INJECTED.some((start) => text.startsWith(start))).join("\n");
}

/** What the person typed, if this is the event that records a prompt. */
export function promptIn(event: Fields): string | undefined {
  const item = fieldsOf(event.item);
  const listed = item.type === "UserMessage" ? textsOf(item).join("\n") : undefined;
  const text = (event.type === "user_message" ? stringOf(event.message) : listed)?.trim();
  return text?.startsWith("# ") ? text.replace(EDITOR_CONTEXT, "").trim() : text;
}

export function gestureIn(texts: string[]): Gesture | undefined {
  if (texts.some((text) => text.startsWith(INTERRUPT))) return "interrupt";
  return texts.some((text) => text.startsWith(SHELL_INPUT)) ? "shell" : undefined;
}

/** A call that the model made itself. One that the API ran, such as a web search, may have no id. */
export function callIn(item: Fields): CodexCall | undefined {
  const type = stringOf(item.type);
  if (!type?.endsWith("_call")) return undefined;
  const namespace = stringOf(item.namespace)?.replace(/__$/, "");
  const own = stringOf(item.name) ?? type.slice(0, -"_call".length);
  const given = item.arguments ?? item.input ?? item.action ?? {};
  const parsed = typeof item.arguments === "string" ? tryParse(item.arguments) : given;
  return {
    id: stringOf(item.call_id ?? item.id),
    name: namespace?.startsWith("mcp__") ? `${namespace}__${own}` : own,
    input: isRecord(parsed) ? parsed : { input: given },
  };
}

export function isOutput({ type, call_id }: Fields): boolean {
  return typeof call_id === "string" && typeof type === "string" && type.endsWith("_output");
}

/** Only Codex's own header can give an exit code. What follows `Output:` is the command's. */
export function outcomeOf({ output }: Fields, tool = ""): Outcome {
  const text = textOfParts(isRecord(output) ? output.content : output);
  const wrapped = text.startsWith("{") ? fieldsOf(tryParse(text)) : {};
  const { exit_code } = fieldsOf(wrapped.metadata);
  if (typeof exit_code === "number") return exited(exit_code, stringOf(wrapped.output) ?? text);

  const divider = /^Output:$\n?/m.exec(text);
  const code = divider && EXIT_LINE.exec(text.slice(0, divider.index))?.[1];
  if (code) return exited(Number(code), text.slice(divider.index + divider[0].length));
  const isRefused = RUNNERS.has(tool) && !divider && !text.startsWith("Success.");
  return { text, isError: isRefused || NOT_RUN.test(text) || text.startsWith("Script failed") };
}

/** The id of the call that an event reports as failed. Its output need not show that. */
export function failedCallIn(event: Fields): string | undefined {
  const item = fieldsOf(event.item);
  if (FAILED.has(item.status)) return stringOf(item.id);
  const { Ok, Err } = fieldsOf(event.result);
  const isFailed = event.success === false || Err !== undefined || fieldsOf(Ok).isError === true;
  return isFailed ? stringOf(event.call_id) : undefined;
}

/** A call that a script made in code mode. One record holds both the call and its end. */
export function scriptedCallIn(item: Fields): (CodexCall & Outcome & { id: string }) | undefined {
  const id = String(item.id);
  const failed = FAILED.has(item.status);
  if (item.type === "McpToolCall") {
    const name = `mcp__${String(item.server)}__${String(item.tool)}`;
    const text =
      stringOf(fieldsOf(item.error).message) ?? textOfParts(fieldsOf(item.result).content);
    return { id, name, input: item.arguments, text, isError: failed };
  }
  if (item.type === "CommandExecution") {
    const code = typeof item.exit_code === "number" ? item.exit_code : 0;
    const { text, isError } = exited(code, stringOf(item.aggregated_output) ?? "");
    const input = { command: item.command };
    return { id, name: "exec_command", input, text, isError: isError || failed };
  }
  if (item.type !== "FileChange") return undefined;
  const text = [item.stdout, item.stderr].flatMap((part) => stringOf(part) || []).join("\n");
  return { id, name: "apply_patch", input: { changes: item.changes }, text, isError: failed };
}

export function blocksOfRecord(record: Fields): Block[] {
  const payload = payloadOf(record);
  const call = callIn(payload);
  if (call) {
    const { id, input } = call;
    return [
      { type: "call", id, input },
      { type: "result", id, text: "" },
    ];
  }
  if (isOutput(payload)) {
    return [{ type: "result", id: String(payload.call_id), text: outcomeOf(payload).text }];
  }
  const item = fieldsOf(payload.item);
  const scripted = scriptedCallIn(item);
  if (scripted) {
    const { id, input, text } = scripted;
    return [
      { type: "call", id, input },
      { type: "result", id, text },
    ];
  }
  const text = promptIn(payload) ?? stringOf(item.text) ?? textsOf(payload).join("\n");
  const typed = text.startsWith(SHELL_INPUT) && /<command>(.*?)<\/command>/s.exec(text)?.[1];
  return [{ type: "text", text: typed || text }];
}

/** A failure opens as Claude Code's do, so that both get the same signature. */
function exited(code: number, text: string): Outcome {
  return code === 0
    ? { text, isError: false }
    : { text: `Exit code ${code}\n${text}`, isError: true };
}
