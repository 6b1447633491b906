import { expect, test } from "vitest";
import { texts } from "../../../test/helpers.js";
import { newSheet, newState, simulate } from "./simulator/index.js";
import { serve } from "./support/serve.js";

const TABLE = [
  ["Region", "Units"],
  ["North", 1],
  ["South", 2],
];
const SORT = { sort_by: ["A"], header: true, dry_run: true };

async function withSheet() {
  const served = await serve({ requestsPerMinute: 10_000 });
  const state = newState();
  served.google.override = (request) => simulate(state, request);
  const fill = (rows) => {
    state.books.book1.sheets = [newSheet({ sheetId: 0, title: "Sales" }, rows)];
  };
  return { ...served, fill };
}

test("every action uses a header under a title or an empty row", async () => {
  const { send, fill } = await withSheet();
  for (const [rows, row] of [
    [[["Sales report 2026"], [], ...TABLE], 3],
    [[[], ...TABLE], 2],
    [[["", "Sales"], ["In units"], ...TABLE], 3],
    [[["Sales"], ["Region", "Units", 2026], ["North", 1, 5], ["South", 2, 6]], 2],
    [[["Sales", "May"], [], ["Region", "Units", 1, 2], ["North", 3, 4, 5]], 3],
  ]) {
    fill(rows);
    const label = JSON.stringify(rows);
    const note = expect.stringContaining(`Row ${Number(row)} of Sales was taken as the header`);
    const sum = { jq_filter: "map(.Units) | add" };
    expect
      .soft(texts(await send("values.read", { header: true }, sum)), label)
      .toEqual(["3", note]);
    for (const [name, args] of [
      ["values.batch_read", { ranges: ["Sales"], header: true }],
      ["analysis.column_analysis"],
      ["analysis.summary"],
    ]) {
      expect
        .soft(texts(await send(name, args)), label)
        .toEqual([expect.stringContaining("Units"), note]);
    }

    const range = "Sales!A1:D9";
    const values = [{ column: "B", summarize: "sum" }];
    for (const [name, args, first] of [
      ["filter_sort.sort_range", { ...SORT, range }, row],
      ["filter_sort.set_basic_filter", { range }, Number(row) - 1],
      ["filter_sort.create_filter_view", { range, title: "All" }, Number(row) - 1],
      ["charts.create", { range, type: "line" }, Number(row) - 1],
      ["pivot.create", { source: range, anchor: "F1", rows: ["A"], values }, Number(row) - 1],
    ]) {
      const [plan] = texts(await send(name, Object.assign({ dry_run: true }, args)));
      expect.soft(plan, label).toMatch(new RegExp(`startRowIndex"?: ?${Number(first)}\\b`));
    }
  }
});

test("a range that starts lower or further right keeps its edges", async () => {
  const { send, data, fill } = await withSheet();
  fill([[], [], ["", "Sales"], ...TABLE.map((row) => ["", ...row])]);
  const range = "B3:C6";
  expect(texts(await send("values.read", { range, header: true }))[1]).toContain("Row 4 of Sales");
  const { would_send } = await data("filter_sort.sort_range", { ...SORT, range, sort_by: ["B"] });
  expect(would_send.body.requests[0].sortRange.range).toMatchObject({
    startRowIndex: 4,
    endRowIndex: 6,
    startColumnIndex: 1,
    endColumnIndex: 3,
  });
});

test("an ordinary header, with gaps or without, gets no note and is sorted under", async () => {
  const { send, fill } = await withSheet();
  for (const rows of [
    [],
    TABLE,
    [TABLE[0], [], ...TABLE.slice(1)],
    [["", "Units"], ...TABLE.slice(1)],
    [["Region"], ...TABLE.slice(1)],
    [["Name"], ["Ann"], ["Bob", "left in May"]],
    [
      ["", "Mon", "Tue"],
      ["Ann", "in", "out"],
    ],
  ]) {
    fill(rows);
    const label = JSON.stringify(rows);
    const notes = texts(await send("values.read", { header: true })).slice(1);
    const hasEmptyRow = rows.some((row) => row.length === 0);
    expect
      .soft(notes, label)
      .toEqual(hasEmptyRow ? [expect.stringMatching(/^\[NOTE\] Empty rows[^\n]*$/)] : []);
    const sorted = await send("filter_sort.sort_range", { ...SORT, range: "Sales" });
    expect.soft([sorted.isError ?? false, texts(sorted).length], label).toEqual([false, 1]);
  }
});

test("rows under a header are typed by column, and empty ones are not counted", async () => {
  const { send, fill } = await withSheet();
  fill([
    ["Zip", "Units", "Day"],
    ["01234", "$2", "12/1/2025"],
    [],
    ["99501", 1.5, "2/13/2026"],
    ["10001", "N/A"],
  ]);
  const read = async (more) =>
    texts(await send("values.read", { header: true, ...more }, { output_format: "json" }));
  const [rows, note] = await read();
  expect(JSON.parse(rows)).toEqual([
    { Zip: "01234", Units: 2, Day: "2025-12-01" },
    { Zip: "99501", Units: 1.5, Day: "2026-02-13" },
    { Zip: "10001", Units: null, Day: null },
  ]);
  expect(note).toContain("Empty rows were left out (1)");
  expect(JSON.parse((await read({ render: "formatted" }))[0])[0].Units).toBe("$2");
});

test("analysis types the columns as read does, but data_quality sees what is stored", async () => {
  const { send, fill } = await withSheet();
  fill([
    ["Zip", "Price", "Units"],
    ["01234", "$1,200.50", 1],
    [],
    ["99501", "(10.00)", "2"],
    ["10001", "N/A", 4],
  ]);
  const analyse = async (action) =>
    JSON.parse(texts(await send(`analysis.${action}`, {}, { output_format: "json" }))[0]);
  expect(await analyse("statistics")).toMatchObject([
    { name: "Price", count: 2, sum: 1190.5 },
    { name: "Units", count: 3, sum: 7 },
  ]);
  expect(await analyse("correlations")).toEqual([{ a: "Price", b: "Units", rows: 2, r: -1 }]);
  expect(await analyse("column_analysis")).toMatchObject([
    { type: "string", empty: 0 },
    { type: "number", empty: 1 },
    { type: "number", empty: 0 },
  ]);
  expect(await analyse("data_quality")).toMatchObject([
    { at: "3:3", problem: "empty_row" },
    { at: "C4", problem: "number_as_text" },
  ]);
});
