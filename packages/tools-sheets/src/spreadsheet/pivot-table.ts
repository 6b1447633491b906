// Pivot tables. Google counts their columns from the source's left edge; callers give letters.
import { z } from "zod";
import { column } from "../fields.js";
import { columnName } from "./a1.js";
import { type Area, columnIn } from "./area.js";
import { describeRange, gridRange, type Layout } from "./layout.js";

export const pivotFields = {
  rows: z.array(column).describe("Group by").optional(),
  columns: z.array(column).describe("Group by").optional(),
  values: z
    .array(
      z.object({
        column,
        summarize: z.enum(["sum", "counta", "countunique", "average", "median", "min", "max"]),
      }),
    )
    .min(1),
};

// A table over a data source gives a column's name in place of its offset.
const sourceColumn = z.looseObject({
  sourceColumnOffset: z.number().optional(),
  dataSourceColumnReference: z.object({ name: z.string() }).optional(),
});
const groups = z.array(sourceColumn).optional();

// Loose, because an update sends the whole table back, and must lose nothing of it.
export const pivotTable = z.looseObject({
  source: gridRange.optional(),
  rows: groups,
  columns: groups,
  values: z
    .array(
      sourceColumn.extend({
        formula: z.string().optional(),
        summarizeFunction: z.string().optional(),
      }),
    )
    .optional(),
});

export type PivotTable = z.output<typeof pivotTable>;
type Wanted = Partial<z.output<z.ZodObject<typeof pivotFields>>>;

/** The table over this source, with the parts that are given replaced. */
export function buildPivot(source: Area, wanted: Wanted, before: PivotTable = {}): PivotTable {
  const offsetOf = (letter: string): number => columnIn(source, letter) - source.corner.columnIndex;
  const groupBy = (letters: string[] | undefined): PivotTable["rows"] =>
    letters?.map((letter) => ({
      sourceColumnOffset: offsetOf(letter),
      showTotals: true,
      sortOrder: "ASCENDING",
    }));
  const values = wanted.values?.map((value) => ({
    sourceColumnOffset: offsetOf(value.column),
    summarizeFunction: value.summarize.toUpperCase(),
  }));
  return {
    ...before,
    source: source.grid,
    rows: groupBy(wanted.rows) ?? before.rows,
    columns: groupBy(wanted.columns) ?? before.columns,
    values: values ?? before.values,
  };
}

export function describePivot(
  layout: Layout,
  { source, rows = [], columns = [], values = [] }: PivotTable,
): object {
  const letterOf = ({
    sourceColumnOffset = 0,
    dataSourceColumnReference: named,
  }: z.output<typeof sourceColumn>): string =>
    named?.name ?? columnName((source?.startColumnIndex ?? 0) + sourceColumnOffset);
  return {
    source: source && describeRange(layout, source),
    rows: rows.map(letterOf),
    columns: columns.map(letterOf),
    values: values.map((value) => ({
      ...(value.formula ? { formula: value.formula } : { column: letterOf(value) }),
      summarize: value.summarizeFunction?.toLowerCase(),
    })),
  };
}
