import { fieldsOf, isRecord } from "@mcp-sluice/internal/json";
import {
  createEntry,
  type Entry,
  type FileIndex,
  keepResult,
} from "../../reader/files/file-index.js";
import type { Span } from "../../reader/files/lines.js";
import { type Fields, partsOf, stringOf } from "../../reader/files/records.js";
import { combine, countOf, weigh } from "../../reader/files/tokens.js";
import type { AddRecord } from "../agent.js";
import { isCall, isResult, resultText } from "./blocks.js";
import { gestureIn, typedText } from "./prompts.js";
import { attachSpill } from "./spills.js";

const REJECTION = "The user doesn't want to";

interface State {
  index: FileIndex;
  /** Prompts known only from the queue, by text, until an attachment repeats them. */
  absorbed: Map<string, Entry>;
  /** For subagents with no id: the first record of each record's chain, and of the latest. */
  chains: { byUuid: Map<unknown, string>; latest: string };
  /** The person named the session, which no generated title overrides. */
  isNamed: boolean;
}

const HANDLERS = new Map<unknown, (state: State, record: Fields, span: Span) => void>([
  ["assistant", addAssistant],
  ["user", addUser],
  ["attachment", addQueuedPrompt],
  ["queue-operation", addAbsorbedPrompt],
  ["summary", addSummary],
  ["ai-title", addTitle],
  ["custom-title", addTitle],
]);

export function createIndexer(index: FileIndex): AddRecord {
  const chains = { byUuid: new Map(), latest: "" };
  const state: State = { index, absorbed: new Map(), chains, isNamed: false };
  return (record, span) => {
    if (typeof record.cwd === "string") index.cwds.add(record.cwd);
    HANDLERS.get(record.type)?.(state, record, span);
  };
}

function addAssistant(state: State, record: Fields, span: Span): void {
  const { index } = state;
  const entry = addEntry(state, record, span);
  const { id, model, usage, content } = fieldsOf(record.message);
  for (const part of partsOf(content)) {
    if (isCall(part)) addUse(part, entry);
    else if (isResult(part)) addResult(record, part, entry);
    else if (!entry.synthetic && stringOf(part.text)?.trim()) entry.wrote = "reply";
  }
  if (!isRecord(usage) || model === "<synthetic>") return;
  const key =
    responseKey(stringOf(id), record, usage) ?? entry.uuid ?? `${index.path}:${span.offset}`;
  addUsage(key, usage, model, entry);
  // The counts of a response leave out the advisors that it consulted.
  const advisors = partsOf(usage.iterations).filter(({ type }) => type === "advisor_message");
  for (const [position, advisor] of advisors.entries()) {
    addUsage(`${key} ${position}`, advisor, advisor.model ?? record.advisorModel, entry);
  }
}

/**
 * Anthropic's ids are unique, but a gateway may give many responses one id. Those differ in their
 * request, and in how much they were sent, which every line of a response repeats.
 */
function responseKey(
  id: string | undefined,
  { requestId }: Fields,
  usage: Fields,
): string | undefined {
  if (id === undefined || /^msg_(?:[a-z]+_)?01[A-Za-z\d]{22}$/.test(id)) return id;
  const sent = [
    usage.input_tokens,
    usage.cache_read_input_tokens,
    usage.cache_creation_input_tokens,
  ];
  return `${id} ${stringOf(requestId) ?? sent.map(countOf).join()}`;
}

function addUse({ id, name, input, server_name }: Fields, entry: Entry): void {
  if (typeof id !== "string" || entry.file.uses.has(id)) return;
  const args = fieldsOf(input);
  entry.file.uses.set(id, {
    id,
    name: stringOf(name) ?? "unknown",
    rawFile: stringOf(args.file_path ?? args.notebook_path ?? args.path),
    rawCommand: stringOf(args.command),
    server: stringOf(server_name),
    entry,
  });
}

/** Each line of a response repeats its usage so far, so the largest counts are the whole. */
function addUsage(key: string, usage: Fields, model: unknown, entry: Entry): void {
  const counts = {
    input: countOf(usage.input_tokens),
    cacheRead: countOf(usage.cache_read_input_tokens),
    cacheWrite: countOf(usage.cache_creation_input_tokens),
    output: countOf(usage.output_tokens),
    cacheWriteHour: countOf(fieldsOf(usage.cache_creation).ephemeral_1h_input_tokens),
    reasoning: 0,
    model: stringOf(model),
    entry,
  };
  const known = entry.file.usage.get(key);
  if (known) Object.assign(known, combine(known, counts, Math.max));
  else entry.file.usage.set(key, counts);
}

function addUser(state: State, record: Fields, span: Span): void {
  const { content } = fieldsOf(record.message);
  const entry = addEntry(state, record, span, typedText(record, content));
  if (entry.prompt === undefined) entry.gesture = gestureIn(content);
  for (const part of partsOf(content)) if (isResult(part)) addResult(record, part, entry);
}

function addResult(record: Fields, part: Fields, entry: Entry): void {
  const id = stringOf(part.tool_use_id);
  if (id === undefined) return;
  const text = resultText(part);
  const isError =
    part.is_error === true || (stringOf(fieldsOf(part.content).type)?.endsWith("_error") ?? false);
  const rejected = isError && text.startsWith(REJECTION);
  const result = { id, isError, rejected, size: text.length, tokens: weigh(text), entry };
  attachSpill(result, record, text);
  keepResult(entry.file.results, id, result);
}

function addQueuedPrompt(state: State, record: Fields, span: Span): void {
  const { index, absorbed } = state;
  const { attachment } = record;
  if (!isRecord(attachment) || attachment.type !== "queued_command") return;
  const prompt = typedText(record, attachment.prompt);
  if (prompt === undefined) return;
  const repeated = absorbed.get(prompt);
  if (repeated) index.entries.splice(index.entries.lastIndexOf(repeated), 1);
  absorbed.delete(prompt);
  addEntry(state, record, span, prompt);
}

function addAbsorbedPrompt(state: State, record: Fields, span: Span): void {
  if (record.operation !== "remove" || record.reason !== "absorbed_mid_turn") return;
  const prompt = typedText(record, record.content);
  if (prompt !== undefined) state.absorbed.set(prompt, addEntry(state, record, span, prompt));
}

function addSummary({ index }: State, { summary, leafUuid }: Fields): void {
  if (typeof summary !== "string") return;
  if (typeof leafUuid === "string") index.summaries.set(leafUuid, summary);
  else index.title ??= summary;
}

function addTitle(state: State, { customTitle, aiTitle }: Fields): void {
  const title = stringOf(state.isNamed ? customTitle : (customTitle ?? aiTitle));
  if (title) state.index.title = title;
  state.isNamed ||= Boolean(customTitle);
}

function addEntry({ index, chains }: State, record: Fields, span: Span, prompt?: string): Entry {
  const role = record.type === "assistant" ? "assistant" : "user";
  const entry = createEntry(index, span, role, record.timestamp);
  entry.uuid = stringOf(record.uuid);
  entry.prompt = prompt;
  entry.synthetic =
    record.isApiErrorMessage === true || fieldsOf(record.message).model === "<synthetic>";
  if (record.isSidechain === true) entry.sidechain = sidechainOf(chains, record);
  else index.branch = stringOf(record.gitBranch) || index.branch;
  index.namedSession ??= stringOf(record.sessionId);
  index.hasWork = true;
  index.entries.push(entry);
  return entry;
}

function sidechainOf(chains: State["chains"], { agentId, uuid, parentUuid }: Fields): string {
  if (typeof agentId === "string") return agentId;
  const chain = parentUuid === null ? stringOf(uuid) : chains.byUuid.get(parentUuid);
  chains.latest = chain ?? chains.latest;
  chains.byUuid.set(uuid, chains.latest);
  return chains.latest;
}
