import { fieldsOf } from "@mcp-sluice/internal/json";
import type { Block } from "../blocks.js";
import { type Fields, partsOf, stringOf } from "../../reader/files/records.js";

const SHELL_INPUT = "I ran the following shell command:";
const INJECTED = [SHELL_INPUT, "<session_context>", "<hook_context>"];

/** `displayContent` is what was typed, before files were pasted in. Thoughts are no reply. */
function textsOf({ displayContent, content }: Fields): string[] {
  return [displayContent ?? content]
    .flat()
    .map((part) => fieldsOf(typeof part === "string" ? { text: part } : part))
    .flatMap((part) => (!part.thought && stringOf(part.text)?.trim()) || []);
}

export function hasText(message: Fields): boolean {
  return textsOf(message).length > 0;
}

export function typedIn(message: Fields): string {
  const isTyped = (text: string): boolean => !INJECTED.some((start) => text.startsWith(start));
  return textsOf(message).filter(isTyped).join("\n");
}

/** The command that the person ran with `!`. */
export function shellInputIn(message: Fields): string | undefined {
  const report = textsOf(message).find((text) => text.startsWith(SHELL_INPUT));
  return report && (/```sh\n(.*?)\n```/s.exec(report)?.[1] ?? report);
}

export function resultText({ result }: Fields): string {
  const texts = partsOf([result].flat()).map((part) => {
    const { response } = fieldsOf(part.functionResponse);
    if (response === undefined) return stringOf(part.text) ?? "[attachment]";
    const { output, error } = fieldsOf(response);
    return stringOf(output ?? error) ?? JSON.stringify(response);
  });
  return stringOf(result) ?? texts.join("\n");
}

export function blocksOfMessage(message: Fields): Block[] {
  const typed = message.type === "user" ? shellInputIn(message) : undefined;
  const calls = partsOf(message.toolCalls).flatMap((call): Block[] => [
    { type: "call", id: String(call.id), input: call.args },
    { type: "result", id: String(call.id), text: resultText(call) },
  ]);
  return [{ type: "text", text: typed ?? textsOf(message).join("\n") }, ...calls];
}
