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

test("a read and a sort name a header under a title or an empty row", async () => {
  const { send, fill } = await withSheet();
  for (const [rows, row] of [
    [[["Sales report 2026"], [], ...TABLE], 3],
    [[[], ...TABLE], 2],
    [[["", "Sales"], ["In units"], ...TABLE], 3],
    [[["Sales"], ["Region", "Units", 2026], ["North", 1, 5], ["South", 2, 6]], 2],
    [[["Sales", "May"], [], ["Region", "Units", 1, 2], ["North", 3, 4, 5]], 3],
  ]) {
    fill(rows);
    const range = `'Sales'!A${Number(row)}:F`;
    const label = JSON.stringify(rows);
    for (const [name, args, output] of [
      ["values.read", { header: true }, { jq_filter: "map(.Units) | add" }],
      ["values.batch_read", { ranges: ["Sales"], header: true }],
      ["analysis.column_analysis"],
      ["analysis.summary"],
    ]) {
      const note = texts(await send(name, args, output)).at(-1);
      expect.soft(note, JSON.stringify([name, rows])).toContain(`use the range ${range}10.`);
    }
    const sum = { jq_filter: "map(.Units) | add" };
    expect
      .soft(texts(await send("values.read", { range, header: true }, sum)), label)
      .toEqual(["3"]);

    const [plan, note] = texts(await send("filter_sort.sort_range", { ...SORT, range: "Sales" }));
    expect.soft(plan, label).toMatch(/startRowIndex"?: ?1\b/);
    expect.soft(note, label).toContain(`the range to use is ${range}.`);
    expect.soft(texts(await send("filter_sort.sort_range", { ...SORT, range }))).toHaveLength(1);
  }
});

test("the rows in that advice are the sheet's, and its range keeps the caller's edges", async () => {
  const { send, fill } = await withSheet();
  fill([[], [], ["", "Sales"], ...TABLE.map((row) => ["", ...row])]);
  const range = "B3:C6";
  expect(texts(await send("values.read", { range, header: true }))[1]).toMatch(
    /Row 3 was .* row 4, use the range 'Sales'!B4:C6/,
  );
  const sort = { ...SORT, range, sort_by: ["B"] };
  expect(texts(await send("filter_sort.sort_range", sort))[1]).toContain("'Sales'!B4:C6.");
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
    expect.soft(texts(await send("values.read", { header: true })), label).toHaveLength(1);
    const sorted = await send("filter_sort.sort_range", { ...SORT, range: "Sales" });
    expect.soft([sorted.isError ?? false, texts(sorted).length], label).toEqual([false, 1]);
  }
});
