import type { Doubt } from "@mcp-sluice/internal/cells";
import { ToolError } from "@mcp-sluice/internal/errors";
import type { JsonValue } from "@mcp-sluice/internal/json";

/** The data in a text, or why there is none if the text was meant to hold some, or else nothing. */
export interface Reading {
  value?: JsonValue;
  /** Its JSON as it was written, which saves writing it again for jq. */
  json?: () => string;
  problem?: ToolError;
  /** The text before and after the data, such as a title. */
  outside?: [string, string];
  /** What the reader had to decide, which the caller must be told. */
  note?: string;
  /** The columns that stayed text, which a filter may have to convert before it computes on them. */
  textColumns?: TextColumn[];
  /** What to show to a caller who reads it and does not compute on it. */
  readable?: string;
  /** The value is the list of several values that were written one after another. */
  isSequence?: boolean;
}

export interface TextColumn {
  doubt: () => Doubt | undefined;
  name: string;
  cells: string[];
}

export interface Reader {
  label: string;
  /**
   * Unless the caller named this reader, it reads only text that plainly is of its kind.
   * `readJson` does not parse the whole result a second time.
   */
  read: (text: string, isNamed: boolean, readJson: (text: string) => Reading) => Reading;
}

export function unreadable(label: string, line: number, reason: string): Reading {
  const message = `The ${label} cannot be read at line ${line}: ${reason}.`;
  const suggestion = 'Look at that line, or work on the text with grep or with read_as "text".';
  return { problem: new ToolError("UNREADABLE_DATA", message, { suggestion }) };
}
