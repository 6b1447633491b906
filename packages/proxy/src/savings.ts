import { estimateTokens } from "@mcp-sluice/formatters";
import { fieldsOf } from "@mcp-sluice/internal/json";
import { knownClient, type ToolReply } from "@mcp-sluice/internal/mcp";
import { encode } from "./wire.js";

// No client is known to show more of one result than this.
const MOST_SHOWN = 100_000;

/** What the client would have shown, less what it got. A page that is read back counts as a loss. */
export function tokensSaved(
  fromServer: ToolReply | undefined,
  toClient: ToolReply,
  clientName: string | undefined,
): number {
  if (fromServer === toClient) return 0;
  const { page, shownOfLonger = MOST_SHOWN } = knownClient(clientName);
  const tokensShown = (text: string): number =>
    estimateTokens(text.length > (page?.bytes ?? MOST_SHOWN) ? text.slice(0, shownOfLonger) : text);
  return (fromServer ? tokensShown(textIn(fromServer)) : 0) - tokensShown(textIn(toClient));
}

/** A client shows the model one channel, so structured content counts only where there is no text. */
function textIn(reply: ToolReply): string {
  if (reply.kind === "error") return String(reply.error.message);
  const { content, structuredContent } = reply.result;
  const blocks = Array.isArray(content) ? content.map(fieldsOf) : [];
  const texts = blocks.map((block) => block.text ?? fieldsOf(block.resource).text);
  const text = texts.filter((each) => typeof each === "string").join("");
  return text !== "" || structuredContent === undefined
    ? text
    : encode(fieldsOf(structuredContent));
}
