import { estimateTokens } from "@mcp-sluice/formatters";
import { fieldsOf } from "@mcp-sluice/internal/json";
import type { ToolReply } from "@mcp-sluice/internal/mcp";
import { encode } from "./wire.js";

/** What the server sent less what the client got. A page that is read back counts as a loss. */
export function tokensSaved(fromServer: ToolReply | undefined, toClient: ToolReply): number {
  if (fromServer === toClient) return 0;
  return (fromServer ? tokensIn(fromServer) : 0) - tokensIn(toClient);
}

/** A client shows the model one channel, so structured content counts only where there is no text. */
function tokensIn(reply: ToolReply): number {
  if (reply.kind === "error") return estimateTokens(String(reply.error.message));
  const { content, structuredContent } = reply.result;
  const blocks = Array.isArray(content) ? content.map(fieldsOf) : [];
  const texts = blocks.map((block) => block.text ?? fieldsOf(block.resource).text);
  const tokens = texts.reduce(
    (sum: number, text) => sum + (typeof text === "string" ? estimateTokens(text) : 0),
    0,
  );
  return tokens > 0 || structuredContent === undefined
    ? tokens
    : estimateTokens(encode(fieldsOf(structuredContent)));
}
