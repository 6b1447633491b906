import { basename } from "node:path";
import { fieldsOf, isRecord } from "@mcp-sluice/internal/json";
import { createEntry, type Entry, type FileIndex } from "../../reader/files/file-index.js";
import type { Span } from "../../reader/files/lines.js";
import { type Fields, stringOf } from "../../reader/files/records.js";
import { combine, countOf, NO_TOKENS, type Tokens, totalOf } from "../../reader/files/tokens.js";
import { cleanText } from "../../text/clean.js";
import type { AddRecord } from "../agent.js";
import { addResult, addUse, endScript, type Script } from "./calls.js";
import {
  callIn,
  failedCallIn,
  gestureIn,
  isOutput,
  outcomeOf,
  payloadOf,
  promptIn,
  scriptedCallIn,
  textsOf,
  typedIn,
} from "./items.js";

interface State {
  index: FileIndex;
  hasHeader: boolean;
  /** Whether events say what was typed. A user's message may then be anything that Codex added. */
  hasPromptEvents?: boolean;
  exchange?: string | undefined;
  model?: string | undefined;
  cwd?: string | undefined;
  /** The running totals at the last count. */
  totals?: Tokens;
  script?: Script | undefined;
  /** The calls that an event has reported as failed, which it does before their output. */
  failed: Set<string>;
}

interface Place {
  span: Span;
  timestamp: unknown;
}

// Events repeat the replies and calls, so only those that say something new are here.
const HANDLERS = new Map<unknown, (state: State, payload: Fields, place: Place) => void>([
  ["session_meta", addHeader],
  ["turn_context", addContext],
  ["task_started", addContext],
  ["message", addMessage],
  ["user_message", addPrompt],
  ["item_completed", addCompletedItem],
  ["mcp_tool_call_end", addEnd],
  ["patch_apply_end", addEnd],
  ["token_count", addCount],
]);

export function createIndexer(index: FileIndex): AddRecord {
  const state: State = { index, hasHeader: false, failed: new Set() };
  index.ownId = basename(index.path).replace(/^rollout-(?:[\d-]{10}T[\d-]{9})?|\.jsonl.*$/g, "");
  return (record, span) => {
    const payload = payloadOf(record);
    // The header of the oldest files has no type.
    const type = payload.type ?? record.type ?? ("id" in record ? "session_meta" : undefined);
    const handler = HANDLERS.get(type) ?? (record.type === "event_msg" ? undefined : addCallPart);
    handler?.(state, payload, { span, timestamp: record.timestamp });
  };
}

function addHeader(state: State, header: Fields, { timestamp }: Place): void {
  // A fork goes on with its parent's header.
  if (state.hasHeader) return;
  state.hasHeader = true;
  const { index } = state;
  const { subagent } = fieldsOf(header.source);
  const spawn = fieldsOf(fieldsOf(subagent).thread_spawn);
  index.ownId = stringOf(header.id) ?? index.ownId;
  index.subagent = subagent !== undefined || header.thread_source === "subagent";
  if (index.subagent) {
    index.namedSession = stringOf(
      spawn.parent_thread_id ?? header.parent_thread_id ?? header.session_id,
    );
  }
  index.forkedFrom = stringOf(header.forked_from_id);
  index.branch = stringOf(fieldsOf(header.git).branch);
  index.startTime = Date.parse(String(header.timestamp ?? timestamp)) || 0;
  index.precedence = index.startTime;
  setCwd(state, header.cwd);
}

function addContext(state: State, { turn_id, model, cwd }: Fields): void {
  const exchange = stringOf(turn_id) ?? state.exchange;
  if (exchange !== state.exchange) state.script = undefined;
  state.exchange = exchange;
  state.model = stringOf(model) ?? state.model;
  state.cwd = stringOf(cwd) ?? state.cwd;
}

function setCwd(state: State, cwd: unknown): void {
  if (typeof cwd !== "string" || state.index.cwds.size > 0) return;
  state.cwd = cwd;
  state.index.cwds.add(cwd);
}

function addMessage(state: State, message: Fields, place: Place): void {
  const texts = textsOf(message);
  if (message.role === "assistant" && texts.length > 0) {
    addWork(state, "assistant", place).wrote = "reply";
  }
  if (message.role !== "user") return;
  const environment = texts.find((text) => text.startsWith("<environment_context>"));
  setCwd(state, /<cwd>(.*?)<\/cwd>/.exec(environment ?? "")?.[1]);
  const [typed, gesture] = [typedIn(texts), gestureIn(texts)];
  if (typed !== "" && !state.hasPromptEvents) {
    addWork(state, "user", place).prompt = cleanText(typed);
  } else if (gesture) {
    addTurn(state, "user", place).gesture = gesture;
  }
}

function addPrompt(state: State, event: Fields, place: Place): void {
  const typed = promptIn(event);
  if (typed === undefined) return;
  const { entries } = state.index;
  // The messages just before the first such event were taken for prompts, and it replaces them.
  while (!state.hasPromptEvents && entries.at(-1)?.prompt !== undefined) entries.pop();
  state.hasPromptEvents = true;
  // The oldest of these events were also written for the context that Codex added.
  if (typedIn([typed]) !== "") addWork(state, "user", place).prompt = cleanText(typed);
}

function addCallPart(state: State, item: Fields, place: Place): void {
  const call = callIn(item);
  if (call && !state.index.uses.has(call.id ?? "")) {
    const id = call.id ?? `call-${state.index.entries.length}`;
    const use = addUse({ ...call, id }, addWork(state, "assistant", place), state.cwd);
    if (item.type === "custom_tool_call" && call.name === "exec") state.script = { use, made: [] };
    // The API ran this one itself, so no output will follow.
    if (item.call_id === undefined && (item.status === "completed" || item.status === "failed")) {
      addResult(id, { text: "", isError: item.status === "failed" }, use.entry);
    }
  }
  if (!isOutput(item)) return;
  const id = String(item.call_id);
  const outcome = outcomeOf(item, state.index.uses.get(id)?.name);
  if (state.failed.delete(id)) outcome.isError = true;
  const result = addResult(id, outcome, addTurn(state, "user", place));
  if (state.script?.use.id !== result.id) return;
  endScript(state.script, result);
  // A script that has only yielded goes on making calls.
  if (!outcome.text.startsWith("Script running")) state.script = undefined;
}

function addEnd(state: State, event: Fields): void {
  const id = failedCallIn(event);
  if (id !== undefined) state.failed.add(id);
}

function addCompletedItem(state: State, event: Fields, place: Place): void {
  const { index, script } = state;
  const item = fieldsOf(event.item);
  if (item.type === "Plan") addTurn(state, "assistant", place).wrote = "plan";
  addPrompt(state, event, place);
  addEnd(state, event);
  // Outside a script, an item repeats a call that the model made itself.
  const call = script && scriptedCallIn(item);
  if (!script || !call || index.uses.has(call.id)) return;
  const timestamp = new Date(countOf(event.started_at_ms) || NaN).toJSON() ?? place.timestamp;
  addUse(call, addWork(state, "assistant", { ...place, timestamp }), state.cwd);
  script.made.push(addResult(call.id, call, entryAt(state, "user", place)));
  index.uses.delete(script.use.id);
}

/** Counts are running totals, and may be repeated. What a response used is their growth. */
function addCount(state: State, { info }: Fields, place: Place): void {
  const { index } = state;
  const { total_token_usage: total, last_token_usage: last } = fieldsOf(info);
  if (!isRecord(total)) return;
  const now = tokensIn(total);
  // A fork's totals go on from its parent's, even if it did not copy the parent's counts.
  const inherited = index.forkedFrom && isRecord(last) ? growth(tokensIn(last), now) : NO_TOKENS;
  const before = state.totals ?? inherited;
  const used = growth(totalOf(now) < totalOf(before) ? NO_TOKENS : before, now);
  state.totals = now;
  if (totalOf(used) === 0) return;
  const entry = entryAt(state, "assistant", place);
  index.usage.set(String(index.usage.size), { ...used, model: state.model, entry });
}

function growth(before: Tokens, after: Tokens): Tokens {
  return combine(before, after, (earlier, later) => Math.max(0, later - earlier));
}

function tokensIn(usage: Fields): Tokens {
  const cacheRead = countOf(usage.cached_input_tokens);
  const cacheWrite = countOf(usage.cache_write_input_tokens);
  return {
    ...NO_TOKENS,
    input: countOf(usage.input_tokens) - cacheRead - cacheWrite,
    cacheRead,
    cacheWrite,
    output: countOf(usage.output_tokens),
    reasoning: countOf(usage.reasoning_output_tokens),
  };
}

function entryAt(state: State, role: Entry["role"], { span, timestamp }: Place): Entry {
  const entry = createEntry(state.index, span, role, timestamp);
  entry.exchange = state.exchange;
  return entry;
}

/** Most items have no id, so a turn is known by the end of its session's id and its place. */
function addTurn(state: State, role: Entry["role"], place: Place): Entry {
  const { entries, ownId = "" } = state.index;
  const entry = entryAt(state, role, place);
  entry.uuid = `${ownId.slice(-8)}-${entries.length + 1}`;
  entries.push(entry);
  return entry;
}

function addWork(state: State, role: Entry["role"], place: Place): Entry {
  state.index.hasWork = true;
  return addTurn(state, role, place);
}
