import fc from "fast-check";
import { expect, test } from "vitest";
import { noticeOf, SEED, texts } from "../../../test/helpers.js";
import {
  columnIndex,
  columnName,
  formatBounds,
  formatRange,
  parseBounds,
  parseQualified,
} from "../src/spreadsheet/a1.js";
import { parseReference } from "../src/spreadsheet/reference.js";
import { serve } from "./support/serve.js";
import { grid, SPREADSHEET } from "./support/workbook.js";

async function holding(values, range = "Sales!A1:Z9999") {
  const served = await serve();
  served.google.override = ({ path }) =>
    path.includes("/values/") ? { body: { range, values } } : undefined;
  return served;
}

test.each([
  ["b2", grid([1, 2], [1, 2])],
  ["$B$2:$AA$9", grid([1, 9], [1, 27])],
  ["D9:B2", grid([1, 9], [1, 4])],
  ["B:D", grid([], [1, 4])],
  ["2:9", grid([1, 9], [])],
  ["B2:D", grid([1], [1, 4])],
  ["B2:9", grid([1, 9], [1])],
  ...["", "B", "2", "A0", "B2:", ":B2", "B:2", "A1:B2:C3", "ABCD1", "B:D9"].map((text) => [
    text,
    undefined,
  ]),
])("the cells %j", (text, bounds) => {
  expect(parseBounds(text)).toEqual(bounds);
});

test("any title and bounds survive being written and read", () => {
  const span = (most) =>
    fc
      .tuple(fc.nat(most), fc.option(fc.integer({ min: 1, max: 50 }), { nil: undefined }))
      .map(([start, size]) => [start, size && start + size]);
  const title = fc.string({
    minLength: 1,
    unit: fc.constantFrom("'", "!", ":", " ", "A", "1", "\n", "🌵"),
  });
  fc.assert(
    fc.property(title, span(1e6), span(18_000), (name, rows, columns) => {
      fc.pre(rows[1] !== undefined || columns[1] !== undefined);
      const read = parseQualified(formatRange(name, grid(rows, columns)));
      const { startRowIndex = 0, startColumnIndex = 0 } = read.bounds;
      expect([read.title, { ...read.bounds, startRowIndex, startColumnIndex }]).toEqual([
        name,
        grid(rows, columns),
      ]);
      expect(columnIndex(columnName(columns[0]))).toBe(columns[0]);
    }),
    { seed: SEED, numRuns: 500 },
  );
  expect(formatBounds(grid([1], []))).toBe("A2:ZZZ");
});

test.each([
  [" a-b_1 ", undefined],
  ["https://docs.google.com/spreadsheets/d/a-b_1/edit?gid=3#gid=4", 4],
  ["docs.google.com/spreadsheets/u/1/d/a-b_1", undefined],
  ["https://drive.google.com/open?id=a-b_1", undefined],
  ["https://drive.google.com/file/d/a-b_1/view?usp=sharing", undefined],
])("the spreadsheet %j", (text, gid) => {
  expect(parseReference(text)).toEqual({ id: "a-b_1", gid });
});

test.each([
  "",
  "https://example.com/d/x",
  "https://docs.google.com/spreadsheets/d/e/2PACX/pubhtml",
])("%j is no spreadsheet", (text) => {
  expect(() => parseReference(text)).toThrow("not a spreadsheet");
});

test("a sheet that is named like a cell must be quoted, and any title reaches Google whole", async () => {
  const { google, data, error } = await serve();
  const sheets = ["Q1", "a/b?c#d%", "Go! team"].map((title, sheetId) => ({
    properties: { title, sheetId },
  }));
  google.override = ({ query }) =>
    query.fields ? { body: { ...SPREADSHEET, sheets } } : undefined;
  expect((await error("values.clear", { range: "Q1" })).suggestion).toContain("'Q1'");
  expect(await data("values.clear", { range: "'Q1'" })).toEqual({ cleared: "'Q1'" });
  expect(await data("values.clear", { range: "a/b?c#d%" })).toEqual({ cleared: "'a/b?c#d%'" });

  google.override = ({ query }) => ({
    body: query.fields ? { ...SPREADSHEET, sheets } : { range: "'Go! team'!A1" },
  });
  await data("values.read", { range: "Go! team" });
  expect(google.requests.at(-1).path).toMatch(/values\/'Go! team'$/);
});

test("a read that names its sheet takes one request", async () => {
  const { google, data } = await serve();
  await data("values.read", { range: "Sales!A:A" });
  expect(google.requests).toHaveLength(1);
});

test("no column is lost to a blank, repeated or awkward heading", async () => {
  const { data } = await holding(
    [["a", "", "a", "__proto__", " B "], [1, 2, 3, 4, 5, 6], [], ["", false]],
    "Sales!A1:F4",
  );
  const rows = await data("values.read", { header: true });
  expect(Object.keys(rows[0])).toEqual(["a", "B", "a_C", "__proto__", "B_E", "F"]);
  expect(rows.map(Object.values)).toEqual([
    [1, 2, 3, 4, 5, 6],
    [null, false, null, null, null, null],
  ]);
});

test("a large sheet is cut to the budget, while jq and stats see every row", async () => {
  const rows = Array.from({ length: 9000 }, (_, n) => [`item ${n}`, n]);
  const { send, data } = await holding([["name", "n"], ...rows]);
  const read = ["values.read", { header: true }];
  expect(noticeOf(await send(...read))).toContain("read_result");
  expect(await data(...read, { jq_filter: "map(.n) | add" })).toBe((8999 * 9000) / 2);
  expect(await data(...read, { stats_only: true })).toMatchObject({ count: 9000 });
});

test("data_quality names each kind of problem at its place", async () => {
  const { data } = await holding(
    [["n"], [1], [1], [], ["7"], ["#N/A (No match.)"], [true], [2], [3]],
    "Sales!C5:C20",
  );
  expect(
    (await data("analysis.data_quality")).map(({ at, problem }) => `${at} ${problem}`),
  ).toEqual([
    "7:7 duplicate_row",
    "8:8 empty_row",
    "C9 number_as_text",
    "C10 error_value",
    "C11 mixed_type",
  ]);
});

test("statistics with no answer are null, and large numbers keep their spread", async () => {
  const { data } = await holding([
    ["flat", "large", "one"],
    [0.1, 1e15 + 1, 5],
    [0.1, 1e15 + 2],
    [0.1, 1e15 + 3],
  ]);
  expect((await data("analysis.statistics")).map(({ stdev }) => stdev)).toEqual([0, 1, null]);
  expect((await data("analysis.correlations")).map(({ r }) => r)).toEqual([null, null, null]);
});

test("statistics and correlations count the filled cells that they skip", async () => {
  const { send } = await holding([
    ["name", "n", "m"],
    ["a", 10, 1],
    ["b", "about 9", 2],
    ["c", "#DIV/0!", ""],
    ["d", 20, 4],
  ]);
  const note = expect.stringContaining("skipped: 2 in column B.");
  const first = (name, field) => send(`analysis.${name}`, {}, { jq_filter: `.[0].${field}` });
  expect(texts(await first("statistics", "sum"))).toEqual(["30", note]);
  expect(texts(await first("correlations", "rows"))).toEqual(["2", note]);
});

test.each(["flat", "union"])(
  "spreadsheetId stands for spreadsheet, and the %s listing leaves it out",
  async (schemaStyle) => {
    const { tools, data, error } = await serve({ schemaStyle });
    for (const spreadsheet of [undefined, null, "book1"]) {
      const named = { spreadsheet, spreadsheetId: "book1", range: "Sales!A1" };
      expect(await data("values.read", named)).toEqual([["Region"]]);
    }
    expect(
      await data("spreadsheet.batch_get", { spreadsheet: null, spreadsheetIds: "book1" }),
    ).toMatchObject([{ title: "Budget" }]);
    expect(await error("values.read", { spreadsheetId: "book2" })).toMatchObject({
      code: "VALIDATION_ERROR",
      message: expect.stringContaining("spreadsheetId"),
    });
    expect(JSON.stringify(tools)).not.toContain("spreadsheetId");
  },
);
