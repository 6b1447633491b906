import { estimateTokens } from "@mcp-sluice/formatters";

// One piece of each stretch of a text is weighed, which keeps a first scan quick.
const STRETCH = 2048;
const PIECE = 192;

/** Input, cache reads, cache writes and output do not overlap, whichever agent reported them. */
export interface Tokens {
  input: number;
  cacheRead: number;
  cacheWrite: number;
  output: number;
  /** The share of `cacheWrite` that is kept for an hour, which has its own price. */
  cacheWriteHour: number;
  /** The share of `output` that was reasoning, if the agent says. */
  reasoning: number;
}

export const NO_TOKENS: Tokens = {
  input: 0,
  cacheRead: 0,
  cacheWrite: 0,
  output: 0,
  cacheWriteHour: 0,
  reasoning: 0,
};

export function combine(a: Tokens, b: Tokens, join: (a: number, b: number) => number): Tokens {
  return {
    input: join(a.input, b.input),
    cacheRead: join(a.cacheRead, b.cacheRead),
    cacheWrite: join(a.cacheWrite, b.cacheWrite),
    output: join(a.output, b.output),
    cacheWriteHour: join(a.cacheWriteHour, b.cacheWriteHour),
    reasoning: join(a.reasoning, b.reasoning),
  };
}

export function sumOf(all: readonly Tokens[]): Tokens {
  return all.reduce((sum, tokens) => combine(sum, tokens, (a, b) => a + b), NO_TOKENS);
}

export function totalOf({ input, cacheRead, cacheWrite, output }: Tokens): number {
  return input + cacheRead + cacheWrite + output;
}

/** A count from a transcript, or 0 for anything else. */
export function countOf(value: unknown): number {
  return typeof value === "number" && value > 0 ? value : 0;
}

/** About how many tokens a text takes, judged by pieces from along its whole length. */
export function weigh(text: string): number {
  if (text.length <= PIECE) return estimateTokens(text);
  const pieces = Math.ceil(text.length / STRETCH);
  const stride = text.length / pieces;
  let tokens = 0;
  for (let piece = 0; piece < pieces; piece++) {
    const start = Math.floor((piece + 0.5) * stride - PIECE / 2);
    tokens += estimateTokens(text.slice(start, start + PIECE));
  }
  return Math.round((tokens * stride) / PIECE);
}
