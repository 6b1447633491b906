import { expect } from "vitest";
import { cellAt } from "../simulator/grid.js";
import { SALES } from "../simulator/index.js";
import { has, refused, salesIn } from "./matchers.js";

const chart_id = 101;
const [A, B, C] = ["A", "B", "C"].map((column) => `'Sales'!${column}1:${column}4`);
const anchor = "'Plan'!C2";
const total = [{ column: "C", summarize: "sum" }];
const late = { condition: "date_before", values: ["today"], color: "#ff0000" };
const dear = { condition: "number_between", values: ["10", "20"], background: "#00ff00" };
const filters = [{ column: "C", condition: "number_greater", values: ["15"] }];

export const OBJECTS = {
  "a new rule comes first, and an index names the rule that is listed with it": [
    ["rules.add_conditional_format", { range: "B2:B", condition: "blank", bold: true }],
    ["rules.add_conditional_format", { range: "A2:A", ...late }],
    ["rules.add_conditional_format", { range: "Plan!A1", ...late }],
    ["rules.update_conditional_format", { index: 1, range: "C2:C4", ...dear }],
    [
      "rules.list_conditional_formats",
      {},
      [
        { sheet: "Sales", index: 0, ranges: ["'Sales'!A2:A"], ...late },
        { sheet: "Sales", index: 1, ranges: ["'Sales'!C2:C4"], ...dear },
        { sheet: "Plan", index: 0, ranges: ["'Plan'!A1"], ...late },
      ],
    ],
    ["rules.delete_conditional_format", { sheet: "Sales", index: 0 }],
    ["rules.list_conditional_formats", {}, [has({ index: 0, ...dear }), has({ sheet: "Plan" })]],
  ],

  "a chart keeps what an update does not name, through every type": [
    ["charts.create", { range: "A1:C4", type: "column", title: "Sold" }, { chart_id }],
    [
      "charts.list",
      {},
      [has({ chart_id, type: "column", data: [A, B, C], sheet: "Sales", anchor: "D1" })],
    ],
    (state) => Object.assign(salesIn(state).charts[0].spec, { subtitle: "Set in Sheets" }),
    ["charts.update", { chart_id, type: "bar" }],
    ["charts.update", { chart_id, range: "A1:B4" }],
    ...["pie", "line", "area", "scatter"].map((type) => ["charts.update", { chart_id, type }]),
    ["charts.resize", { chart_id, width: 300, height: 200 }],
    ["charts.move", { chart_id, anchor }],
    [
      "charts.get",
      { chart_id },
      {
        chart_id,
        title: "Sold",
        type: "scatter",
        data: [A, B],
        sheet: "Plan",
        anchor: "C2",
        width: 300,
        height: 200,
        spec: has({ subtitle: "Set in Sheets" }),
      },
    ],
    ["charts.delete", { chart_id }],
    ["charts.list", {}, []],
  ],

  "a pivot table counts columns from its source's edge, and leaves its sheet when it goes": [
    ["pivot.create", { anchor, source: "B1:C4", rows: ["B"], values: total }, { anchor }],
    (state) =>
      expect.soft(cellAt(state.books.book1.sheets[1], 1, 2).pivotTable).toMatchObject({
        rows: [{ sourceColumnOffset: 0 }],
        values: [{ sourceColumnOffset: 1, summarizeFunction: "SUM" }],
      }),
    [
      "pivot.list",
      {},
      [{ anchor, source: "'Sales'!B1:C4", rows: ["B"], columns: [], values: total }],
    ],
    ["pivot.update", { anchor, columns: ["C"] }],
    ["pivot.get", { anchor }, has({ rows: ["B"], columns: ["C"], values: total })],
    ["pivot.delete", { anchor }],
    ["pivot.get", { anchor }, refused("NOT_FOUND", "No pivot table")],
    ["values.read", { range: "Plan" }, [["Region"], ["north"]]],
  ],

  "a filter view is listed as it was given, and changes no cell": [
    [
      "filter_sort.create_filter_view",
      { title: "Dear", range: "A1:C4", filters, sort_by: ["-C", "A"] },
      { view_id: 101 },
    ],
    ["filter_sort.create_filter_view", { title: "All", range: "Plan!A:B" }, { view_id: 102 }],
    ["filter_sort.delete_filter_view", { view_id: 102 }],
    [
      "filter_sort.list_filter_views",
      {},
      [{ view_id: 101, title: "Dear", range: "'Sales'!A1:C4", sort_by: ["-C", "A"], filters }],
    ],
    ["values.read", {}, SALES],
  ],
};
