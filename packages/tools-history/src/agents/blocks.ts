import type { Fields } from "../reader/files/records.js";
import type { AgentName } from "./names.js";

/**
 * A piece of a record, in the same form for every agent. It is not masked yet.
 * A call or a result may lack an id if it is the only one in its record.
 */
export type Block =
  | { type: "text"; text: string }
  | { type: "call"; id: string | undefined; input: unknown }
  | { type: "result"; id: string | undefined; text: string };

/** The part of an agent that an index needs, to read a line again. */
export interface BlockReader {
  name: AgentName;
  /** What a record holds, when its line is read again. */
  blocksOf(record: Fields): Block[];
  /** The id that a record carries, by which a line that has moved is noticed. */
  idOf?(record: Fields): string | undefined;
}
