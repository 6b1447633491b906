import { stringifyJson } from "@mcp-sluice/internal/json";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { errorOf, SEED, texts } from "../../../test/helpers.js";
import { filterOutput, jq } from "../src/index.js";
import { meterFor, NeedsChild } from "../src/contract/meter.js";
import { withLibraries } from "../src/host/with-libraries.js";
import { asOneValue } from "../src/stages/filter.js";
import { runFilter } from "../src/stages/jq/run-filter.js";
import { plan } from "../src/stages/jq/shortcut/parse.js";
import { calculation, filter, input, numericRows, patternTest, rows, subjects } from "./filters.js";

const RUNS = Number(process.env.SLUICE_TEST_RUNS ?? 1500);

const spelt = (value, program) =>
  jq(value, program).then(
    (outputs) =>
      JSON.stringify(outputs, (_key, item) => (typeof item === "bigint" ? `${item}n` : item)),
    ({ code, message }) => (code === "JQ_ERROR" ? message : code),
  );
// The shortcut takes no definition, so all of this goes to the jq process.
const viaRealJq = (program) => `def unused: .; ${program}`;

/** The shortcut's answer, or undefined if it hands any of the filter to jq. */
async function byShortcut(value, program, milliseconds = 60_000) {
  const jq = () => {
    throw new NeedsChild();
  };
  return withLibraries(() =>
    runFilter({ value }, program, { meter: meterFor(milliseconds), jq }),
  ).then(asOneValue, (error) => (error instanceof NeedsChild ? undefined : Promise.reject(error)));
}
const isTaken = async (value, program) => (await byShortcut(value, program)) !== undefined;

test.each([
  ["filters", input, filter],
  ["calculations", numericRows, calculation],
])(
  "generated %s give jq's outputs, key order included, or jq's error",
  async (_name, values, programs) => {
    let taken = 0;
    await fc.assert(
      fc.asyncProperty(values, programs, async (value, program) => {
        expect(await spelt(value, program)).toBe(await spelt(value, viaRealJq(program)));
        if (await isTaken(value, program)) taken++;
      }),
      { seed: SEED, numRuns: RUNS, endOnFailure: true },
    );
    expect(taken).toBeGreaterThan(RUNS / 4);
  },
  600_000,
);

test("tallies are the same in the shortcut and in real jq", async () => {
  const amount = fc.oneof(
    { arbitrary: fc.integer({ min: -9, max: 9 }), weight: 9 },
    { arbitrary: fc.constantFrom(null, 0.5, "7"), weight: 1 },
  );
  const rows = fc.array(
    fc.record({ k: fc.constantFrom("a", "b", 1, null), n: amount }, { requiredKeys: [] }),
  );
  await fc.assert(
    fc.asyncProperty(
      rows,
      fc.constantFrom("count_by(.k)", "sum_by(.k; .n)"),
      async (value, program) => {
        expect(await spelt(value, program)).toBe(await spelt(value, viaRealJq(program)));
      },
    ),
    { seed: SEED, numRuns: 60, endOnFailure: true },
  );
});

test("generated patterns match the strings that they match in jq", async () => {
  const outcomes = { true: 0, false: 0 };
  await fc.assert(
    fc.asyncProperty(patternTest, subjects, async (program, strings) => {
      if (plan(program).tail !== undefined) return;
      const [expected] = await jq(strings, `map(try ${program} catch .)`);
      for (const [index, string] of strings.entries()) {
        const found = await byShortcut(string, program);
        if (found === undefined) continue;
        expect([string, found]).toEqual([string, expected[index]]);
        outcomes[found]++;
      }
    }),
    { seed: SEED, numRuns: RUNS, endOnFailure: true },
  );
  expect(Math.min(outcomes.true, outcomes.false)).toBeGreaterThan(RUNS);
}, 600_000);

test.each([
  ["ß", 'test("ss"; "i")'],
  ["ss", String.raw`test("^[\\w]$"; "i")`],
  ["a\n", 'test("a$")'],
  ["٣", String.raw`test("\\d")`],
  ["\v", String.raw`test("\\s")`],
  ["café", String.raw`test("caf\\b")`],
  ["é", String.raw`test("\\b[A-z]")`],
  ["a", 'test("(?:^)*a")'],
  ["a", 'test("(")'],
  [1, 'test("1")'],
])("%j | %s is as in jq, although RE2 would differ", async (value, program) => {
  expect(await spelt(value, program)).toBe(await spelt(value, viaRealJq(program)));
});

test("words are found among letters outside ASCII, and the shortcut ignores their case", async () => {
  const program = String.raw`map(test("^\\w+\\b( [a-z]+)?$"; "i"))`;
  expect(await jq(["Café noir", "漢字", "я 🟡"], program)).toEqual([[true, true, false]]);
  expect(await byShortcut("CAFÉ", 'test("café"; "i")')).toBe(true);
});

test("a pattern that backtracking would never finish is answered, and a costly one is handed over", async () => {
  const program = `test("${"a*".repeat(30)}[bc]")`;
  expect(await byShortcut("a".repeat(5000), program)).toBe(false);
  expect(await isTaken("a".repeat(500_000), program)).toBe(false);
});

test("a filter that is past its time is handed over", async () => {
  expect(await byShortcut(Array(20_000).fill("a"), 'map(test("a")) | length')).toBe(20_000);
  expect(await byShortcut(Array(20_000).fill("a"), 'map(test("a")) | length', 0)).toBeUndefined();
});

test("real jq gets only what the shortcut cannot do", () => {
  const requests = [];
  const jq = (...request) => {
    requests.push(request);
    return { type: "outputs", lines: "7" };
  };
  const run = (program) =>
    runFilter({ value: [{ n: 3 }, { n: 4 }] }, program, { meter: meterFor(Infinity), jq });
  expect([run("map(.n)"), requests]).toEqual([[[3, 4]], []]);
  expect(run("map(.n) | any")).toEqual([7]);
  expect(requests).toEqual([[expect.stringMatching(/^\. \| +any$/), "[3,4]"]]);
});

const NEAR_MISSES = [
  ["12 / -2 * 3", "{a: -1 | length}", "{a: 1 + 1}", "{a: .a // 1}", ".e0 -1", ".e0 += 1", "1 / 0"],
  ["0.00001 | length | tojson"],
  [".a //= 1", ".[- 1]", ".[:-0]", "-0 | tojson", "1 / 100000 | tojson", "first(.[])", "add(.[])"],
  [
    "min_by(.a; .b)",
    "sort[0]",
    "(1, null) // 2",
    "1 // 2, 3",
    "null // 1 or 2",
    '"a" * 2',
    "- - 1",
  ],
  ["..", ".a |= 1", ". .a", '."a"."b"', ".a.[0]", ".[ 0 ]", ".e0", "1.0 | tostring", "-0", "1e3"],
  ["- 1", ".5", "{a: 1, a: 2}", "{if: 1, and: 2}", "{a: . == 1}", '{"b": 1, "1": 2} | .[]'],
  ["{__proto__: 1}", "{a,}", "{}", "[]", '"\\(1)"', '"\\ud83d"', ".[:]", ".[1.5]", "nullx"],
  [".[99999999999]", "1 == 1 == 1", "true and", "length(1)", "null.a", ".a |", "| .a", "map(1;2)"],
  [".a # note\n| length", ".a\r\n| length", ".a | $__loc__ | keys", ".a | nosuch"],
].flat();

test.each(NEAR_MISSES)("%j means what it does to jq", async (program) => {
  for (const value of [null, { a: [1, 2], e0: 3 }, [3, 1]]) {
    expect(await spelt(value, program)).toBe(await spelt(value, viaRealJq(program)));
  }
});

test.each([
  "length",
  '.[] | select(.state == "open" and (.n > 1 or .user.id != 2)) | {n, login: .user.login}',
  "group_by(.state) | map({state: .[0].state, count: length, big: [.[] | select(.n >= 2)] | length})",
  "sort_by(.n, .state) | .[-2:] | map(keys)",
  "count_by(.state)",
  "sum_by(.user.login; .n) | .[:3]",
  "sum_by(.state; .missing)",
  'map(select(.tags[] == "x") | .state[0:2])',
  "[.[].n] | add / length * 100 | round / 100",
  "(map(.tags) | add | unique), (map(.missing // 0) | max)",
  "min_by(.n), max_by(.n).state, unique_by(.user.id), (sort_by(-.n) | first)",
  String.raw`map(select(.state | test("^(open|closed?)\\b|[a-z]+\\.\\d{2}$"; "i"))) | length`,
  'map(.state | ascii_downcase | contains("pe") and startswith("o"))',
])("the shortcut answers %s", async (program) => {
  const row = (n) => ({ n, state: "open", user: { id: n, login: "a" }, tags: ["x", "y"] });
  expect(await isTaken([row(1), row(2)], program)).toBe(true);
});

test("what could grow past its input is left to the process", async () => {
  expect(plan(Array(40).fill("[., .]").join(" | ")).head.parts.length).toBeLessThan(5);
  expect(plan(Array(40).fill(". + .").join(" | ")).head.parts.length).toBeLessThan(5);
  expect(await isTaken([1, 1], "select(.[] == 1)")).toBe(false);
  expect(await isTaken([1, 2], "{a: .[], b: .[]}")).toBe(false);
  expect(await isTaken({ a: Array(2_000_000).fill(1) }, "{a: (.a | map(. > 0))}")).toBe(false);
});

test("a long sort is stable", async () => {
  const many = Array.from({ length: 60_000 }, (_, n) => ({ n, key: [(n * 7919) % 20_011] }));
  const [sorted] = await jq(many, "sort_by(.key) | map(.n)");
  expect(sorted).toEqual(many.toSorted((a, b) => a.key[0] - b.key[0]).map((row) => row.n));
});

test.each([
  ['{"b":1,"10":2}', "[.[]]", "[1,2]"],
  ['{"x":{"b":1,"10":2}}\n{"x":{}}', ".[0].x | keys_unsorted", '["b","10"]'],
  ['{"a":1.10}', ".a | [tostring]", '["1.10"]'],
  ['["\\ud83d"]', "map(explode)", "[[65533]]"],
])("jq sees the text %j as it was written", async (text, jq_filter, expected) => {
  expect(texts(await filterOutput(text, { jq_filter, output_format: "json" }))).toEqual([expected]);
});

test("an error is in jq's words", async () => {
  expect(errorOf(await filterOutput([1], { jq_filter: "map(.a)" })).message).toContain(
    "Cannot index number with",
  );
});

async function answer(data, jq_filter) {
  const params = { jq_filter, output_format: "json" };
  const result = await filterOutput(data, params, { maxBytes: Infinity });
  return result.isError ? errorOf(result).code : texts(result)[0];
}

describe("many rows in memory", () => {
  class Point {
    a = 1;
  }
  const ODD_VALUES = [new Date(0), undefined, NaN, () => 1, "\ud83d", [undefined], new Point()];
  const ODD_ROWS = [
    ...ODD_VALUES.flatMap((odd) => [{ a: odd, b: 1 }, { a: 1, z: odd }, { b: { a: odd } }, odd]),
    { a: 2n ** 53n + 1n },
    { "\ud83d": 1, a: 1 },
    { a: 1, toJSON: () => ({ a: 2 }) },
    Object.defineProperty({ b: 1 }, "a", { value: 1 }),
    Object.create({ a: 1 }),
  ];
  const filler = Array.from({ length: 1000 }, (_, n) => ({ a: n % 3, b: { a: "b" } }));

  test("gives the answer of the converted rows", async () => {
    const odd = fc.array(fc.constantFrom(...ODD_ROWS), { maxLength: 1 });
    await fc.assert(
      fc.asyncProperty(rows, odd, filter, async (some, others, program) => {
        const all = [...others, ...some, ...filler];
        expect(await answer(all, program)).toBe(await answer(all, viaRealJq(program)));
      }),
      { seed: SEED, numRuns: RUNS / 15, endOnFailure: true },
    );
  }, 600_000);

  test.each([".[0]", "map(.a)", ".[0].b.a", ".[0] | keys", "sort_by(.) | .[0]", '.[0]."\uFFFD"'])(
    "%s sees what is not JSON as JSON.stringify does",
    async (program) => {
      for (const odd of ODD_ROWS) {
        const all = [odd, ...filler];
        expect(await answer(all, program)).toBe(await answer(all, viaRealJq(program)));
      }
    },
  );
});

describe("a large text", () => {
  const padding = { pad: '}, {"a": [ \\" '.repeat(4000) };
  const layouts = {
    minified: (all) => stringifyJson(all),
    indented: (all) => `[\n  ${all.map(stringifyJson).join(",\n  ")}\n]\n`,
    lines: (all) => `${all.map(stringifyJson).join("\r\n\n")}\n`,
    wrapped: (all) => stringifyJson({ n: 1, data: { items: all, more: all.slice(0, 2) } }),
  };

  test("gives the answer of the whole text", async () => {
    const layout = fc.constantFrom(...Object.values(layouts));
    await fc.assert(
      fc.asyncProperty(rows, filter, layout, async (some, onRows, write) => {
        const program = write === layouts.wrapped ? `.data.items | ${onRows}` : onRows;
        const padded = Array.from({ length: 10 }, (_, n) => [
          { a: [{ a: n }, { a: 0 }], ...padding },
          ...some.slice(n % 3),
        ]);
        const text = write(padded.flat());
        expect(await answer(text, program)).toBe(await answer(text, viaRealJq(program)));
      }),
      { seed: SEED, numRuns: RUNS / 15, endOnFailure: true },
    );
  }, 600_000);

  test("lets jq see how it spells numbers and orders keys", async () => {
    const number = fc.constantFrom(
      ..."1 1.0 1.5 1.50 -1.50 1e0 100 1E+2 0 -0 0.0 1e-400 1e400 0.00001 1e-7 0.10000000000000001 9007199254740993".split(
        " ",
      ),
    );
    const member = fc.oneof(
      number,
      number.map((n) => `[${n} ]`),
      fc.constant('{"b":1,"2":2}'),
    );
    const head = fc.constantFrom(
      "map(.a)",
      "map(.b) | add",
      ".[-1]",
      "max_by(.b).a",
      "map(.b * 1) | last",
      ".[1:][] | {a}",
    );
    await fc.assert(
      fc.asyncProperty(member, number, head, fc.boolean(), async (a, b, first, asLines) => {
        const all = [`{"pad":"${"x".repeat(530_000)}"}`, `{"a":${a},"b":${b}}`];
        const [text, program] = [
          asLines ? all.join("\n") : `[${all.join(",")}]`,
          `${first} | tojson`,
        ];
        expect(await answer(text, program)).toBe(await answer(text, viaRealJq(program)));
      }),
      { seed: SEED, numRuns: RUNS / 15, endOnFailure: true },
    );
  }, 600_000);

  const row = JSON.stringify({ a: 1, inner: Array.from({ length: 9000 }, () => ({ a: 2 })) });
  const body = Array(12).fill(row).join(",");

  test.each([
    ["rows whose parts start as rows do", `[${body}]`, "12"],
    ["a trailing comma", `[${body},]`, "INVALID_JSON"],
    ["a torn end", `[${body}`, "INVALID_JSON"],
    ["two arrays", `[${body}]\n[1]`, "2"],
    ["one long line", `{"a":[${body}]}\n`, "1"],
    ["a torn line", `${body.replaceAll(`]},`, "]}\n")}\n{"a":`, "INVALID_JSON"],
  ])("%s", async (_name, text, expected) => {
    expect(await answer(text, "length")).toBe(expected);
  });

  test.each([
    ["a key that comes again", `{"items":[${body}],"items":[1]}`, "1"],
    ["the key further in", `{"old":{"items":[${body}]},"items":[1,2]}`, "2"],
    ["the key inside a string", `{"x\\"items":[${body}]}`, "JQ_ERROR"],
    ["a brace for a bracket", `{"items":[${body}}}`, "INVALID_JSON"],
    ["a torn end", `{"items":[${body}],"next":`, "INVALID_JSON"],
    ["a second line", `{"items":[${body}]}\n{}`, "JQ_ERROR"],
  ])("rows inside an object, with %s", async (_name, text, expected) => {
    expect(await answer(text, ".items | length")).toBe(expected);
  });

  test.each([
    [`[${body}]`, "map(.a) | add"],
    [`{"data": {"items": [${body}], "next": [{"a": 5}]}}`, "[.data.items[].a] | add"],
    [JSON.stringify({ items: JSON.parse(`[${body}]`) }, null, 1), ".items | max_by(.a).a * 12"],
    [`[${body}]`, "map(.a) | reduce .[] as $a (0; . + $a)"],
  ])("its rows are summed: %#", async (text, program) => {
    expect(await answer(text, program)).toBe("12");
  });
});
