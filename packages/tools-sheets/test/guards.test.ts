import { existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { expect, test } from "vitest";
import { scratchFolder } from "../../../test/helpers.js";
import { serve } from "./support/serve.js";

const values = [
  [1, 2],
  [3, 4],
];

async function expectRefused(served, code, calls) {
  for (const [name, args, words = ""] of calls) {
    const error = await served.error(name, args);
    expect.soft(error, name).toMatchObject({ code, suggestion: expect.stringMatching(/\w/) });
    expect.soft(`${error.message} ${error.suggestion}`, name).toContain(words);
  }
  expect(served.google.changes()).toEqual([]);
}

test("the cap holds for whatever overwrites or erases cells, in a dry run too", async () => {
  const served = await serve({ maxCells: 2 });
  const range = "A1:B2";
  await expectRefused(served, "LIMIT_EXCEEDED", [
    ["values.write", { range, values, dry_run: true }, "4 cells, and the cap is 2"],
    ["values.append", { range, values }],
    ["values.batch_write", { data: values.map((row) => ({ range, values: [row] })) }],
    ["values.clear", { range: "A:A" }, "100 cells"],
    ["values.batch_clear", { ranges: ["A1:A2", "B1"] }],
    ["values.replace", { find: "north", replacement: "x" }, "3 cells"],
    ["cells.copy", { range: "A1", to: range }],
    ["cells.cut", { range, to: "C1" }],
    ["cells.merge", { range }],
    ["dimensions.delete", { range: "2:2" }, "6 cells"],
    ["filter_sort.sort_range", { range, sort_by: ["A"], header: false }],
    ["sheet.update", { sheet: "Sales", rows: 99 }, "6 cells"],
  ]);
  expect(
    await served.data("values.write", { range, values: [[1, 2]], dry_run: true }),
  ).toMatchObject({ cells: 2 });
});

test("the default cap is 50,000 cells", async () => {
  const { data, error } = await serve();
  const rows = Array(5000).fill(Array(10).fill(1));
  expect(await data("values.write", { range: "A1", values: rows })).toMatchObject({
    cells: 50_000,
  });
  expect((await error("values.write", { range: "A1", values: [...rows, [1]] })).code).toBe(
    "LIMIT_EXCEEDED",
  );
});

test("text becomes a formula only when that is asked for", async () => {
  const served = await serve();
  const replace = { find: "No", replacement: "=No" };
  await expectRefused(served, "VALIDATION_ERROR", [
    ["values.replace", replace, "'Sales'!A2 into a formula"],
    ["values.replace", { find: "South", replacement: "+NOW()" }],
    ["values.replace", { find: "South", replacement: "007" }, "'Sales'!A3 into a number"],
    ["values.replace", { find: "South", replacement: "1/2" }],
    ["values.replace", { find: "South", replacement: "1E5" }],
    ["values.replace", { find: "South", replacement: "May 5" }],
    ["values.replace", { find: "South", replacement: "true" }],
    [
      "rules.add_data_validation",
      { range: "A1", condition: "one_of_list", values: ["a", "=NOW()"] },
      "one_of_range",
    ],
    [
      "rules.add_data_validation",
      { range: "A1", condition: "number_eq", values: ["=B1"] },
      "custom_formula",
    ],
  ]);
  expect(await served.data("values.replace", { ...replace, parse: true })).toMatchObject({
    cells: 3,
  });
});

test("replace looks at a number behind its format, and not at a formula's result", async () => {
  const { google, data, error } = await serve();
  const values = [
    { userEnteredValue: { formulaValue: "=B2" }, formattedValue: "total" },
    { userEnteredValue: { numberValue: 1234 }, formattedValue: "$1,234" },
  ];
  const sheets = [{ properties: { title: "Sales" }, data: [{ rowData: [{ values }] }] }];
  google.override = ({ query }) =>
    query.fields.includes("rowData") ? { body: { sheets } } : undefined;
  const replace = (find, replacement) => ["values.replace", { find, replacement, dry_run: true }];
  expect((await error(...replace("1234", "=NOW()"))).message).toContain("B1 into a formula");
  expect(await data(...replace("total", "=NOW()"))).toMatchObject({ cells: 0 });
  expect(await data(...replace("34", "35"))).toMatchObject({ cells: 1 });
});

test("closing a link names what is still open", async () => {
  const { google, data } = await serve();
  const permissions = ["anyone", "domain", "user"].map((type) => ({
    id: type,
    type,
    role: "reader",
  }));
  google.override = ({ method }) => (method === "GET" ? { body: { permissions } } : undefined);
  expect(await data("sharing.set_link_sharing", { role: "none" })).toMatchObject({
    still_open: [{ permission_id: "domain" }],
  });
  expect(google.changes()).toMatchObject([{ path: expect.stringMatching(/anyone$/) }]);
});

test("a request that makes no sense is refused before any change", async () => {
  await expectRefused(await serve(), "VALIDATION_ERROR", [
    ["values.read", { spreadsheet: "My budget" }, "not a spreadsheet's id"],
    ["values.read", { range: "Sales!A0" }, "not a range"],
    ["values.write", { range: "A1:B1", values }, "do not fit"],
    ["sheet.update", { sheet: "Sales" }, "changes nothing"],
    ["cells.add_note", { range: "A1:A2", note: "x" }, "more than one cell"],
    ["cells.set_hyperlink", { range: "A1", url: "example.com" }, "https://"],
    ["format.set_background", { range: "A1", background: "red" }, "not a colour"],
    ["dimensions.delete", { range: "A1:B2" }, "neither whole rows"],
    ["dimensions.delete", { range: "Sales" }, "neither whole rows"],
    ["dimensions.move", { range: "2:3", before: "C" }, "no place for rows"],
    [
      "rules.add_conditional_format",
      { range: "A1", condition: "number_between", values: [1], bold: true },
      "at least 2",
    ],
    [
      "rules.add_data_validation",
      { range: "A1", condition: "date_after", values: ["Today"] },
      "no relative date",
    ],
    ["filter_sort.sort_range", { range: "A:C", sort_by: ["Qty"], header: true }, "from A to C"],
    ["charts.create", { range: "A:C", type: "pie" }, "one series"],
    [
      "pivot.create",
      { anchor: "B3", source: "A:C", values: [{ column: "B", summarize: "sum" }] },
      "not empty",
    ],
    [
      "pivot.create",
      { anchor: "F9", source: "Sales", values: [{ column: "B", summarize: "sum" }] },
      "inside the source",
    ],
    ["pivot.update", { anchor: "'Bob''s list'!C2", source: "Bob's list" }, "inside the source"],
    [
      "filter_sort.set_basic_filter",
      { range: "A:C", filters: ["B", "b"].map((column) => ({ column, condition: "blank" })) },
      "one condition",
    ],
    [
      "advanced.add_protected_range",
      { range: "A1", warning_only: true, editors: ["a@example.com"] },
      "not both",
    ],
    ["sharing.remove_permission", { permission_id: ".." }, "not an id"],
    ["sharing.share", { email: "bob@example.com", role: "owner" }],
    ["sharing.share", { email: "nope", role: "reader", dry_run: true }, "email address"],
    ["advanced.add_protected_range", { range: "A1", editors: ["nope"] }, "email address"],
    ["versions.export_version", { path: "out.sh" }, ".xlsx"],
  ]);
});

test("what does not exist is named, with what does", async () => {
  await expectRefused(await serve(), "NOT_FOUND", [
    ["values.clear", { range: "Sale!A1" }, "'Sales', 'Bob''s list'"],
    ["values.clear", { range: "" }, "Units"],
    [
      "values.read",
      { spreadsheet: "https://docs.google.com/spreadsheets/d/book1/edit#gid=5" },
      "no sheet 5",
    ],
    ["charts.delete", { chart_id: 99 }],
    ["pivot.delete", { anchor: "A1" }],
    ["versions.delete_snapshot", { snapshot_id: "book1" }, "not a snapshot"],
    ["advanced.delete_named_range", { name: "Nope" }],
    ["advanced.delete_metadata", { key: "nope" }],
  ]);
});

test("a number that is one sheet's id and another's title is refused, and each can be named", async () => {
  const served = await serve();
  const sheets = Object.entries({ 7: "Plan", 14: "7", 3: "3" }).map(([id, title]) => ({
    properties: { sheetId: Number(id), title },
  }));
  served.google.override = () => ({ body: { properties: { title: "Budget" }, sheets } });
  await expectRefused(served, "VALIDATION_ERROR", [
    ["sheet.delete", { sheet: 7 }, "'7' for the first or 'Plan' for the second"],
    ["sheet.delete", { sheet: "7" }],
  ]);
  const idOf = async (sheet) => (await served.data("sheet.get", { sheet })).id;
  expect(await Promise.all(["'7'", 14, "'Plan'", "Plan", 3].map(idOf))).toEqual([14, 14, 7, 7, 3]);
});

test("public links and ownership need their flags, and closing a link needs none", async () => {
  const served = await serve();
  const link = { id: "anyoneWithLink", type: "anyone", role: "reader" };
  served.google.override = ({ method }) =>
    method === "GET" ? { body: { permissions: [link] } } : undefined;
  await expectRefused(served, "NOT_ALLOWED", [
    ["sharing.set_link_sharing", { role: "reader" }, "--sheets-allow-public-links"],
    [
      "sharing.update_permission",
      { permission_id: link.id, role: "writer" },
      "--sheets-allow-public-links",
    ],
    [
      "sharing.transfer_ownership",
      { email: "bob@example.com" },
      "--sheets-allow-ownership-transfer",
    ],
  ]);
  await served.data("sharing.set_link_sharing", { role: "none" });
  expect(served.google.changes()).toMatchObject([
    { method: "DELETE", path: expect.stringMatching(/anyoneWithLink$/) },
  ]);
});

test("changes to permissions go one at a time", async () => {
  const { google, data } = await serve();
  const events = [];
  google.override = async () => {
    events.push("start");
    await setTimeout(30);
    events.push("end");
  };
  await Promise.all(
    ["a", "b"].map((name) =>
      data("sharing.share", { email: `${name}@example.com`, role: "reader" }),
    ),
  );
  expect(events).toEqual(["start", "end", "start", "end"]);
});

test("a title stays text in a Drive search", async () => {
  const { google, data } = await serve();
  await data("spreadsheet.list", { spreadsheet: null, title: "Bob's \\" });
  expect(google.requests[0].query.q).toMatch(/ and name contains 'Bob\\'s \\\\'$/);
  expect(google.requests[0].query.corpora).toBe("allDrives");
});

test("an export is a new file under the root, of the revision that was asked for", async () => {
  const served = await serve();
  const { root, data } = served;
  const outside = scratchFolder();
  symlinkSync(outside, join(root, "link"), "junction");
  writeFileSync(join(root, "mine.csv"), "mine");
  const paths = ["../a.csv", "link/a.csv", ".git/a.csv", "mine.csv", "mine.csv/a.csv"];
  await expectRefused(
    served,
    "PATH_REFUSED",
    paths.map((path) => ["versions.export_version", { path }]),
  );
  expect([readdirSync(outside), readFileSync(join(root, "mine.csv"), "utf8")]).toEqual([
    [],
    "mine",
  ]);

  await data("versions.export_version", { path: "out/old.CSV", dry_run: true });
  expect(existsSync(join(root, "out"))).toBe(false);
  await data("versions.export_version", { path: "out/old.CSV", revision_id: "5" });
  expect(readFileSync(join(root, "out/old.CSV"), "utf8")).toBe("as,it,was");
});

test("an export link to another host, or a web page for a file, leaves no file", async () => {
  const { google, root, error } = await serve();
  const elsewhere = (await serve()).google;
  google.override = () => ({ body: { exportLinks: { "text/csv": `${elsewhere.url}/x` } } });
  expect((await error("versions.export_version", { path: "a.csv", revision_id: "5" })).code).toBe(
    "TOOL_FAILURE",
  );
  google.override = () => ({ body: "<html>", headers: { "content-type": "text/html" } });
  expect((await error("versions.export_version", { path: "a.csv" })).code).toBe("TOOL_FAILURE");
  expect([elsewhere.requests, readdirSync(root)]).toEqual([[], []]);
});

test.each([
  [
    "a.csv",
    '=1+1,"=a,""b""",-5,-$4.50,-,"x,\n=y"\r\n@é,+1+a',
    `'=1+1,"'=a,""b""",-5,-$4.50,-,"x,\n=y"\r\n'@é,'+1+a`,
  ],
  ["a.tsv", "a,=b\t=1+1", "a,=b\t'=1+1"],
])("text in %s cannot run as a formula", async (path, body, saved) => {
  const { google, root, data } = await serve();
  google.override = () => ({ body, headers: { "content-type": "text/csv" } });
  await data("versions.export_version", { path });
  expect(readFileSync(join(root, path), "utf8")).toBe(saved);
});
