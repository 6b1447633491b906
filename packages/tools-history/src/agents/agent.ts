// All that the reader needs to know of one coding agent. A new agent is a folder and a line in index.ts.
import type { Area } from "../reader/area.js";
import type { FileIndex } from "../reader/file-index.js";
import type { Span } from "../reader/lines.js";
import type { ListedFile, Walk } from "../reader/listing.js";
import type { Fields } from "../reader/records.js";
import type { AgentName } from "./names.js";

/**
 * A piece of a record, in the same form for every agent. It is not masked yet.
 * A call or a result may lack an id if it is the only one in its record.
 */
export type Block =
  | { type: "text"; text: string }
  | { type: "call"; id: string | undefined; input: unknown }
  | { type: "result"; id: string | undefined; text: string };

export type AddRecord = (record: Fields, span: Span) => void;

export interface Agent {
  name: AgentName;
  /** Where it keeps its transcripts, for a note when there are none. */
  folders: string[];
  /** The transcripts that may belong to the area. */
  list(area: Area, walk: Walk): Promise<ListedFile[]>;
  /** Whether a listed file is the area's, for an agent whose listing cannot be sure. */
  owns?(area: Area, file: ListedFile, cwds: string[]): boolean;
  /** Gives the function that adds each of a file's records to its index, in order. */
  indexer(index: FileIndex): AddRecord;
  /** What a record holds, when its line is read again. */
  blocksOf(record: Fields): Block[];
  /** The id that a record carries, by which a line that has moved is noticed. */
  idOf?(record: Fields): string | undefined;
}
