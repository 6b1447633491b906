// What is remembered of one transcript: facts and byte offsets, but not the text of calls.
import { fieldsOf, isRecord } from "@mcp-sluice/internal/json";
import type { Encoding, Span } from "./lines.js";
import { type Gesture, gestureIn, typedText } from "./prompts.js";
import { blocksOf, type Fields, messageOf, stringOf } from "./records.js";

const REJECTION = "The user doesn't want to";

/** A user or assistant record, or a prompt that was typed in mid-turn. */
export interface Entry extends Span {
  file: FileIndex;
  role: "user" | "assistant";
  uuid: string | undefined;
  timestamp: string | undefined;
  /** Milliseconds. An entry with no timestamp sorts with the one before it. */
  time: number;
  /** Names the subagent, in a file that may hold several. Undefined outside one. */
  sidechain: string | undefined;
  /** Written by the client in the model's place, as after an API error. */
  synthetic: boolean;
  prompt: string | undefined;
  /** What else the person did here: stopped the agent, or gave a slash or shell command. */
  gesture: Gesture | undefined;
}

export interface ToolUse {
  id: string;
  name: string;
  /** These two are not masked yet: read them through `subjectOf`. */
  rawFile: string | undefined;
  rawCommand: string | undefined;
  entry: Entry;
}

export interface ToolResult {
  id: string;
  isError: boolean;
  /** The person refused the call. */
  rejected: boolean;
  /** About the length of its text. */
  size: number;
  entry: Entry;
}

export interface FileIndex {
  path: string;
  encoding: Encoding;
  entries: Entry[];
  uses: Map<string, ToolUse>;
  results: Map<string, ToolResult>;
  /** By message id. */
  outputTokens: Map<string, number>;
  /** In the order of their first use. */
  cwds: Set<string>;
  /** The first session that a record names: for a subagent or a copy, the one it came from. */
  namedSession?: string;
  /** Prompts known only from the queue, by text, until an attachment repeats them. */
  absorbed: Map<string, Entry>;
  /** For subagents with no id: the first record of each record's chain, and of the latest. */
  chains: { byUuid: Map<unknown, string>; latest: string };
  skippedLines: number;
  salvagedRecords: number;
  /** Set when a line is no longer where it was, so that the file is read afresh. */
  outdated: boolean;
}

export function createIndex(path: string): FileIndex {
  return {
    path,
    encoding: "utf-8",
    entries: [],
    uses: new Map(),
    results: new Map(),
    outputTokens: new Map(),
    cwds: new Set(),
    absorbed: new Map(),
    chains: { byUuid: new Map(), latest: "" },
    skippedLines: 0,
    salvagedRecords: 0,
    outdated: false,
  };
}

export function addRecord(index: FileIndex, record: Fields, span: Span): void {
  if (typeof record.cwd === "string" && !index.cwds.has(record.cwd)) {
    index.cwds.add(record.cwd);
  }
  if (record.type === "assistant") addAssistant(index, record, span);
  else if (record.type === "user") addUser(index, record, span);
  else if (record.type === "attachment") addQueuedPrompt(index, record, span);
  else if (record.type === "queue-operation") addAbsorbedPrompt(index, record, span);
}

/** Keeps one result for a call. If copies disagree, the call did fail. */
export function keepResult(results: Map<string, ToolResult>, result: ToolResult): void {
  const known = results.get(result.id);
  if (!known || (result.isError && !known.isError)) results.set(result.id, result);
}

/** Each line of a response repeats its usage so far, so the largest count is the whole. */
export function keepUsage(usage: Map<string, number>, messageId: string, tokens: number): void {
  usage.set(messageId, Math.max(tokens, usage.get(messageId) ?? 0));
}

function addAssistant(index: FileIndex, record: Fields, span: Span): void {
  const entry = addEntry(index, record, span);
  const { id: messageId, model, usage, content } = messageOf(record);
  for (const { type, id, name, input } of blocksOf(content)) {
    if (type !== "tool_use" || typeof id !== "string" || index.uses.has(id)) continue;
    const args = fieldsOf(input);
    index.uses.set(id, {
      id,
      name: stringOf(name) ?? "unknown",
      rawFile: stringOf(args.file_path ?? args.notebook_path ?? args.path),
      rawCommand: stringOf(args.command),
      entry,
    });
  }
  const tokens = isRecord(usage) ? usage.output_tokens : undefined;
  if (typeof tokens !== "number" || model === "<synthetic>") return;
  const key = stringOf(messageId) ?? entry.uuid ?? `${index.path}:${span.offset}`;
  keepUsage(index.outputTokens, key, tokens);
}

function addUser(index: FileIndex, record: Fields, span: Span): void {
  const { content } = messageOf(record);
  const entry = addEntry(index, record, span, typedText(record, content));
  if (entry.prompt === undefined) entry.gesture = gestureIn(content);
  for (const block of blocksOf(content)) {
    const id = stringOf(block.tool_use_id);
    if (block.type !== "tool_result" || id === undefined) continue;
    const parts = blocksOf(block.content);
    const size = parts.reduce((sum, part) => sum + (stringOf(part.text)?.length ?? 0), 0);
    const isError = block.is_error === true;
    const rejected = isError && (stringOf(parts[0]?.text)?.startsWith(REJECTION) ?? false);
    keepResult(index.results, { id, isError, rejected, size, entry });
  }
}

function addQueuedPrompt(index: FileIndex, record: Fields, span: Span): void {
  const { attachment } = record;
  if (!isRecord(attachment) || attachment.type !== "queued_command") return;
  const prompt = typedText(record, attachment.prompt);
  if (prompt === undefined) return;
  const repeated = index.absorbed.get(prompt);
  if (repeated) index.entries.splice(index.entries.lastIndexOf(repeated), 1);
  index.absorbed.delete(prompt);
  addEntry(index, record, span, prompt);
}

function addAbsorbedPrompt(index: FileIndex, record: Fields, span: Span): void {
  if (record.operation !== "remove" || record.reason !== "absorbed_mid_turn") return;
  const prompt = typedText(record, record.content);
  if (prompt !== undefined) index.absorbed.set(prompt, addEntry(index, record, span, prompt));
}

function addEntry(index: FileIndex, record: Fields, span: Span, prompt?: string): Entry {
  const timestamp = stringOf(record.timestamp);
  const time = Date.parse(timestamp ?? "");
  const isDated = !Number.isNaN(time);
  const entry: Entry = {
    file: index,
    offset: span.offset,
    length: span.length,
    role: record.type === "assistant" ? "assistant" : "user",
    uuid: stringOf(record.uuid),
    timestamp: isDated ? timestamp : undefined,
    time: isDated ? time : (index.entries.at(-1)?.time ?? 0),
    sidechain: record.isSidechain === true ? sidechainOf(index, record) : undefined,
    synthetic: record.isApiErrorMessage === true || messageOf(record).model === "<synthetic>",
    prompt,
    gesture: undefined,
  };
  index.namedSession ??= stringOf(record.sessionId);
  index.entries.push(entry);
  return entry;
}

function sidechainOf({ chains }: FileIndex, { agentId, uuid, parentUuid }: Fields): string {
  if (typeof agentId === "string") return agentId;
  const chain = parentUuid === null ? stringOf(uuid) : chains.byUuid.get(parentUuid);
  chains.latest = chain ?? chains.latest;
  chains.byUuid.set(uuid, chains.latest);
  return chains.latest;
}
