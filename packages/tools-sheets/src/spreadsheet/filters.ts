// What a basic filter and a filter view have in common.
import { z } from "zod";
import { invalid } from "../errors.js";
import { column, text } from "../fields.js";
import { columnName, formatRange } from "./a1.js";
import { type Area, columnIn } from "./area.js";
import { cellCondition, conditionReply, operands, toCondition } from "./conditions.js";
import { tableIn } from "./header.js";
import { gridRange } from "./layout.js";
import type { Spreadsheet } from "./spreadsheet.js";

export const sortBy = z.array(text).min(1).describe('Like ["B","-C"]; - descends');
export const filters = z
  .array(z.object({ column, condition: cellCondition, values: operands }))
  .optional();

const position = z.number().default(0);
// On a data source's sheet, a column has a name in place of its position.
const dataSourceColumnReference = z.object({ name: text }).optional();

export const filterReply = z.object({
  filterViewId: z.number().optional(),
  title: text.optional(),
  range: gridRange.prefault({}),
  sortSpecs: z
    .array(
      z.object({ dimensionIndex: position, dataSourceColumnReference, sortOrder: text.optional() }),
    )
    .default([]),
  filterSpecs: z
    .array(
      z.object({
        columnIndex: position,
        dataSourceColumnReference,
        filterCriteria: z
          .object({ condition: conditionReply.optional(), hiddenValues: z.array(text).optional() })
          .default({}),
      }),
    )
    .default([]),
});

export function sortSpecs(area: Area, keys: string[]): object[] {
  return keys.map((key) => ({
    dimensionIndex: columnIn(area, key.replace(/^-/, "")),
    sortOrder: key.startsWith("-") ? "DESCENDING" : "ASCENDING",
  }));
}

export async function buildFilter(
  book: Spreadsheet,
  wanted: { range: string; filters?: z.output<typeof filters>; sort_by?: string[] },
): Promise<object> {
  const area = await book.area(wanted.range);
  const columns = wanted.filters?.map((filter) => columnIn(area, filter.column)) ?? [];
  if (new Set(columns).size < columns.length) {
    throw invalid(
      "Google keeps one condition for each column, and filters has two for one.",
      "Use number_between, or join them in a custom_formula.",
    );
  }
  const specs = wanted.filters?.map(async (filter, index) => ({
    columnIndex: columns[index],
    filterCriteria: { condition: await toCondition(book, filter) },
  }));
  const criteria = {
    filterSpecs: specs && (await Promise.all(specs)),
    sortSpecs: wanted.sort_by && sortSpecs(area, wanted.sort_by),
  };
  return { range: (await tableIn(book, area)).grid, ...criteria };
}

export function describeFilter(sheetTitle: string, filter: z.output<typeof filterReply>): object {
  return {
    view_id: filter.filterViewId,
    title: filter.title,
    range: formatRange(sheetTitle, filter.range),
    sort_by: filter.sortSpecs.map(
      ({ dimensionIndex, dataSourceColumnReference: named, sortOrder }) =>
        (sortOrder === "DESCENDING" ? "-" : "") + (named?.name ?? columnName(dimensionIndex)),
    ),
    filters: filter.filterSpecs.map(
      ({ columnIndex, dataSourceColumnReference: named, filterCriteria }) => ({
        column: named?.name ?? columnName(columnIndex),
        ...filterCriteria.condition,
        hidden: filterCriteria.hiddenValues,
      }),
    ),
  };
}
