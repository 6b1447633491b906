import type { Format } from "@mcp-sluice/formatters";

/** A cut result. It never changes once stored. */
export interface StoredResult {
  /**
   * `value`: `text` is the JSON of the data. `text`: it is the tool's own text, byte for byte.
   * `partial`: it is the JSON of `{ tool, rows }`, where the rows lack their deferred fields.
   */
  kind: "value" | "text" | "partial";
  text: string;
  /** The format of the first page, in which later pages go on. */
  format: Format;
  /** The tool's warnings, which hold for any answer drawn from this data. */
  notes?: readonly string[];
}

export interface ResultStore {
  put(owner: string, id: string, result: StoredResult): Promise<void>;
  /** Undefined for an unknown or expired id, and for another owner's. */
  get(owner: string, id: string): Promise<StoredResult | undefined>;
}

export interface StoreLimits {
  /** The oldest results go first when all together take more than this. */
  capacityBytes?: number;
  maxAgeMs?: number;
}

export function overCapacity(capacityBytes: number): Error {
  return new Error(`it is larger than the store's limit of ${capacityBytes} bytes`);
}
