// All that the reader needs to know of one coding agent. A new agent is a folder and a line in index.ts.
import type { Dirent, Stats } from "node:fs";
import type { Area } from "../reader/selection/area.js";
import type { FileIndex } from "../reader/files/file-index.js";
import type { Span } from "../reader/files/lines.js";
import type { Fields } from "../reader/files/records.js";
import type { BlockReader } from "./blocks.js";

export type AddRecord = (record: Fields, span: Span) => void;

export interface Agent extends BlockReader {
  /** Where it keeps its transcripts, for a note when there are none. */
  folders: string[];
  /** The transcripts that may belong to the area. */
  list(area: Area, walk: Walk): Promise<ListedFile[]>;
  /** Whether a listed file is the area's, for an agent whose listing cannot be sure. */
  owns?(area: Area, file: ListedFile, cwds: string[]): boolean;
  /** Gives the function that adds each of a file's records to its index, in order. */
  indexer(index: FileIndex): AddRecord;
}

export interface FoundFile {
  agent: Agent;
  path: string;
  stats: Stats;
}

export interface ListedFile extends FoundFile {
  subagent: boolean;
  /** Undefined for a subagent's file that lies beside the sessions: only its records tell. */
  sessionId: string | undefined;
  /** The folder that groups it by project. */
  folder?: string;
  /** The file that it was forked from, if that one belongs to another project. */
  foreignParent?: FoundFile | undefined;
}

/** None of these fails on a path that cannot be read: it is noted, and passed over. */
export interface Walk {
  signal: AbortSignal;
  entriesOf(folder: string): Dirent[];
  /** The paths of the files in a folder, at any depth. */
  filesBelow(folder: string): string[];
  find(agent: Agent, path: string): FoundFile | undefined;
  glance(file: FoundFile): Promise<Glance | undefined>;
}

export type Glance = Pick<
  FileIndex,
  "cwds" | "hasWork" | "ownId" | "namedSession" | "subagent" | "forkedFrom"
>;
