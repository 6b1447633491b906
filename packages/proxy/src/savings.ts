// Measures what goes through the relay, against what the client would have shown without it.
import { setImmediate } from "node:timers/promises";
import { estimateTokens } from "@mcp-sluice/formatters";
import { type Fields, fieldsOf } from "@mcp-sluice/internal/json";
import {
  knownClient,
  type ToolCall,
  type ToolLayer,
  type ToolReply,
  toolsOf,
} from "@mcp-sluice/internal/mcp";
import { peekResult, splitPartId } from "@mcp-sluice/output/private";
import type { ProxyOptions } from "./options.js";
import { encode } from "./wire.js";

// No client is known to show more of one result than this.
const MOST_SHOWN = 100_000;

/** One answer or one listing. Sizes are estimated tokens. */
export interface Usage {
  /** The name that the server gives itself. */
  server: string;
  tool?: string;
  calls?: number;
  /** 1 if the answer was shorter than the server's. */
  cut?: number;
  cameIn?: number;
  clientWouldShow?: number;
  shown?: number;
  /** A page of `read_result`, which counts for the server and tool whose result it is. */
  readBack?: number;
  listingGrewBy?: number;
}

interface Meter {
  listeners: Pick<ToolLayer, "onAnswered" | "onListed">;
  summary: () => Promise<{ calls: number; tokensSaved: number }>;
}

export function meter(options: ProxyOptions, onUsage?: (usage: Usage) => void): Meter {
  const total = { calls: 0, tokensSaved: 0 };
  let grownSoFar = 0;
  // Measuring waits its turn here, so that it delays no answer.
  let measured = Promise.resolve();
  const later = (measure: () => Promise<Usage | undefined>): void => {
    measured = measured
      .then(() => setImmediate())
      .then(measure)
      .then((usage) => usage && onUsage?.(usage))
      .catch(() => {});
  };

  const listeners: Meter["listeners"] = {
    onAnswered: (fromServer, toClient, call) =>
      later(async () => {
        const usage = await usageOf(fromServer, toClient, call, options);
        const { clientWouldShow = 0, shown = 0, readBack = 0 } = usage;
        total.calls++;
        total.tokensSaved += clientWouldShow - shown - readBack;
        return usage;
      }),
    onListed: (fromServer, toClient, server = "") =>
      later(async () => {
        const listingGrewBy = grownSoFar + listedTokens(toClient) - listedTokens(fromServer);
        grownSoFar = toClient.nextCursor ? listingGrewBy : 0;
        return toClient.nextCursor ? undefined : { server, listingGrewBy };
      }),
  };
  return { listeners, summary: () => measured.then(() => total) };
}

async function usageOf(
  fromServer: ToolReply | undefined,
  toClient: ToolReply,
  { name: tool, args, client, serverName }: ToolCall,
  options: ProxyOptions,
): Promise<Usage> {
  const server = serverName() ?? "";
  const { page, shownOfLonger = MOST_SHOWN } = knownClient(client.name);
  const tokensShown = (text: string): number =>
    estimateTokens(text.length > (page?.bytes ?? MOST_SHOWN) ? text.slice(0, shownOfLonger) : text);
  const answer = textIn(toClient);
  const shown = tokensShown(answer);

  if (!fromServer) {
    const { id } = splitPartId(String(fieldsOf(args).id));
    const source = await peekResult(id, options).catch(() => undefined);
    return source
      ? { server: source.server ?? server, tool: source.tool ?? tool, readBack: shown }
      : { server, tool, calls: 1, shown };
  }
  const result = fromServer === toClient ? answer : textIn(fromServer);
  // Counting all of a huge result would hold up other calls, so its beginning stands for the rest.
  const scale = Math.max(1, result.length / MOST_SHOWN);
  const cameIn = Math.round(estimateTokens(result.slice(0, MOST_SHOWN)) * scale);
  const cut = Number(answer.length < result.length);
  return { server, tool, calls: 1, cut, cameIn, clientWouldShow: tokensShown(result), shown };
}

/** Of a listing, a model is shown only the names, the descriptions and the input schemas. */
function listedTokens(page: Fields): number {
  const shown = toolsOf(page).map(({ name, description, inputSchema }) =>
    encode({ name, description, inputSchema }),
  );
  return estimateTokens(shown.join("\n"));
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
