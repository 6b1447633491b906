import { z } from "zod";
import { HttpError } from "../google/exchange.js";
import { spreadsheets } from "../google/request.js";
import { columnName, formatRange, parseQualified } from "./a1.js";
import type { Spreadsheet } from "./spreadsheet.js";

const RENDERINGS = { value: "UNFORMATTED_VALUE", formatted: "FORMATTED_VALUE", formula: "FORMULA" };

export const cell = z.union([z.string(), z.number(), z.boolean(), z.null()]);
const valueRange = z.object({ range: z.string(), values: z.array(z.array(cell)).default([]) });

export type Cell = z.output<typeof cell>;
type Rendering = keyof typeof RENDERINGS;

/** Values as Google sends them: with no empty cells at the end of a row, nor empty last rows. */
export interface Block {
  range: string;
  title: string;
  /** The indexes of its first cell. */
  top: number;
  left: number;
  values: Cell[][];
}

export async function readBlock(
  book: Spreadsheet,
  range: string | undefined,
  render: Rendering = "value",
): Promise<Block> {
  const a1 = await spelledOut(book, range);
  const request = { ...spreadsheets`/${book.id}/values/${a1}`, query: rendering(render) };
  return toBlock(await book.send(request, valueRange).catch(blameSheet(book, [a1])));
}

export async function readBlocks(
  book: Spreadsheet,
  ranges: string[],
  render: Rendering = "value",
): Promise<Block[]> {
  const query = {
    ranges: await Promise.all(ranges.map((range) => spelledOut(book, range))),
    ...rendering(render),
  };
  const reply = z.object({ valueRanges: z.array(valueRange) });
  const { valueRanges } = await book
    .send({ ...spreadsheets`/${book.id}/values:batchGet`, query }, reply)
    .catch(blameSheet(book, query.ranges));
  return valueRanges.map(toBlock);
}

/** One range, or with none given, every grid. */
export async function readEverywhere(
  book: Spreadsheet,
  range: string | undefined,
  render?: Rendering,
): Promise<Block[]> {
  if (range !== undefined) return [await readBlock(book, range, render)];
  const grids = await book.grids();
  return grids.length === 0 ? [] : readBlocks(book, grids, render);
}

export function widthOf(values: Cell[][]): number {
  return values.reduce((widest, row) => Math.max(widest, row.length), 0);
}

/** A different name for each column, from the first row. A column's letter fills a gap or a tie. */
export function fieldNames({ values, left }: Block): string[] {
  const names = new Set<string>();
  const width = widthOf(values);
  for (let offset = 0; offset < width; offset++) {
    const letter = columnName(left + offset);
    let name = String(values[0]?.[offset] ?? "").trim() || letter;
    while (names.has(name)) name += `_${letter}`;
    names.add(name);
  }
  return [...names];
}

export function orNull(value: Cell | undefined): Cell {
  return value === undefined || value === "" ? null : value;
}

/** A range that names its sheet needs no look-up, which halves what a read takes from the quota. */
async function spelledOut(book: Spreadsheet, range: string | undefined): Promise<string> {
  const qualified = range && parseQualified(range.trim());
  return qualified ? formatRange(qualified.title, qualified.bounds) : (await book.area(range)).a1;
}

/** Makes up for a look-up that was skipped, once Google has refused the range or wants a scope. */
function blameSheet(book: Spreadsheet, ranges: string[]): (error: unknown) => Promise<never> {
  return async (error) => {
    const cause = error instanceof Error ? error.cause : undefined;
    const isSuspect =
      cause instanceof HttpError &&
      (cause.status === 400 || cause.reasons.includes("ACCESS_TOKEN_SCOPE_INSUFFICIENT"));
    // If the look-up fails too, Google's first answer says more.
    if (isSuspect && (await book.layout().catch(() => undefined))) {
      for (const range of ranges) await book.area(range);
    }
    throw error;
  };
}

function rendering(render: Rendering): Record<string, string> {
  // Otherwise a date is a count of days since 1899.
  return { valueRenderOption: RENDERINGS[render], dateTimeRenderOption: "FORMATTED_STRING" };
}

function toBlock({ range, values }: z.output<typeof valueRange>): Block {
  const { title = range, bounds = {} } = parseQualified(range) ?? {};
  return {
    range,
    title,
    top: bounds.startRowIndex ?? 0,
    left: bounds.startColumnIndex ?? 0,
    values,
  };
}
