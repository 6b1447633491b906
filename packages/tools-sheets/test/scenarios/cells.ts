import { expect } from "vitest";
import { cellAt } from "../simulator/grid.js";
import { has, salesIn } from "./matchers.js";

const uri = "https://example.com/";
const B2 = { range: "B2" };
const formatOfB2 = (format) => ["format.get_format", B2, [{ cell: "'Sales'!B2", ...format }]];
const linksIn = (state) =>
  salesIn(state).cells.map((row) => row[0].userEnteredFormat?.textFormat?.link?.uri);
const bordersAt = (state, row, column) =>
  cellAt(salesIn(state), row, column).userEnteredFormat?.borders;
const putAt = (row, column, cell) => (state) =>
  Object.assign(cellAt(salesIn(state), row, column), cell);
const formula = (formulaValue, effectiveValue) => ({
  userEnteredValue: { formulaValue },
  effectiveValue,
});

export const CELLS = {
  "replace keeps to its range, its case and whole cells, and skips formulas": [
    putAt(4, 0, formula('="North"', { stringValue: "North" })),
    [
      "values.replace",
      { range: "A1:A9", find: "North", replacement: "Up", match_case: true, whole_cell: true },
      { cells: 1, occurrences: 1 },
    ],
    ["values.replace", { find: "NORTH", replacement: "$&N" }, { cells: 2, occurrences: 3 }],
    ["values.read", { range: "A2:A5" }, [["Up"], ["South"], ["$&N by $&N"], ["North"]]],
    ["values.read", { range: "Plan!A2" }, [["$&N"]]],
    ["values.replace", { find: "West", replacement: "W" }, { cells: 0, occurrences: 0 }],
  ],

  "each format leaves the others alone, until they are cleared": [
    ["format.set_background", { ...B2, background: "#0000ff" }],
    ["format.set_text_format", { ...B2, bold: true, font: "Arial", size: 14 }],
    ["format.set_text_format", { ...B2, bold: false, color: "#336699" }],
    ["format.set_number_format", { ...B2, type: "percent", pattern: "0.0%" }],
    ["format.set_alignment", { ...B2, vertical: "middle", wrap: true }],
    ["format.apply_preset", { range: "B2:B3", preset: "header" }],
    formatOfB2({
      background: "#e8eaed",
      bold: true,
      font: "Arial",
      size: 14,
      color: "#336699",
      type: "percent",
      pattern: "0.0%",
      horizontal: "center",
      vertical: "middle",
      wrap: true,
    }),
    ["format.clear_format", B2],
    ["format.get_format", { range: "Sales" }, [has({ cell: "'Sales'!B3", bold: true })]],
    ["format.set_background", { ...B2, background: "#00f" }],
    formatOfB2({ background: "#0000ff" }),
    ["values.read", B2, [[1]]],
  ],

  "borders go on the sides that are named, and none erases one": [
    ["format.set_borders", { range: "B2:C3", sides: ["top", "inner"], style: "dashed" }],
    ["format.set_borders", { range: "B2:C3", sides: ["right"], color: "#ff0000" }],
    ["format.set_borders", { range: "C2", sides: ["top"], style: "none" }],
    (state) => {
      const dashed = { style: "DASHED" };
      const red = { style: "SOLID", colorStyle: { rgbColor: { red: 1, green: 0, blue: 0 } } };
      expect.soft(bordersAt(state, 1, 1)).toEqual({ top: dashed, bottom: dashed, right: dashed });
      expect.soft(bordersAt(state, 1, 2)).toEqual({ left: dashed, bottom: dashed, right: red });
      expect.soft(bordersAt(state, 3, 1)).toBeUndefined();
    },
  ],

  "a link comes and goes, and the cell's text and format stay": [
    ["format.set_text_format", { range: "A2", italic: true }],
    ["cells.set_hyperlink", { range: "A2:A3", url: uri }],
    ["cells.clear_hyperlink", { range: "A1:A2" }],
    (state) => expect.soft(linksIn(state)).toEqual([undefined, undefined, uri, undefined]),
    ["format.get_format", { range: "A2" }, [{ cell: "'Sales'!A2", italic: true }]],
    ["values.read", { range: "A2:A3" }, [["North"], ["South"]]],
  ],

  "a link on part of a text is cleared, and one that is the cell's content is named": [
    putAt(3, 0, {
      textFormatRuns: [{ format: { bold: true, link: { uri } } }, { startIndex: 5, format: {} }],
    }),
    putAt(3, 1, { ...formula(`=hyperlink("${uri}", "a")`, { stringValue: "a" }), hyperlink: uri }),
    putAt(3, 2, { ...formula("=B4", { stringValue: "a" }), hyperlink: uri }),
    putAt(3, 3, { chipRuns: [{ chip: { richLinkProperties: { uri } } }] }),
    putAt(3, 4, formula('="HYPERLINK("', { stringValue: "HYPERLINK(" })),
    ["cells.set_hyperlink", { range: "E4", url: uri }],
    [
      "cells.set_hyperlink",
      { range: "B4", url: uri },
      { done: true, still_linked: ["'Sales'!B4"] },
      "write over",
    ],
    [
      "cells.clear_hyperlink",
      { range: "4:4" },
      { done: true, still_linked: ["'Sales'!B4", "'Sales'!C4", "'Sales'!D4"] },
      "write over",
    ],
    (state) =>
      expect
        .soft(cellAt(salesIn(state), 3, 0).textFormatRuns)
        .toEqual([{ format: { bold: true } }, { startIndex: 5, format: {} }]),
  ],

  "validation is listed by runs, and cleared from part of one": [
    ["rules.add_data_validation", { range: "A2:A6", condition: "one_of_list", values: ["a", "b"] }],
    ["rules.add_data_validation", { range: "Plan!B1", condition: "boolean", strict: false }],
    ["rules.clear_data_validation", { range: "A4" }],
    [
      "rules.list_data_validations",
      {},
      [
        { range: "'Sales'!A2:A3", condition: "one_of_list", values: ["a", "b"], strict: true },
        { range: "'Sales'!A5:A6", condition: "one_of_list", values: ["a", "b"], strict: true },
        { range: "'Plan'!B1", condition: "boolean", values: [], strict: false },
      ],
    ],
  ],

  "analysis works on what the sheets hold": [
    [
      "analysis.summary",
      {},
      [
        { sheet: "Sales", used_rows: 4, used_columns: 3, fields: ["Region", "Units", "Price"] },
        { sheet: "Plan", used_rows: 2, used_columns: 1, fields: ["Region"] },
      ],
    ],
    ["analysis.correlations", {}, [{ a: "Units", b: "Price", rows: 3, r: -1 }]],
    [
      "analysis.compare_ranges",
      { range: "A1:A2", other: "Plan!A1:A2" },
      [{ cell: "'Sales'!A2", value: "North", other_cell: "'Plan'!A2", other_value: "north" }],
    ],
    putAt(5, 3, formula("=NOW()/0", { errorValue: { type: "DIVIDE_BY_ZERO" } })),
    [
      "analysis.formula_audit",
      { range: "C3:E9" },
      [has({ cell: "'Sales'!D6", error: "DIVIDE_BY_ZERO", volatile: true, external: false })],
    ],
  ],
};
