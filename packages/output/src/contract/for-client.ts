// The last changes to a result, for clients that would otherwise lose a part of it.
import { fieldsOf, isRecord, tryParse } from "@mcp-sluice/internal/json";
import { knownClient } from "@mcp-sluice/internal/mcp";
import type { Settings } from "./options.js";

interface Result {
  content?: unknown;
  structuredContent?: unknown;
}

/** A result that needs no change is returned itself. */
export function forClient<Given extends Result>(
  given: Given,
  { singleBlock, clientName }: Pick<Settings, "singleBlock" | "clientName">,
): Given {
  const result = singleBlock ? withOneText(given) : given;
  if (!knownClient(clientName).needsObject || result.structuredContent !== undefined) return result;
  const { text } = fieldsOf([result.content].flat()[0]);
  const parsed = typeof text === "string" ? tryParse(text) : undefined;
  return parsed === undefined || isRecord(parsed) ? result : { ...result, structuredContent: {} };
}

function withOneText<Given extends Result>(result: Given): Given {
  const blocks = [result.content].flat().map(fieldsOf);
  // Text that is meant for the user alone stays apart.
  const texts = blocks.filter(({ type, annotations }) => {
    const { audience = ["assistant"] } = fieldsOf(annotations);
    return type === "text" && [audience].flat().includes("assistant");
  });
  if (texts.length < 2) return result;
  const joined = { ...texts[0], text: texts.map(({ text }) => text).join("\n") };
  return { ...result, content: [joined, ...blocks.filter((block) => !texts.includes(block))] };
}
