import { cutToBytes, cutToCharacters, MASK, maskSecrets } from "@mcp-sluice/internal/text";
import { retry } from "@mcp-sluice/reliability";
import { z } from "zod";
import type { EmbeddingOptions } from "../options.js";
import { EmbeddingError, mayBeTooLarge, reasonOf } from "./errors.js";

const MAX_CHARACTERS = 2500;
const SHORTEST_CUT = 200;

const REPLY = z.object({
  data: z.array(z.object({ index: z.int().optional(), embedding: z.array(z.number()).min(1) })),
});

/** Vectors of length 1, one for each text, from an OpenAI-compatible `/embeddings` route. */
export async function embed(
  options: EmbeddingOptions,
  texts: readonly string[],
  timeoutMs: number,
): Promise<Float32Array[]> {
  // Endpoints do not say how much they take, and one long chunk must not hold up all the others.
  const embedOrHalve = async (input: string[]): Promise<Float32Array[]> => {
    try {
      return await requestVectors(options, input, timeoutMs);
    } catch (error) {
      const [first = ""] = input;
      if (!mayBeTooLarge(error) || (input.length === 1 && first.length < SHORTEST_CUT)) throw error;
      if (input.length === 1) {
        return embedOrHalve([cutToBytes(first, Buffer.byteLength(first) >> 1)]);
      }
      const firstHalf = await embedOrHalve(input.slice(0, input.length >> 1));
      return [...firstHalf, ...(await embedOrHalve(input.slice(input.length >> 1)))];
    }
  };
  return embedOrHalve(texts.map((text) => cutToCharacters(maskSecrets(text), MAX_CHARACTERS)));
}

async function requestVectors(
  { url, model, apiKey }: EmbeddingOptions,
  input: string[],
  timeoutMs: number,
): Promise<Float32Array[]> {
  const route = new URL(url);
  route.pathname = `${route.pathname.replace(/\/(?:embeddings\/?)?$/, "") || "/v1"}/embeddings`;
  const signal = AbortSignal.timeout(timeoutMs);

  const request = async (): Promise<unknown> => {
    const response = await fetch(route, {
      method: "POST",
      headers: {
        "content-type": "application/json",
        ...(apiKey && { authorization: `Bearer ${apiKey}` }),
      },
      body: JSON.stringify({ model, input }),
      // The code goes to the address that was given, and nowhere else.
      redirect: "error",
      signal,
    });
    if (response.ok) return response.json().catch(() => undefined);
    const { status, headers } = response;
    const body = maskSecrets(await response.text());
    throw Object.assign(new Error(`HTTP ${status} ${body}`.trim()), { status, headers });
  };
  const reply = await retry(request, { idempotent: true, signal }).catch((cause: unknown) => {
    // Some endpoints repeat the key that they refuse.
    const reason = apiKey ? reasonOf(cause).replaceAll(apiKey, MASK) : reasonOf(cause);
    throw new EmbeddingError(cutToCharacters(reason, 160), { cause });
  });
  const { data } = REPLY.safeParse(reply);

  const rows = data?.data.toSorted((a, b) => (a.index ?? 0) - (b.index ?? 0)) ?? [];
  if (rows.length !== input.length) {
    throw new EmbeddingError("its reply is not one vector for each text");
  }
  return rows.map(({ embedding }) => {
    const length = Math.hypot(...embedding) || 1;
    return Float32Array.from(embedding, (value) => value / length);
  });
}
