// Most `user` records are written by the client. These rules find the ones that a person typed.
import { isRecord } from "@mcp-sluice/internal/json";
import type { Gesture } from "../../reader/files/file-index.js";
import { type Fields, partsOf, stringOf } from "../../reader/files/records.js";
import { cleanText } from "../../text/clean.js";

const INJECTED_ELEMENT = /^<(system-reminder|ide_opened_file|ide_selection)>/;

const COMMANDS = ["<command-name>", "<command-message>"];
const SHELL_INPUT = "<bash-input>";
const INTERRUPT = "[Request interrupted by user";

const NOT_A_PROMPT = [
  ...COMMANDS,
  SHELL_INPUT,
  INTERRUPT,
  "<bash-stdout>",
  "<bash-stderr>",
  "<local-command-",
  "<task-notification>",
  "<teammate-message",
  "<user-prompt-submit-hook>",
  "Caveat: The messages below",
  "This session is being continued from a previous",
  "Stop hook feedback:",
];

/** What a person typed in this content, masked, or undefined if nobody typed it. */
export function typedText(record: Fields, content: unknown): string | undefined {
  if (isFromMachine(record)) return undefined;
  if (isRecord(record.attachment) && isFromMachine(record.attachment)) return undefined;
  const blocks = partsOf(content);
  if (blocks.some((block) => block.type === "tool_result")) return undefined;

  const text = blocks
    .filter((block) => block.type === "text")
    .map((block) => withoutInjected(stringOf(block.text) ?? ""))
    .filter((part) => part !== "")
    .join("\n");
  if (text === "" || NOT_A_PROMPT.some((prefix) => text.startsWith(prefix))) return undefined;
  return cleanText(text);
}

export function gestureIn(content: unknown): Gesture | undefined {
  for (const block of partsOf(content)) {
    const text = stringOf(block.text ?? block.content)?.trimStart() ?? "";
    if (text.startsWith(INTERRUPT)) return "interrupt";
    if (block.type !== "text") continue;
    const typed = withoutInjected(text);
    if (COMMANDS.some((tag) => typed.startsWith(tag))) return "command";
    if (typed.startsWith(SHELL_INPUT)) return "shell";
  }
  return undefined;
}

/** A slash command with its arguments, or a shell input, as the person typed it. */
export function commandIn(text: string): string | undefined {
  const inside = (tag: string): string | undefined => {
    const [start, end] = [text.indexOf(`<${tag}>`), text.lastIndexOf(`</${tag}>`)];
    return start === -1 || end < start ? undefined : text.slice(start + tag.length + 2, end).trim();
  };
  const gesture = gestureIn(text);
  if (gesture === "shell") return inside("bash-input");
  if (gesture !== "command") return undefined;
  const name = inside("command-name") ?? inside("command-message");
  return [name, inside("command-args")].filter(Boolean).join(" ");
}

function isFromMachine({ isSidechain, isMeta, isCompactSummary, origin }: Fields): boolean {
  const author = isRecord(origin) ? (origin.kind ?? "human") : "human";
  return Boolean(isSidechain || isMeta || isCompactSummary) || author !== "human";
}

function withoutInjected(text: string): string {
  let rest = text.trim();
  for (let match = INJECTED_ELEMENT.exec(rest); match; match = INJECTED_ELEMENT.exec(rest)) {
    const closing = `</${match[1]}>`;
    const end = rest.indexOf(closing);
    if (end === -1) break;
    rest = rest.slice(end + closing.length).trimStart();
  }
  while (rest.endsWith("</system-reminder>") && rest.includes("\n<system-reminder>")) {
    rest = rest.slice(0, rest.lastIndexOf("\n<system-reminder>")).trimEnd();
  }
  return rest;
}
