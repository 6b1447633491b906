// What is remembered of one transcript: facts and byte offsets, but not the text of calls or replies.
import type { BlockReader } from "../../agents/blocks.js";
import type { Encoding, Span } from "./lines.js";
import type { Tokens } from "./tokens.js";

/** What the person did other than typing a prompt. */
export type Gesture = "interrupt" | "command" | "shell";

export type FileAction = "Read" | "Edit" | "Write";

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
  gesture: Gesture | undefined;
  /** What the model wrote here. The text stays on disk. */
  wrote: "reply" | "plan" | undefined;
  /** For an agent whose forks copy a whole exchange under new times: the id that the copy keeps. */
  exchange: string | undefined;
}

export interface ToolUse {
  id: string;
  name: string;
  /** These two are not masked yet: read them through `subjectOf`. */
  rawFile: string | undefined;
  rawCommand: string | undefined;
  /** For a patch, which can change several files. Not masked yet. */
  patched?: { rawFile: string; action: FileAction }[];
  /** The MCP server, where the tool's name does not show it. */
  server?: string | undefined;
  entry: Entry;
}

export interface ToolResult {
  id: string;
  isError: boolean;
  /** The person refused the call. */
  rejected: boolean;
  /** About the length of its text. */
  size: number;
  /** About how many tokens its text put into the model's context. */
  tokens: number;
  /** A file that holds the whole text, of which the transcript has only the start. */
  spill?: { folder: string; path: string };
  entry: Entry;
}

/** What one response of a model used. */
export interface Usage extends Tokens {
  model: string | undefined;
  entry: Entry;
}

export interface FileIndex {
  path: string;
  agent: BlockReader;
  encoding: Encoding;
  entries: Entry[];
  uses: Map<string, ToolUse>;
  results: Map<string, ToolResult>;
  /** By the id of the response. */
  usage: Map<string, Usage>;
  /** In the order of their first use. */
  cwds: Set<string>;
  /** Whether it holds enough to count as a session. */
  hasWork: boolean;
  /** The first session that a record names: for a subagent or a copy, the one it came from. */
  namedSession?: string | undefined;
  /** The id in its header, for an agent whose other ids are unique only within a session. */
  ownId?: string | undefined;
  /** Its header says that it is a subagent's. */
  subagent: boolean;
  /** The session that it was forked from. */
  forkedFrom?: string | undefined;
  /** Of the files that hold the same record, the one with the lowest number is believed. */
  precedence: number;
  /** When it began, which stands in for the time of entries that have none. */
  startTime: number;
  /** These are not masked yet. */
  branch?: string | undefined;
  title?: string | undefined;
  /** Titles by the uuid of the last record that each describes, which may be in another file. */
  summaries: Map<string, string>;
  /** Results whose whole text was in a file that cannot be read. */
  lostSpills: number;
  skippedLines: number;
  salvagedRecords: number;
  /** Set when a line is no longer where it was, so that the file is read afresh. */
  outdated: boolean;
}

export function createIndex(path: string, agent: BlockReader): FileIndex {
  return {
    path,
    agent,
    encoding: "utf-8",
    entries: [],
    uses: new Map(),
    results: new Map(),
    usage: new Map(),
    cwds: new Set(),
    hasWork: false,
    subagent: false,
    precedence: 0,
    startTime: 0,
    summaries: new Map(),
    lostSpills: 0,
    skippedLines: 0,
    salvagedRecords: 0,
    outdated: false,
  };
}

/** An entry that says nothing yet, and is not among the file's turns until it is added to them. */
export function createEntry(
  index: FileIndex,
  span: Span,
  role: Entry["role"],
  timestamp: unknown,
): Entry {
  const stamp = typeof timestamp === "string" ? timestamp : "";
  const time = Date.parse(stamp);
  const isDated = !Number.isNaN(time);
  return {
    file: index,
    offset: span.offset,
    length: span.length,
    role,
    uuid: undefined,
    timestamp: isDated ? stamp : undefined,
    time: isDated ? time : (index.entries.at(-1)?.time ?? index.startTime),
    sidechain: undefined,
    synthetic: false,
    prompt: undefined,
    gesture: undefined,
    wrote: undefined,
    exchange: undefined,
  };
}

/** Keeps one result for a call. If copies disagree, the call did fail. */
export function keepResult(
  results: Map<string, ToolResult>,
  key: string,
  result: ToolResult,
): void {
  const known = results.get(key);
  if (!known || (result.isError && !known.isError)) results.set(key, result);
}
