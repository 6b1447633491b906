// Each statement of a profile is read back from the notice, and held against real jq on the data.
import fc from "fast-check";
import { expect, test } from "vitest";
import { objectOf } from "../../../test/arbitraries.js";
import { noticeOf, SEED, texts, tokensOf } from "../../../test/helpers.js";
import { filterOutput, jq } from "../src/index.js";

const LITERAL = String.raw`"(?:[^"\\]|\\.)*"|true|false|null|\[\]|-?[\d.]+(?:e-?\d+)?`;
const TYPES = { list: "array", dictionary: "object" };

/** Pairs of a jq filter and the value that the notice claims for it. */
function claimsIn(notice) {
  const claims = [];
  let rows = ".";
  for (const line of notice.split("\n").slice(2)) {
    const heading = /^(\S.*?): (\d+) (?:rows?|entries)(.*)$/.exec(line);
    const field = /^ ?(\S.*?): (.*)$/.exec(line);
    if (/^ ?also |^\(\d+ more|read_result/.test(line)) continue;
    if (heading) {
      rows = heading[1];
      claims.push([`[${rows}] | length`, Number(heading[2])], ...factsIn(heading[3], rows, rows));
    } else if (field) {
      claims.push(...factsIn(field[2], `${rows} | ${field[1]}`, rows));
    } else {
      const constants = line
        .replace(/^ always /, "")
        .matchAll(new RegExp(`(\\S.*?)=(${LITERAL})(?:, |$)`, "g"));
      for (const [, path, value] of constants) {
        claims.push([`[${rows} | ${path}] | unique`, [JSON.parse(value)]]);
      }
    }
  }
  return claims;
}

function factsIn(facts, path, rows) {
  const each = (pattern, claim) => [...facts.matchAll(new RegExp(pattern, "g"))].map(claim);
  const count = (condition) => `[${path} | select(${condition})] | length`;
  const numbers = `[${path} | numbers]`;
  const hasValue = (name, value) =>
    `any(${rows} | objects | select(.name == ${name}) | ${path.slice(rows.length + 3)}; . == ${value})`;
  const isOfRows = path !== rows && /^\.\w*\[\]$/.test(rows);
  return [
    // jq reads a missing field as null, so nulls are counted by the test of statistics.
    ...each(`(?<!\\w)(?!null)(${LITERAL})×(\\d+)`, ([, value, n]) => [
      count(`. == ${value}`),
      Number(n),
    ]),
    ...each("(string|number|boolean|list|object)×(\\d+)", ([, type, n]) => [
      count(`type == "${TYPES[type] ?? type}"`),
      Number(n),
    ]),
    ...each("(?<!of |[\\d.-])(-?[\\d.]*\\d)\\.\\.(-?[\\d.]*\\d)", ([, min, max]) => [
      `${numbers} | [min, max]`,
      [Number(min), Number(max)],
    ]),
    ...each("list.*? of (\\d+)(?:\\.\\.(\\d+))?", ([, min, max = min]) => [
      `[${path} | arrays | length] | [min, max]`,
      [Number(min), Number(max)],
    ]),
    ...each("sum (-?[\\d.]+)", ([, sum]) => [`${numbers} | add - ${sum} | fabs < 1e-6`, true]),
    ...each("(\\d+) different", ([, n]) => [
      `[${path} | select(type == "string" or type == "boolean")] | unique | length`,
      Number(n),
    ]),
    ...(isOfRows
      ? [
          ...each(`(${LITERAL})×\\d+ \\((?:one )?at \\.name=("\\w+")\\)`, ([, value, name]) => [
            hasValue(name, value),
            true,
          ]),
          ...each(`(min|max) at \\.name=("\\w+")`, ([, end, name]) => [
            `(${numbers} | ${end}) as $end | ${hasValue(name, "$end")}`.replaceAll("$end", "$last"),
            true,
          ]),
        ]
      : []),
    ...(isOfRows && /^\.\w+\??$/.test(path.slice(rows.length + 3))
      ? each("(missing )?in (\\d+) of (\\d+)", ([, lacks, n, all]) => [
          `[${rows} | objects | has("${/\w+(?=\??$)/.exec(path)[0]}")] | [(map(select(. == ${!lacks})) | length), length]`,
          [Number(n), Number(all)],
        ])
      : []),
  ];
}

test("each statement in a profile equals a plain computation", async () => {
  const key = fc.constantFrom("kind", "size", "a b", "parts", "children");
  const often = (usual, odd) =>
    fc.oneof({ arbitrary: usual, weight: 30 }, { arbitrary: odd, weight: 1 });
  const scalar = fc.oneof(
    often(fc.constantFrom("open", "shut"), fc.constantFrom("lost", "", null)),
    fc.integer({ min: -400, max: 400 }).map((n) => n / 4),
    fc.boolean(),
  );
  const { tree } = fc.letrec((tie) => ({
    tree: fc.oneof(
      { maxDepth: 2 },
      scalar,
      fc.array(tie("tree"), { maxLength: 3 }),
      objectOf(key, tie("tree"), 3),
    ),
  }));
  const row = fc.record(
    {
      state: often(fc.constantFrom("open", "shut"), tree),
      cost: often(
        fc.integer({ min: -900, max: 900 }).map((n) => n / 4),
        tree,
      ),
      code: often(fc.constant(200), fc.constantFrom(404, 500)),
      other: tree,
    },
    { requiredKeys: ["state", "code"] },
  );
  const padding = "word ".repeat(9);
  let checked = 0;
  await fc.assert(
    fc.asyncProperty(
      fc.array(row, { minLength: 150, maxLength: 250 }),
      fc.boolean(),
      async (list, isWrapped) => {
        const rows = list.map((each, n) => ({ name: `row${n}`, ...each, padding }));
        const value = isWrapped ? { total: rows.length, rows } : rows;
        const notice = noticeOf(await filterOutput(value, {}, { maxTokens: 1000 }));
        const claims = claimsIn(notice);
        const found = await jq(value, claims.map(([filter]) => `(${filter})`).join(", "));
        expect(
          claims.map(([filter], place) => [filter, found[place]]),
          notice,
        ).toEqual(claims);
        checked += claims.length;
      },
    ),
    { seed: SEED, numRuns: 30, endOnFailure: true },
  );
  expect(checked).toBeGreaterThan(500);
});

const ODD_ROWS = {
  "a value": [(row) => ({ ...row, status: "failed" }), '"failed"×1'],
  "a value among fifty": [(row) => ({ ...row, region: "nowhere" }), '"nowhere"×1'],
  "a number among few": [(row) => ({ ...row, code: 503 }), "503×1"],
  "a number far out": [(row) => ({ ...row, cost: 9e6 }), "..9000000"],
  "a type": [(row) => ({ ...row, cost: "n/a" }), '"n/a"×1'],
  "a null": [(row) => ({ ...row, field7: null }), "null×1"],
  "an empty text": [(row) => ({ ...row, note: "" }), '""×1'],
  "a field": [(row) => ({ ...row, error: { reason: "disk full" } }), '"disk full"'],
  "a missing field": [(row) => ({ ...row, status: undefined }), "missing in 1 of 100000"],
  "a nested value": [(row) => ({ ...row, owner: { isActive: false } }), "false×1"],
  "a failure among texts that all differ": [
    (row) => ({ ...row, note: "Error: disk full" }),
    '"Error: disk full"×1',
  ],
  "a word among amounts": [(row) => ({ ...row, price: "pending" }), '"pending"×1'],
  "a value in a list of cells": [
    (row) => ({ ...row, lines: [["b", 2]] }),
    '.lines[][0]: "a"×99999, "b"×1',
  ],
  "a row that is no object": [() => "timeout", '"timeout"×1'],
};
const USUAL = Array.from({ length: 100_000 }, (_, n) => ({
  name: `job${n}`,
  ...Object.fromEntries(
    Array.from({ length: 9 }, (_, field) => [`field${field}`, (n * 7) % (field + 9)]),
  ),
  note: `note ${n}`,
  region: `region${n % 50}`,
  status: n % 3 ? "passed" : "skipped",
  code: n % 5 ? 200 : 204,
  cost: (n * 37) % 1000,
  owner: { isActive: true },
  price: `${n}.50`,
  lines: [["a", 1]],
}));

test.each(Object.entries(ODD_ROWS))(
  "one row among 100,000 with %s shows",
  async (kind, [change, shown]) => {
    const [place] = fc.sample(fc.integer({ min: 3, max: 99_999 }), {
      seed: SEED + kind.length,
      numRuns: 1,
    });
    const result = await filterOutput(USUAL.with(place, change(USUAL[place])));
    expect(noticeOf(result)).toContain(shown);
    expect(noticeOf(result)).toMatch(new RegExp(`at (?:\\.name\\??="job${place}"|\\[${place}\\])`));
    expect(tokensOf(texts(result).join("\n"))).toBeLessThan(700);
  },
);

test("a sum keeps its cents, and a row with no name is given by every position", async () => {
  const groups = Array.from({ length: 20 }, (_, group) => ({
    items: Array.from({ length: 400 }, (_item, n) => ({
      cost: group === 7 && n === 123 ? 12_345_678_901.23 : 0.01,
    })),
  }));
  expect(noticeOf(await filterOutput(groups))).toContain(
    "12345678901.23×1 (at [7][123]), sum 12345678981.22",
  );
});
