import { ToolError } from "@mcp-sluice/internal/errors";
import {
  type Fields,
  type JsonObject,
  type JsonValue,
  parseJson,
  stringifyJson,
} from "@mcp-sluice/internal/json";
import { READ_TOOL_NAME } from "@mcp-sluice/internal/mcp";
import type { OutputResult, Settings } from "./options.js";

const BIGINT_NOTE = "Integers past 2^53 are strings of digits in structuredContent.";

/** A finished reply, in parts that the kit, the wrappers and the CLI can use without parsing. */
export interface Answer {
  /** The data, after the statistics if they come first. */
  blocks: string[];
  /** What was left out, and the warnings. */
  notice?: string;
  /** The arguments of the `read_result` call that the notice ends with. */
  next?: JsonObject;
  /** The id of the stored text of which the data is one section. */
  partOf?: string;
  structuredContent?: Record<string, unknown>;
  error?: ToolError;
  /** The `annotations` and `_meta` of the server's blocks that the data came from. */
  marks?: Fields;
  /** Blocks of the server's that are not data, and stay blocks of their own. */
  apart?: Fields[];
}

export function textsOf({ blocks, notice }: Answer): string[] {
  return notice === undefined ? blocks : [...blocks, notice];
}

export function toResult(answer: Answer): OutputResult {
  const result: OutputResult = { content: textsOf(answer).map((text) => ({ type: "text", text })) };
  if (answer.structuredContent) result.structuredContent = answer.structuredContent;
  if (answer.error) result.isError = true;
  return result;
}

/** The SDK sends results through `JSON.stringify`, which throws on a bigint. */
export function structuredAnswer(response: JsonObject): Answer {
  const text = stringifyJson({ response });
  let hasBigint = false;
  const portable = JSON.stringify(parseJson(text), (_key, value: JsonValue) => {
    hasBigint ||= typeof value === "bigint";
    return typeof value === "bigint" ? String(value) : value;
  });
  const notes = Array.isArray(response.notes) ? response.notes : [];
  if (hasBigint && !notes.includes(BIGINT_NOTE)) {
    return structuredAnswer({ ...response, notes: [...notes, BIGINT_NOTE] });
  }
  return { blocks: [text], structuredContent: JSON.parse(portable) };
}

/** A call of `read_result`, as a notice spells it. */
export function callText(args: JsonObject, options: Settings): string {
  return `${options.readToolName ?? READ_TOOL_NAME} ${stringifyJson(args)}`;
}
