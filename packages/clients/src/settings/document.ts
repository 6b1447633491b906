// A settings file as its value, and as the places in its text where each part of that value stands.
import { ToolError } from "@mcp-sluice/internal/errors";
import type { Fields } from "@mcp-sluice/internal/json";

export type Path = readonly (string | number)[];

export interface Span {
  start: number;
  end: number;
}

export interface Place {
  value: Span;
  /** The value with its key, if it has one. */
  entry: Span;
  /** The entries between the brackets that hold it. A line of a TOML table has none. */
  siblings?: Span[];
  /** The entries between its own brackets. */
  children: Span[];
  /** The text of an entry that can stand beside this one. */
  neighbour(key: string, value: string): string;
}

export interface Document {
  text: string;
  value: Fields;
  find(path: Path): Place | undefined;
}

/** The problem never quotes the file, which may hold secrets. */
export function unparsable(problem: string): ToolError {
  return new ToolError("UNREADABLE_FILE", `It ${problem}.`, {
    suggestion: "Correct it, and run the command again.",
  });
}
