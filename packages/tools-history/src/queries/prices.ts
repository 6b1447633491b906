// Prices change and differ by contract, so the only ones are those in the user's own file.
import { readFile } from "node:fs/promises";
import { errorMessage } from "@mcp-sluice/internal/errors";
import { decodeText } from "@mcp-sluice/internal/fs";
import { readJsonObject } from "@mcp-sluice/internal/json";
import { ToolError } from "@mcp-sluice/kit";
import { z } from "zod";
import type { Usage } from "../reader/files/file-index.js";

const RELEASE_DATE = /[-@](?:\d{8}|\d{4}-\d\d-\d\d)$/;

const price = z.number().min(0).optional();
const TABLE = z.record(
  z.string(),
  z.strictObject({
    input: price,
    output: price,
    cache_read: price,
    cache_write: price,
    cache_write_1h: price,
  }),
);

/** NaN if the table lacks a price that the response needs, so that no sum can pass for whole. */
export type CostOf = (usage: Usage) => number;

export async function readPrices(path: string): Promise<CostOf> {
  const refuse = (problem: string): ToolError =>
    new ToolError("VALIDATION_ERROR", `The price table ${path} ${problem}.`, {
      suggestion:
        'Give prices for a million tokens: {"<model>": {"input": 3, "output": 15, "cache_read": 0.3, "cache_write": 3.75}}.',
    });
  const bytes = await readFile(path).catch((error: unknown) => {
    throw refuse(`cannot be read (${errorMessage(error)})`);
  });
  const parsed = TABLE.safeParse(readJsonObject(decodeText(bytes, "The prices file"), refuse));
  if (!parsed.success) {
    const [issue] = parsed.error.issues;
    throw refuse(`is wrong at "${issue?.path.join(".")}": ${issue?.message}`);
  }
  const table = new Map(
    Object.entries(parsed.data).map(([name, row]) => [name.toLowerCase(), row]),
  );

  return (usage) => {
    const model = usage.model?.toLowerCase() ?? "";
    const prices = table.get(model) ?? table.get(model.replace(RELEASE_DATE, "")) ?? {};
    const parts = [
      [usage.input, prices.input],
      [usage.output, prices.output],
      [usage.cacheRead, prices.cache_read],
      [usage.cacheWrite - usage.cacheWriteHour, prices.cache_write],
      [usage.cacheWriteHour, prices.cache_write_1h ?? prices.cache_write],
    ] as const;
    return parts.reduce((sum, [tokens, each = NaN]) => sum + (tokens && tokens * each), 0) / 1e6;
  };
}
