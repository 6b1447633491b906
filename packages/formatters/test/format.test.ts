import { decode } from "@toon-format/toon";
import fc from "fast-check";
import { marked } from "marked";
import { describe, expect, test } from "vitest";
import { jsonValue, objectOf, rowsOf, text } from "../../../test/arbitraries.js";
import { SEED, tokensOf } from "../../../test/helpers.js";
import { readAuto } from "../../../test/read-auto.js";
import { FORMATS, format } from "../src/index.js";

const people = Array.from({ length: 20 }, (_, id) => ({
  id,
  name: `Person ${id}`,
  address: { city: "Oslo", zip: null },
}));

describe("auto", () => {
  test("writes nested rows as one table with jq paths for columns", () => {
    expect(format(people).split("\n").slice(0, 2)).toEqual([
      "[20]{id,name,address.city,address.zip}:",
      "  0,Person 0,Oslo,null",
    ]);
  });

  test('keeps null, missing, "null", a tilde and a dotted key apart', () => {
    const odd = [
      { id: null },
      { id: "null" },
      { id: "~" },
      { "address.city": 1, tags: [1], id: {} },
    ];
    const rows = [...people, ...people, ...people, ...odd];
    const written = format(rows);
    expect(written).toMatch(/^\[64\]\{/);
    expect(readAuto(written)).toStrictEqual(rows);
  });

  test("a tilde means one thing when a table of rows and a keyed table stand together", () => {
    const rows = [...people, ...people, { id: 1 }];
    const keyed = Object.fromEntries(people.map(({ id }) => [`k${id}`, { mark: "~", id }]));
    expect(readAuto(format({ rows, keyed }))).toStrictEqual({ rows, keyed });
  });

  test("gives minified JSON for what is no table", () => {
    expect(format({ a: [[1], [2]], b: { c: "d" } })).toBe('{"a":[[1],[2]],"b":{"c":"d"}}');
    expect(format("null")).toBe('"null"');
  });

  test("is rebuilt exactly from its text, and is never dearer than JSON", () => {
    const cell = fc.oneof(
      { weight: 6, arbitrary: fc.oneof(text, fc.integer()) },
      { weight: 1, arbitrary: jsonValue() },
    );
    const rows = rowsOf(cell);
    let tables = 0;
    fc.assert(
      fc.property(
        fc.oneof(rows, rows, objectOf(text, fc.oneof(rows, text), 3), jsonValue()),
        (value) => {
          const written = format(value, "auto");
          const json = JSON.stringify(value);
          if (written !== json) tables++;
          expect(readAuto(written)).toEqual(value);
          expect(tokensOf(written)).toBeLessThanOrEqual(Math.ceil(tokensOf(json) * 1.02));
        },
      ),
      { seed: SEED, numRuns: 1500 },
    );
    expect(tables).toBeGreaterThan(200);
  });
});

test("the official decoder reads any value back from toon", () => {
  fc.assert(
    fc.property(jsonValue(), (value) => {
      expect(decode(format(value, "toon"))).toEqual(value);
    }),
    { seed: SEED, numRuns: 1000 },
  );
});

test.each(FORMATS)(
  "%s writes a large integer as bare digits, and mends a lone surrogate",
  (name) => {
    const written = format(
      people.map((row) => ({ ...row, id: 1234567890123456789n, s: "\ud83d" })),
      name,
    );
    expect(written).toMatch(/(?<!")1234567890123456789(?!["\d])/);
    expect(written).toContain("\uFFFD");
  },
);

test("jsonl and text give a line for each row", () => {
  expect(format([{ a: "x\ny" }, "b"], "jsonl")).toBe('{"a":"x\\ny"}\n"b"');
  expect(format([{ a: 1 }, "b"], "text")).toBe('{"a":1}\nb');
  expect(format([], "jsonl")).toBe("");
});

describe("tsv", () => {
  test("has a column for every key, and tells null from missing", () => {
    expect(format([{ a: 1, b: null }, { c: [1] }], "tsv")).toBe("a\tb\tc\n1\tnull\t\n\t\t[1]");
  });

  test("keeps text from acting as a formula, and leaves numbers alone", () => {
    const cells = ["=1+1", "@cmd", "+x", '"open', -5, "-5"];
    expect(format(cells, "tsv").split("\n")).toEqual([
      "value",
      "\\=1+1",
      "\\@cmd",
      "\\+x",
      '\\"open',
      "-5",
      "-5",
    ]);
  });

  test("gives any text back from its cell", () => {
    const unescape = (cell) =>
      cell.replace(/\\(.)/gs, (_, letter) => ({ t: "\t", n: "\n", r: "\r" })[letter] ?? letter);
    fc.assert(
      fc.property(text, text, (a, b) => {
        const [, line, ...more] = format([{ a, b }], "tsv").split("\n");
        expect([line.split("\t").map(unescape), more]).toEqual([[a, b], []]);
      }),
      { seed: SEED, numRuns: 500 },
    );
  });
});

describe("markdown", () => {
  test("lists an object's fields, then its tables", () => {
    expect(format({ total: 1, items: [{ file_name: "a|b" }] }, "markdown")).toBe(
      "- total: 1\n\n## items\n\n| file_name |\n|---|\n| a\\|b |",
    );
  });

  test("no value breaks the table or turns into markup", () => {
    const markup = fc.constantFrom("*a*", "_a_", "[a](b)", "<b>", "`a`", "~~a~~", "\\|", "![a](b)");
    fc.assert(
      fc.property(fc.oneof(text, markup), (a) => {
        const [table, ...more] = marked.lexer(format([{ a, b: "end" }], "markdown"));
        expect([table.type, table.rows.length, more]).toEqual(["table", 1, []]);
        const [first, second] = table.rows[0];
        expect(second.text).toBe("end");
        const active = first.tokens.filter((token) => !["text", "escape"].includes(token.type));
        expect(active.filter((token) => token.raw !== "<br>")).toEqual([]);
      }),
      { seed: SEED, numRuns: 500 },
    );
  });
});

test("rows that share no keys do not make a huge table", () => {
  const rows = Array.from({ length: 5000 }, (_, index) => ({ [`key${index}`]: index }));
  for (const name of FORMATS) expect(format(rows, name).length).toBeLessThan(200_000);
});

test("an unknown format and a circular value are named errors", () => {
  const circular = {};
  circular.self = circular;
  expect(() => format(1, "yaml")).toThrow(/no format named "yaml"/);
  expect(() => format(circular)).toThrow(/128 levels, or contains itself/);
});
