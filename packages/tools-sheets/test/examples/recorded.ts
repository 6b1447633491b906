// Calls that must mean what an exchange in gspread's recordings meant. Each names a scenario and
// the exchange's place in it. `args` and `gives` may be functions of the recorded request's body
// and of the recorded reply. `differs` names the parts of the request that are ours on purpose.
import { expect } from "vitest";

const [CELL, CLIENT, BOOK, SHEET] = ["Cell", "Client", "Spreadsheet", "Worksheet"].map(
  (group) => (name) => `${group}Test.test_${name}`,
);

const has = (fields) => expect.objectContaining(fields);
const only = (sent) => Object.values(sent.requests[0])[0];
const rowsRead = (got) => got.values ?? [];
const written = (got) => ({ range: got.updatedRange, cells: got.updatedCells });
const file = (got) => has({ id: got.id, title: got.name });
const firstSheet = {
  id: 0,
  title: "Sheet1",
  type: "grid",
  index: 0,
  rows: 1000,
  columns: 26,
  frozen_rows: 0,
  frozen_columns: 0,
  hidden: false,
};
const described = (got) =>
  has({ title: got.properties.title, time_zone: "Etc/GMT", sheets: [firstSheet] });
const sheet = "Sheet1";
const A1_B2 = { range: "A1:B2" };
const ALL = { range: sheet };

const RENDERED = SHEET("get_all_values_date_time_render_options");
const BY_LEAF = { differs: ["fields", "names each text attribute, so the others stay"] };
const AS_VALUES = { differs: ["valueRenderOption", "reads numbers unformatted"] };

export const RECORDED = [
  ["values.read", RENDERED, 9, ALL, rowsRead],
  ["values.read", RENDERED, 11, { ...ALL, render: "formatted" }, rowsRead],
  [
    "values.read",
    SHEET("get_all_records_value_render_options"),
    9,
    { ...ALL, render: "formula" },
    rowsRead,
    { differs: ["dateTimeRenderOption", "reads dates as text beside formulas"] },
  ],
  ["values.read", CELL("a1_value"), 4, { range: "D4", render: "formatted" }, []],
  [
    "values.read",
    SHEET("get_all_records_pad_one_key"),
    6,
    { render: "formatted", header: true },
    [{ A1: "1", B1: "2", C1: "3", D: "4" }],
  ],
  ["values.read", SHEET("range_reversed"), 5, { range: "D4:A1", render: "formatted" }, []],
  [
    "values.batch_read",
    BOOK("values_batch_get"),
    5,
    (_sent, query) => ({ ranges: query.ranges, render: "formatted" }),
    (got) => got.valueRanges.map(({ range, values }) => ({ range, rows: values })),
  ],
  ["values.write", CELL("merge_cells"), 4, (sent) => ({ ...A1_B2, values: sent.values }), written],
  [
    "values.write",
    SHEET("update_cell_unicode"),
    5,
    (sent) => ({ range: "A1", values: sent.values, parse: true }),
    written,
  ],
  [
    "values.batch_write",
    SHEET("batch_update"),
    5,
    (sent) => ({ data: sent.data }),
    (got) => got.responses.map(written),
  ],
  [
    "values.append",
    SHEET("append_row"),
    5,
    (sent) => ({ ...ALL, values: sent.values }),
    (got) => written(got.updates),
    { differs: ["insertDataOption", "inserts rows, so nothing below is overwritten"] },
  ],
  ["values.clear", SHEET("find"), 4, ALL, (got) => ({ cleared: got.clearedRange })],
  [
    "values.batch_clear",
    SHEET("batch_clear"),
    12,
    { ranges: ["A1:B1", "C2:E2"] },
    (got) => ({ cleared: got.clearedRanges }),
  ],
  [
    "values.find",
    SHEET("find"),
    7,
    { ...ALL, find: "FIND" },
    [has({ cell: "'Sheet1'!J2" }), has({ cell: "'Sheet1'!K2" })],
  ],

  ["spreadsheet.get", CELL("a1_value"), 1, {}, described],
  [
    "spreadsheet.batch_get",
    CELL("a1_value"),
    1,
    (_sent, _query, id) => ({ spreadsheet: null, spreadsheets: [id] }),
    (got) => [described(got)],
  ],
  [
    "spreadsheet.get_url",
    CELL("a1_value"),
    1,
    {},
    (got) => ({ url: `${got.spreadsheetUrl.split("?")[0]}#gid=0` }),
  ],
  [
    "spreadsheet.list",
    CLIENT("open_by_name_has_metadata"),
    3,
    { spreadsheet: null, title: "Test" },
    (got) => got.files.map(file),
    {
      differs: [
        "q corpora",
        "matches the start of a title, skips the trash, and searches shared drives",
      ],
    },
  ],
  [
    "spreadsheet.create",
    CELL("a1_value"),
    0,
    (sent) => ({ spreadsheet: null, title: sent.name }),
    file,
  ],
  ["spreadsheet.copy", CLIENT("copy"), 3, {}, file],
  ["spreadsheet.update_properties", BOOK("get_lastUpdateTime"), 3, (sent) => only(sent).properties],

  [
    "sheet.list",
    BOOK("worksheets_exclude_hidden"),
    6,
    {},
    [firstSheet, has({ index: 1, hidden: false }), has({ index: 2, hidden: true })],
  ],
  ["sheet.get", CELL("a1_value"), 1, { sheet }, firstSheet],
  [
    "sheet.add",
    BOOK("values_batch_get"),
    3,
    (sent) => ({ title: only(sent).properties.title, rows: 10, columns: 10 }),
    (got) => has({ id: got.replies[0].addSheet.properties.sheetId, rows: 10 }),
  ],
  ["sheet.delete", BOOK("values_batch_get"), 6, (sent) => ({ sheet: only(sent).sheetId })],
  [
    "sheet.update",
    SHEET("update_title"),
    6,
    (sent) => ({ sheet, title: only(sent).properties.title }),
  ],
  ["sheet.update", SHEET("basic_filters"), 5, { sheet, rows: 20, columns: 20 }],
  ["sheet.update", SHEET("hide_gridlines"), 6, { sheet, gridlines: false }],
  ["sheet.update", SHEET("set_tab_color"), 6, { sheet, tab_color: "#ff007f" }],
  [
    "sheet.update",
    SHEET("worksheet_update_index"),
    8,
    (sent) => ({ sheet: only(sent).properties.sheetId, index: 0 }),
  ],
  [
    "sheet.update",
    BOOK("worksheets_exclude_hidden"),
    5,
    (sent) => ({ sheet: only(sent).properties.sheetId, hidden: true }),
  ],

  [
    "cells.get_note",
    SHEET("get_notes_2nd_sheet"),
    8,
    (_sent, query) => ({ range: query.ranges }),
    [has({ cell: expect.stringMatching(/!B3$/) })],
  ],
  [
    "cells.add_note",
    SHEET("worksheet_notes"),
    6,
    (sent) => ({ range: "A1", note: only(sent).rows[0].values[0].note }),
  ],
  ["cells.clear_note", SHEET("worksheet_notes"), 10, { range: "A1" }],
  ["cells.get_merges", CELL("merge_cells"), 6, {}, ["'Sheet1'!A1:B1", "'Sheet1'!A2:B2"]],
  ["cells.merge", CELL("merge_cells"), 5, { ...A1_B2, by: "rows" }],
  ["cells.merge", CELL("merge_cells"), 7, A1_B2],
  ["cells.unmerge", CELL("merge_cells"), 9, A1_B2],
  ["cells.copy", SHEET("copy_cut_range"), 6, { range: "A1:A2", to: "B1:B2" }],
  ["cells.cut", SHEET("copy_cut_range"), 8, { range: "A1:A2", to: "C1" }],

  [
    "format.get_format",
    SHEET("format"),
    6,
    { range: "A2" },
    [
      {
        cell: "'Sheet1'!A2",
        background: "#00ffff",
        color: "#ffff00",
        size: 12,
        bold: true,
        horizontal: "center",
      },
    ],
  ],
  [
    "format.set_format",
    SHEET("format"),
    5,
    {
      range: "A2:B2",
      background: "#00ffff",
      color: "#ffff00",
      size: 12,
      bold: true,
      horizontal: "center",
    },
    undefined,
    BY_LEAF,
  ],
  ["format.auto_fit", SHEET("auto_resize_columns"), 7, { range: "A:A" }],

  ["dimensions.insert", SHEET("insert_cols"), 7, { range: "B:C" }],
  ["dimensions.delete", SHEET("delete_cols"), 9, { range: "B:C" }],
  ["dimensions.delete", SHEET("delete_row"), 12, { range: "2:2" }],
  ["dimensions.hide", SHEET("hide_columns_rows"), 5, { range: "A:B" }],
  ["dimensions.show", SHEET("hide_columns_rows"), 8, { range: "1:2" }],
  ["dimensions.group", SHEET("group_rows"), 5, { range: "1:2" }],
  ["dimensions.ungroup", SHEET("group_rows"), 7, { range: "1:2" }],
  ["dimensions.freeze", SHEET("freeze"), 5, { sheet, rows: 2 }],
  ["dimensions.freeze", SHEET("freeze"), 9, { sheet, rows: 0, columns: 0 }],

  [
    "rules.add_data_validation",
    SHEET("add_validation"),
    4,
    { range: "A1", condition: "one_of_list", values: ["y"], message: "n" },
    undefined,
    {
      differs: [
        "showCustomUi filteredRowsIncluded",
        "shows a list as a dropdown, and covers filtered rows",
      ],
    },
  ],

  ["filter_sort.sort_range", SHEET("sort"), 8, { range: "A1:C6", sort_by: ["C"], header: false }],
  ["filter_sort.set_basic_filter", SHEET("basic_filters"), 6, ALL],
  ["filter_sort.set_basic_filter", SHEET("basic_filters"), 8, { range: "B1:C2" }],
  [
    "filter_sort.get_basic_filter",
    SHEET("basic_filters"),
    9,
    { sheet },
    { filter: { range: "'Sheet1'!B1:C2", sort_by: [], filters: [] } },
  ],
  ["filter_sort.clear_basic_filter", SHEET("basic_filters"), 12, { sheet }],

  ["comments.list", CLIENT("copy"), 6, {}, []],
  [
    "versions.export_version",
    CLIENT("client_export_spreadsheet"),
    4,
    { path: "a.csv" },
    (got) => has({ bytes: got.length }),
  ],

  [
    "analysis.statistics",
    RENDERED,
    9,
    { ...ALL, header: false },
    [has({ column: "A", sum: 3.5 }), has({ column: "B", count: 1 }), has({ column: "D", max: 53 })],
  ],
  [
    "analysis.column_analysis",
    RENDERED,
    9,
    { ...ALL, header: false },
    expect.arrayContaining([has({ column: "D", filled: 1, empty: 1 })]),
  ],
  [
    "analysis.data_quality",
    SHEET("findall"),
    7,
    ALL,
    Array(8).fill(has({ problem: "duplicate_row" })),
    AS_VALUES,
  ],

  [
    "advanced.list_named_ranges",
    SHEET("get_values_merge_cells_with_named_range"),
    10,
    {},
    [has({ range: "'Sheet1'!B1:C3" })],
  ],
  [
    "advanced.add_named_range",
    CELL("update_named_range"),
    3,
    (sent) => ({ ...A1_B2, name: only(sent).namedRange.name }),
  ],
  [
    "advanced.update_named_range",
    CELL("update_named_range"),
    4,
    { name: "TestUpdateNamedRange", new_name: "UpdatedName" },
  ],
  [
    "advanced.update_named_range",
    CELL("update_named_range"),
    6,
    { name: "UpdatedName", range: "C3:D4" },
  ],
  ["advanced.delete_named_range", CELL("update_named_range"), 8, { name: "UpdatedName" }],
  [
    "advanced.list_protected_ranges",
    SHEET("add_protected_range_normal"),
    5,
    {},
    [
      has({
        range: "'Sheet1'!A1:B2",
        warning_only: false,
        editors: [expect.stringContaining("@")],
      }),
    ],
  ],
  [
    "advanced.add_protected_range",
    SHEET("add_protected_range_normal"),
    4,
    A1_B2,
    (got) => ({ protection_id: got.replies[0].addProtectedRange.protectedRange.protectedRangeId }),
  ],
  [
    "advanced.delete_protected_range",
    SHEET("delete_protected_range"),
    6,
    (sent) => ({ protection_id: only(sent).protectedRangeId }),
  ],
].map(([name, scenario, at, args, gives = { done: true }, more]) => ({
  name,
  scenario,
  at,
  args,
  gives,
  ...more,
}));

export const RECORDED_ERRORS = [
  [CLIENT("access_non_existing_spreadsheet"), 3, "spreadsheet.get", {}, "NOT_FOUND"],
  [CLIENT("access_private_spreadsheet"), 3, "spreadsheet.get", {}, "PERMISSION_DENIED"],
  [SHEET("hide_show_worksheet"), 5, "sheet.update", { sheet, hidden: true }, "INVALID_REQUEST"],
  [SHEET("add_validation"), 5, "values.write", { range: "A1", values: [["X"]] }, "INVALID_REQUEST"],
];
