import { fieldsOf, isRecord } from "@mcp-sluice/internal/json";
import type { Block } from "../blocks.js";
import { type Fields, partsOf, stringOf, textOfParts } from "../../reader/files/records.js";
import { commandIn } from "./prompts.js";

/** The API runs some tools itself, and records them under types such as `server_tool_use`. */
export function isCall({ type }: Fields): boolean {
  return typeof type === "string" && type.endsWith("tool_use");
}

export function isResult({ type }: Fields): boolean {
  return typeof type === "string" && type.endsWith("tool_result");
}

export function blocksOfRecord(record: Fields): Block[] {
  return partsOf(fieldsOf(record.message).content).flatMap((part): Block | Block[] => {
    if (isCall(part)) return { type: "call", id: String(part.id), input: part.input };
    if (isResult(part)) {
      return { type: "result", id: String(part.tool_use_id), text: resultText(part) };
    }
    const text = stringOf(part.text);
    if (text === undefined) return [];
    return { type: "text", text: (record.type === "user" && commandIn(text)) || text };
  });
}

export function resultText({ type, content }: Fields): string {
  if (type === "tool_result" || typeof content === "string") return textOfParts(content);
  const parts = isRecord(content) ? [content] : partsOf(content);
  const readable = (key: string, value: unknown): unknown =>
    key.startsWith("encrypted_") ? undefined : value;
  return parts.map((part) => stringOf(part.text) ?? JSON.stringify(part, readable)).join("\n");
}
