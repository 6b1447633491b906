import { expect } from "vitest";
import { newSheet, SALES } from "../simulator/index.js";
import { has, refused, salesIn } from "./matchers.js";

const titled = (...titles) => titles.map((title, index) => has({ title, index }));
const noGrid = refused("VALIDATION_ERROR", "not a grid");
const named = (name) => ({ dataSourceColumnReference: { name } });

function addChartAndPreview({ books: { book1 } }) {
  const chart = newSheet({ sheetId: 3, title: "Chart", sheetType: "OBJECT" });
  delete chart.properties.gridProperties;
  chart.charts.push({ chartId: 5, spec: { pieChart: { pieHole: 0.5 } }, position: { sheetId: 3 } });
  const preview = newSheet({ sheetId: 4, title: "Query", sheetType: "DATA_SOURCE" }, [["north"]]);
  preview.basicFilter = {
    range: { sheetId: 4 },
    sortSpecs: [{ ...named("total"), sortOrder: "DESCENDING" }],
    filterSpecs: [{ ...named("city"), filterCriteria: { condition: { type: "NOT_BLANK" } } }],
  };
  book1.sheets.unshift(chart, preview);
}

const protect = (...protectedRanges) => {
  return (state) => Object.assign(salesIn(state), { protectedRanges });
};

export const SHEETS = {
  "a duplicate lies next to its source, and a copy at the end of another spreadsheet": [
    ["sheet.duplicate", { sheet: "Sales", title: "Twin" }, has({ id: 101, title: "Twin" })],
    ["sheet.list", {}, titled("Sales", "Twin", "Plan")],
    ["values.read", { range: "Twin" }, SALES],
    ["sheet.duplicate", { sheet: "Plan", title: "Twin" }, refused("INVALID_REQUEST", "exists")],
    ["sheet.copy_to", { sheet: "Plan", to: "book2" }, has({ title: "Copy of Plan" })],
    ["sheet.list", { spreadsheet: "book2" }, titled("Sheet1", "Copy of Plan")],
    ["values.read", { spreadsheet: "book2", range: "Copy of Plan" }, [["Region"], ["north"]]],
  ],

  "lines are added, sized, and moved to just before the line that is named": [
    ["dimensions.append", { sheet: "Plan", dimension: "rows", count: 5 }],
    ["dimensions.append", { sheet: "Plan", dimension: "columns", count: 1 }],
    ["sheet.get", { sheet: "Plan" }, has({ rows: 15, columns: 7 })],
    ["dimensions.move", { range: "1:2", before: 4 }],
    ["dimensions.move", { range: "C:C", before: "A" }],
    [
      "values.read",
      {},
      [
        [20, "South", 2],
        ["Price", "Region", "Units"],
        [30, "North", 1],
        [10, "North by north", 3],
      ],
    ],
    ["dimensions.resize", { range: "B:C", pixels: 80 }],
    (state) =>
      expect.soft(salesIn(state).lines).toEqual({
        ROWS: [],
        COLUMNS: [undefined, { pixelSize: 80 }, { pixelSize: 80 }],
      }),
  ],

  "a key has one value, however often it is set": [
    ["advanced.set_metadata", { key: "owner", value: "sales" }],
    ["advanced.set_metadata", { key: "stage", value: "draft" }],
    ["advanced.set_metadata", { key: "owner", value: "finance" }],
    ["advanced.get_metadata", { key: "owner" }, [{ key: "owner", value: "finance" }]],
    ["advanced.delete_metadata", { key: "owner" }],
    ["advanced.get_metadata", {}, [{ key: "stage", value: "draft" }]],
  ],

  "a sheet that holds a chart or previews a data source is not taken for a grid": [
    addChartAndPreview,
    ["sheet.list", {}, ["object", "data_source", "grid", "grid"].map((type) => has({ type }))],
    ["values.read", {}, SALES],
    ["values.read", { range: "Query" }, noGrid],
    ["values.read", { range: "Chart!A1" }, noGrid],
    ["values.batch_read", { ranges: ["Sales!A1", "Query!A1"] }, noGrid],
    ["values.write", { range: "Query!A1", values: [[1]] }, noGrid],
    ["dimensions.freeze", { sheet: "Chart", rows: 1 }, noGrid],
    ["rules.delete_conditional_format", { sheet: "Chart", index: 0 }, noGrid],
    ["filter_sort.clear_basic_filter", { sheet: "Chart" }, noGrid],
    ["filter_sort.clear_basic_filter", { sheet: "Query", dry_run: true }, has({ dry_run: true })],
    ["values.read", { range: "Nope!A1" }, refused("NOT_FOUND", "no sheet")],
    ["sheet.update", { sheet: "Query", rows: 5 }, noGrid],
    ["charts.resize", { chart_id: 5, width: 9, height: 9 }, refused("VALIDATION_ERROR", "fills")],
    ["analysis.summary", {}, [has({ sheet: "Sales" }), has({ sheet: "Plan" })], "'Query'"],
    ["cells.get_note", {}, [], "'Query'"],
    ["spreadsheet.get_url", { range: "Chart" }, { url: expect.stringMatching(/#gid=3$/) }],
    [
      "filter_sort.get_basic_filter",
      { sheet: "Query" },
      { filter: has({ sort_by: ["-total"], filters: [has({ column: "city" })] }) },
    ],
  ],

  "a protection is listed with its gaps, its groups and its domain": [
    protect({
      protectedRangeId: 1,
      range: {},
      unprotectedRanges: [{ startRowIndex: 1, startColumnIndex: 1, endColumnIndex: 2 }],
      requestingUserCanEdit: true,
      editors: {
        users: ["ann@example.com"],
        groups: ["all@example.com"],
        domainUsersCanEdit: true,
      },
    }),
    [
      "advanced.list_protected_ranges",
      {},
      [
        {
          protection_id: 1,
          range: "'Sales'",
          unprotected: ["'Sales'!B2:B"],
          warning_only: false,
          can_edit: true,
          editors: ["ann@example.com"],
          groups: ["all@example.com"],
          domain_can_edit: true,
        },
      ],
    ],
    protect({ protectedRangeId: 2, range: {} }),
    ["advanced.list_protected_ranges", {}, [has({ can_edit: false })], "does not say who"],
  ],
};
