import { parse } from "node:path";
import { fieldsOf, isRecord } from "@mcp-sluice/internal/json";
import { pathFrom } from "../../reader/selection/area.js";
import { createEntry, type Entry, type FileIndex } from "../../reader/files/file-index.js";
import type { Span } from "../../reader/files/lines.js";
import { type Fields, partsOf, stringOf } from "../../reader/files/records.js";
import { countOf, NO_TOKENS, weigh } from "../../reader/files/tokens.js";
import { cleanText } from "../../text/clean.js";
import type { AddRecord } from "../agent.js";
import { hasText, resultText, shellInputIn, typedIn } from "./messages.js";

const ENDED = new Set<unknown>(["success", "error", "cancelled"]);
const EXIT_LINE = /^Exit Code: (-?\d+)\s*$/gm;
const SIGNAL_LINE = /^Signal: (?!\(none\))\w+\n(?:Background PIDs: .*\n)?Process Group PGID: /m;
const CANCELLED = /^(?:<untrusted_context>\n)?Command was (?:automatically )?cancelled /;

export function createIndexer(index: FileIndex, cwd: string | undefined): AddRecord {
  const { name, ext } = parse(index.path);
  index.ownId = name;
  if (cwd !== undefined) index.cwds.add(cwd);
  // A message is written again as its calls are added and end. The last writing replaces the others.
  const written = new Map<string, { position: number; calls: string[] }>();

  function addMessage(id: string, message: Fields, span: Span): void {
    const role = message.type === "user" ? "user" : "assistant";
    const entry = createEntry(index, span, role, message.timestamp);
    entry.uuid = id;
    if (role === "user" && !describeInput(message, entry)) return;

    const { position = index.entries.length, calls: earlier = [] } = written.get(id) ?? {};
    for (const call of earlier) {
      index.uses.delete(call);
      index.results.delete(call);
    }
    const calls = partsOf(message.toolCalls).map((call) => addCall(call, entry, cwd));
    written.set(id, { position, calls });
    index.entries[position] = entry;
    if (role === "assistant" && hasText(message)) entry.wrote = "reply";
    if (isRecord(message.tokens)) addUsage(id, message, entry);
    index.hasWork ||= Boolean(entry.prompt ?? entry.wrote ?? calls[0]);
  }

  return (record, span) => {
    // The messages that `$set` lists only restate the conversation.
    const { sessionId, kind, summary, lastUpdated, timestamp } = fieldsOf(record.$set ?? record);
    if (record.$set === undefined) index.ownId = stringOf(sessionId) ?? index.ownId;
    index.subagent ||= kind === "subagent";
    index.title = stringOf(summary) ?? index.title;
    // Of a session's files, the one that goes on longest is believed, and then the newer format.
    const updated = (Date.parse(String(lastUpdated ?? timestamp)) || 0) + Number(ext === ".jsonl");
    index.precedence = Math.min(index.precedence, -updated);

    const isMessage = record.type === "user" || record.type === "gemini";
    if (isMessage && typeof record.id === "string") addMessage(record.id, record, span);
  };
}

/** Whether the person did anything here. Most user messages hold results or context. */
function describeInput(message: Fields, entry: Entry): boolean {
  const typed = typedIn(message);
  if (typed !== "") entry.prompt = cleanText(typed);
  else if (shellInputIn(message)) entry.gesture = "shell";
  return typed !== "" || entry.gesture !== undefined;
}

function addCall(call: Fields, entry: Entry, cwd: string | undefined): string {
  const { uses, results } = entry.file;
  const [id, name, args] = [String(call.id), stringOf(call.name) ?? "unknown", fieldsOf(call.args)];
  const path = stringOf(args.file_path ?? args.absolute_path ?? args.dir_path ?? args.path);
  const rawFile = path && pathFrom(cwd, path);
  const server = /\(([^()]+) MCP Server\)$/.exec(stringOf(call.displayName) ?? "")?.[1];
  uses.set(id, { id, name, rawFile, rawCommand: stringOf(args.command), server, entry });
  if (!ENDED.has(call.status)) return id;

  const text = resultText(call);
  results.set(id, {
    id,
    isError: call.status !== "success" || (name === "run_shell_command" && hasFailed(text)),
    rejected: call.status === "cancelled",
    size: text.length,
    tokens: weigh(text),
    entry: { ...createEntry(entry.file, entry, "user", call.timestamp), uuid: entry.uuid },
  });
  return id;
}

/** A command that failed still has the status "success". How it ended follows its own output. */
function hasFailed(text: string): boolean {
  const code = [...text.matchAll(EXIT_LINE)].at(-1)?.[1];
  return Number(code ?? 0) !== 0 || SIGNAL_LINE.test(text) || CANCELLED.test(text);
}

/** Gemini's input includes what came from the cache, and its output leaves out the thoughts. */
function addUsage(id: string, message: Fields, entry: Entry): void {
  const { input, tool, cached, output, thoughts } = fieldsOf(message.tokens);
  entry.file.usage.set(id, {
    ...NO_TOKENS,
    input: countOf(input) + countOf(tool) - countOf(cached),
    cacheRead: countOf(cached),
    output: countOf(output) + countOf(thoughts),
    reasoning: countOf(thoughts),
    model: stringOf(message.model),
    entry,
  });
}
