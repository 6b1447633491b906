import { httpStatus } from "@mcp-sluice/internal/errors";
import { characterBoundary, cutToCharacters, maskSecrets } from "@mcp-sluice/internal/text";
import { retry } from "@mcp-sluice/reliability";
import { z } from "zod";
import type { EmbeddingOptions } from "../options.js";
import { EmbeddingError, reasonOf } from "./errors.js";
import { requestJson } from "./http.js";

const QUERY_TIMEOUT_MS = 10_000;
const BATCH_TIMEOUT_MS = 120_000;
const MAX_CHARACTERS = 2500;
const SHORTEST_SPLIT = 200;
// For a text that is too long, Ollama answers 400 and llama.cpp 500.
const MAY_BE_THE_TEXT = [400, 413, 422, 500];

/** Any endpoint that works can embed this. */
export const PLAIN_TEXT = "How long is a vector?";

const REPLY = z.object({
  data: z.array(z.object({ index: z.int().optional(), embedding: z.array(z.number()).min(1) })),
});

export async function embedQuery(options: EmbeddingOptions, text: string): Promise<Float32Array> {
  const input = [(options.queryPrefix ?? "") + maskSecrets(text)];
  const signal = AbortSignal.timeout(QUERY_TIMEOUT_MS);
  const request = (): Promise<Float32Array[]> => requestVectors(options, input, signal);
  const [vector] = await retry(request, { idempotent: true, signal }).catch(fail);
  return vector ?? new Float32Array();
}

/** A text's vector, or the reason for which the endpoint refused it in any length. */
type Embedded = Float32Array | string;

/**
 * Gives one result for each text. Endpoints do not say how much they take, so whatever is refused
 * is halved and sent again.
 */
export async function embedDocuments(
  options: EmbeddingOptions,
  texts: readonly string[],
): Promise<Embedded[]> {
  const attempt = (batch: string[]): Promise<Float32Array[] | string> => {
    const input = batch.map((text) => (options.documentPrefix ?? "") + text);
    const signal = AbortSignal.timeout(BATCH_TIMEOUT_MS);
    const request = (): Promise<Float32Array[] | string> =>
      requestVectors(options, input, signal).catch((error: unknown) => {
        if (!MAY_BE_THE_TEXT.includes(httpStatus(error) ?? 0)) throw error;
        return reasonOf(error);
      });
    return retry(request, { idempotent: true, signal }).catch(fail);
  };

  const embedOrHalve = async (batch: string[]): Promise<Embedded[]> => {
    const vectors = await attempt(batch);
    if (Array.isArray(vectors)) return vectors;
    if (batch.length > 1) {
      const firstHalf = await embedOrHalve(batch.slice(0, batch.length >> 1));
      return [...firstHalf, ...(await embedOrHalve(batch.slice(batch.length >> 1)))];
    }
    const [text = ""] = batch;
    if (text.length >= SHORTEST_SPLIT) return [meanOf(await embedOrHalve(halvesOf(text)))];
    // This throws if the endpoint is at fault, so a text is given up only while others work.
    await embedQuery(options, PLAIN_TEXT);
    return [await attempt(batch)].flat();
  };
  return embedOrHalve(texts.map((text) => cutToCharacters(maskSecrets(text), MAX_CHARACTERS)));
}

/** Vectors of length 1, one for each text, from an OpenAI-compatible `/embeddings` route. */
async function requestVectors(
  { url, model, apiKey }: EmbeddingOptions,
  input: string[],
  signal: AbortSignal,
): Promise<Float32Array[]> {
  const route = new URL(url);
  route.pathname = `${route.pathname.replace(/\/(?:embeddings\/?)?$/, "") || "/v1"}/embeddings`;
  const reply = await requestJson(route, {
    method: "POST",
    body: { model, input },
    key: apiKey,
    headersFor: (key) => ({ authorization: `Bearer ${key}` }),
    signal,
  });
  const rows = REPLY.safeParse(reply).data?.data ?? [];
  if (rows.length !== input.length) throw new Error("its reply is not one vector for each text");
  return rows
    .toSorted((a, b) => (a.index ?? 0) - (b.index ?? 0))
    .map(({ embedding }) => normalized(embedding));
}

function fail(cause: unknown): never {
  throw new EmbeddingError(reasonOf(cause), { cause });
}

function halvesOf(text: string): string[] {
  const middle = characterBoundary(text, text.length >> 1);
  return [text.slice(0, middle), text.slice(middle)];
}

function meanOf([first = "", second = ""]: Embedded[]): Embedded {
  if (typeof first === "string") return second;
  if (typeof second === "string") return first;
  return normalized(Array.from(first, (value, index) => value + (second[index] ?? 0)));
}

function normalized(values: number[]): Float32Array {
  const length = Math.hypot(...values) || 1;
  return Float32Array.from(values, (value) => value / length);
}
