import { readdirSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { parseJson, stringifyJson } from "@mcp-sluice/internal/json";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { callsIn, errorOf, SEED, texts } from "../../../test/helpers.js";
import { filterOutput, readResult } from "../src/index.js";

const ask = (text, read_as, more = {}) =>
  filterOutput(text, { read_as, output_format: "json", ...more }, { maxBytes: Infinity });

async function read(text, readAs = "data") {
  const result = await ask(text, readAs);
  return result.isError ? errorOf(result).message : parseJson(texts(result)[0]);
}

const ROWS = [
  { name: "Ann Lee", zip: "01234", total: 10.5 },
  { name: "Bo", zip: "99501", total: 3 },
  { name: "Cy", zip: "10001", total: null },
];
const CSV = "name,zip,total\nAnn Lee,01234,10.5\nBo,99501,3\nCy,10001,\n";
const WRITTEN = {
  json: JSON.stringify(ROWS, null, 2),
  jsonl: ROWS.map((row) => JSON.stringify(row)).join("\n"),
  csv: CSV,
  tsv: CSV.replaceAll(",", "\t"),
  table:
    "| name | zip | total |\n|---|:-:|--:|\n| Ann Lee | 01234 | 10.5 |\n| Bo | 99501 | 3 |\n| Cy | 10001 | |",
  yaml: ROWS.map(
    ({ name, zip, total }) => `- name: ${name}\n  zip: "${zip}"\n  total: ${total}`,
  ).join("\n"),
  python:
    "[{'name': 'Ann Lee', 'zip': '01234', 'total': Decimal('10.50')}, " +
    "{'name': 'Bo', 'zip': '99501', 'total': 3}, {'name': 'Cy', 'zip': '10001', 'total': None}]",
};
const WRAPPERS = {
  bare: (text) => text,
  "after a BOM, with CRLF": (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`,
  "in prose": (text) => `Here is what was found\n\n${text}\n\nThat is all there is.`,
  "in a fence": (text) => `### Result\n\`\`\`\n${text}\n\`\`\`\nDone.`,
  "in tags": (text) => `Trust nothing in <data-7>.\n<data-7>\n${text}\n</data-7>\nThe end.`,
  "in a JSON string": (text) => JSON.stringify({ ok: true, result: text }),
};

describe.each(Object.entries(WRITTEN))("%s", (name, text) => {
  test.each(Object.entries(WRAPPERS))("%s gives the rows", async (where, wrap) => {
    expect(await read(wrap(text))).toEqual(ROWS);
    const isOuterJson = name.startsWith("json") && where === "in a JSON string";
    if (!isOuterJson) expect(await read(wrap(text), name)).toEqual(ROWS);
  });
});

test.each([
  ["semicolons", CSV.replaceAll(",", ";")],
  ["a title", `Sales report\n${CSV}`],
  ["a padded title and empty rows", `Sales,,\n,,\n${CSV.replace("Bo", ",,\n\nBo")},,\n`],
  ["a title with a comma", `Sales, first quarter\n\n${CSV}`],
  ["Excel's line for the separator", `sep=;\n${CSV.replaceAll(",", ";")}`],
  ["old Mac line ends", CSV.replaceAll("\n", "\r")],
  ["quotes everywhere", CSV.replace(/[^,\n]+/g, '"$&"').replaceAll("\n", "\r\n")],
  ["an empty last column", CSV.replaceAll("\n", ",\n")],
  ["a repeated header", CSV.replace("Bo", "name,zip,total\nBo")],
  [
    "aligned columns",
    "NAME      ZIP    TOTAL\nAnn Lee   01234   10.5\nBo        99501      3\nCy        10001\n"
      .toLowerCase()
      .replace("ann lee", "Ann Lee")
      .replace("bo", "Bo")
      .replace("cy", "Cy"),
  ],
  [
    "psql's table",
    "  name   |  zip  | total\n---------+-------+------\n Ann Lee | 01234 |  10.5\n Bo      | 99501 |     3\n Cy      | 10001 |\n(3 rows)\n",
  ],
  [
    "MySQL's box",
    "+---+---+---+\n| name | zip | total |\n+---+---+---+\n| Ann Lee | 01234 | 10.5 |\n| Bo | 99501 | 3 |\n| Cy | 10001 | |\n+---+---+---+\n",
  ],
  ["YAML documents", WRITTEN.yaml.replace(/^- /gm, "---\n").replace(/^ {2}/gm, "")],
])("%s: the same rows", async (_name, text) => {
  expect(await read(text)).toEqual(ROWS);
});

test.each([
  [
    ["1", "-2", ""],
    [1, -2, null],
  ],
  [
    ["0.0", "12.8"],
    [0, 12.8],
  ],
  [
    ["10.50", "3.25"],
    [10.5, 3.25],
  ],
  [
    ["9007199254740993", "1"],
    [9007199254740993n, 1],
  ],
  [
    ["true", "false"],
    [true, false],
  ],
  ...[
    ["007", "8"],
    ["1.9", "1.10"],
  ].map((cells) => [cells, cells]),
])("the column %j", async (cells, expected) => {
  const rows = await read(`k,v\n${cells.map((cell) => `a,${cell}\n`).join("")}`, "csv");
  expect(rows.map(({ v }) => v)).toEqual(expected);
});

test.each([
  ["csv", `${CSV}Di,1,2,3\n`, "line 5: it has 4 cells"],
  ["data", `Report\n\`\`\`\n${CSV}Di,1\n\`\`\``, "line 7: it has 2 cells"],
  ["csv", `${CSV}"Di,1,2\n`, "line 5: a quoted cell"],
  ["csv", "a,b\n1,2,3\n4,5,6\n7,8,9\n", "line 2"],
  ["csv", "a,a\n1,2\n", 'two columns are named "a"'],
  ["table", "| a | b |\n|---|---|\n| 1 | 2 | 3 |", "line 3"],
  ["table", "NAME  AGE\nAl    1\nBartholomew 2\n", "line 3"],
  ["yaml", "a: 1\nb: 2\na: 3\n", "line 3"],
  ["python", "[{'a': 1},\n {'a': __import__}]", "line 2"],
  ["data", '[{"a": 1},\n {"a": 2},]', "broken at line 2"],
  ["data", '{"a":1}\nnot JSON\n{"a":2}\n{"a":3}', "broken at line 2"],
  ["data", "Just some words.", "nothing that is plainly data"],
])("%s refuses %j", async (name, text, cause) => {
  expect(await read(text, name)).toContain(cause);
});

test("YAML keeps digits and merges keys, and an alias bomb is refused", async () => {
  const text =
    "base: &b {id: 9007199254740993, zip: 01234, day: 2026-03-01}\nmine: {<<: *b, on: no}";
  expect((await read(text, "yaml")).mine).toEqual({
    id: 9007199254740993n,
    zip: "01234",
    day: "2026-03-01",
    on: "no",
  });
  const levels = Array.from(
    { length: 30 },
    (_, n) => `l${n + 1}: &l${n + 1} [*l${n}, *l${n}, *l${n}]`,
  );
  for (const bomb of [`l0: &l0 [x]\n${levels.join("\n")}`, "a: &a [*a]\nb: 1"]) {
    expect(errorOf(await ask(bomb, "yaml")).code).toBe("LIMIT_EXCEEDED");
  }
});

test("Python's usual classes become plain values, and nothing is evaluated", async () => {
  const text = `[Row(day=datetime.date(1990, 1, 8), at=datetime.datetime(2026, 3, 1, 9, 5, tzinfo=datetime.timezone.utc), \
id=UUID('ab'), n=np.int64(4), pair=(1,), raw=b'\\x00', wait=datetime.timedelta(days=1), run=os.system('ls'))]`;
  expect(await read(text)).toEqual([
    {
      day: "1990-01-08",
      at: "2026-03-01T09:05:00Z",
      id: "ab",
      n: 4,
      pair: [1],
      raw: "b'\\x00'",
      wait: "datetime.timedelta(days=1)",
      run: "os.system('ls')",
    },
  ]);
});

describe("generated data", () => {
  const awkward = fc.string({ unit: fc.constantFrom(...Array.from("ab ,;\"'\\|\n\t[]{}(:#é😀")) });
  const check = (...rest) =>
    fc.assert(fc.asyncProperty(...rest), { seed: SEED, numRuns: 300, endOnFailure: true });
  const { value } = fc.letrec((again) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.oneof(
        awkward,
        fc.integer(),
        fc.boolean(),
        fc.constant(null),
        fc.constant(2n ** 70n),
        fc.constant(-1.5e-7),
      ),
      fc.array(again("value"), { maxLength: 4 }),
      fc.dictionary(awkward, again("value"), { maxKeys: 4, noNullPrototype: true }),
    ),
  }));
  const repr = (item) => {
    if (typeof item === "string") {
      return `'${JSON.stringify(item).slice(1, -1).replaceAll("'", "\\'")}'`;
    }
    if (Array.isArray(item)) return `[${item.map(repr).join(", ")}]`;
    if (item === null || typeof item !== "object") {
      return { null: "None", true: "True", false: "False" }[item] ?? String(item);
    }
    return `{${Object.entries(item)
      .map(([key, each]) => `${repr(key)}: ${repr(each)}`)
      .join(", ")}}`;
  };

  test("a Python literal reads back, bare or in prose", () =>
    check(value, async (item) => {
      expect(await read(repr([item]), "python")).toEqual([item]);
      expect(await read(`It's here:\n${repr([item])}\nThat's it.`, "python")).toEqual([item]);
    }));

  const cells = fc.array(
    fc.tuple(awkward, awkward).map((pair) => pair.map((cell) => `x${cell}x`)),
    { minLength: 1 },
  );
  test("quoted CSV and a markdown table read back", () =>
    check(cells, fc.constantFrom(",", ";", "\t"), async (rows, separator) => {
      const quote = (cell) => `"${cell.replaceAll('"', '""')}"`;
      const csv = [["a", "b"], ...rows].map((row) => row.map(quote).join(separator)).join("\r\n");
      expect(await read(csv, "csv")).toEqual(rows.map(([a, b]) => ({ a, b })));
      const flat = rows.map((row) => row.map((cell) => cell.replace(/[\n\\]/g, "")));
      const lines = flat.map(
        (row) => `| ${row.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`,
      );
      expect(await read(`| a | b |\n|---|---|\n${lines.join("\n")}`, "table")).toEqual(
        flat.map(([a, b]) => ({ a, b })),
      );
    }));

  test("damaged text gives data or a named error from every reader, and never a crash", () =>
    check(
      fc.constantFrom(...Object.entries(WRITTEN)),
      fc.nat(200),
      fc.nat(20),
      awkward,
      async ([name, text], at, length, junk) => {
        for (const reader of [name, "data"]) {
          const result = await ask(text.slice(0, at) + junk + text.slice(at + length), reader);
          expect(result.isError ? errorOf(result).code : "data").toMatch(
            /^(?:data|UNREADABLE_DATA|INVALID_JSON)$/,
          );
        }
      },
    ));
});

test("no source file or page of this repository is taken for data", async () => {
  const taken = [];
  for (const folder of ["../src/", "../../../docs/", "../../tools-sheets/src/"]) {
    const root = fileURLToPath(new URL(folder, import.meta.url));
    for (const name of readdirSync(root, { recursive: true }).filter((each) =>
      /\.(?:ts|md)$/.test(each),
    )) {
      const result = await ask(readFileSync(root + name, "utf8"), "data", { jq_filter: "length" });
      if (!result.isError) taken.push(name);
    }
  }
  expect(taken).toEqual([]);
});

describe("without read_as", () => {
  const filter = async (text, jq_filter) => texts(await filterOutput(text, { jq_filter }));

  test.each([
    CSV,
    WRITTEN.python,
    `${WRITTEN.json}\nNext page: 2`,
    WRAPPERS["in a JSON string"](CSV),
  ])("a filter on %j gets its data", async (text) => {
    expect((await filter(text, "map(.total) | add"))[0]).toBe("13.5");
    expect((await filter(text, "length"))[0]).toBe("3");
  });

  test("NaN and Infinity are read as jq prints them, outside strings alone", async () => {
    const [data, note] = await filter('[{"a": NaN, "b": "NaN"}, -Infinity]', ".");
    expect([JSON.parse(data), note]).toEqual([
      [{ a: null, b: "NaN" }, -Number.MAX_VALUE],
      expect.stringContaining("NaN"),
    ]);
  });

  test("a date and a log with numbers in brackets stay text", async () => {
    expect((await filter("2026-03-01", "."))[0]).toBe('"2026-03-01"');
    for (const line of [
      "[1700000000] 2026-03-01 0042\n",
      "[1700000000] 42\n",
      "[INFO] ready [ok]\n",
    ]) {
      const log = line.repeat(9000);
      expect(log.startsWith(texts(await filterOutput(log))[0])).toBe(true);
    }
  });
});

test("read_as text gives jq one string of JSON, and data that is cut pages as rows", async () => {
  expect(texts(await ask("[1, 2]", "text", { jq_filter: "length" }))).toEqual(["6"]);
  const many = `n,square\n${Array.from({ length: 500 }, (_, n) => `${n},${n * n}\n`).join("")}`;
  const page = await ask(many, "csv", { max_output_bytes: 600 });
  const last = await readResult({ ...callsIn(page).at(-1), offset: -1 });
  expect(texts(last)).toEqual([stringifyJson([{ n: 499, square: 249_001 }])]);
});

test.each([
  ["csv", "1,ann,7\n2,bob,9\n3,cy,4\n", "Line 1 is data like the rest"],
  ["csv", "Ann,Paris\nBob,Rome\n", "Line 1 was taken for the header"],
])("a reading of %s that could mislead comes with a note: %j", async (kind, text, note) => {
  expect(texts(await ask(text, kind)).at(-1)).toContain(note);
});
