// Every framework gives a result as a list of parts, of which a text is `{ type: "text", text }`.
import { fieldsOf } from "@mcp-sluice/internal/json";

type TextPart = { type: "text"; text: string };

export function isTextPart(part: unknown): part is TextPart {
  const { type, text } = fieldsOf(part);
  return type === "text" && typeof text === "string";
}

export function textsIn(parts: readonly unknown[]): string[] {
  return parts.filter(isTextPart).map(({ text }) => text);
}

/** The parts with one text in place of all theirs. It keeps the first one's settings, as for caching. */
export function withText<Part>(parts: readonly Part[], text: string): (Part | TextPart)[] {
  const first: TextPart = { ...fieldsOf(parts.find(isTextPart)), type: "text", text };
  return [first, ...parts.filter((part) => !isTextPart(part))];
}
