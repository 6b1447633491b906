import { stringifyJson } from "@mcp-sluice/internal/json";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { errorOf, SEED, texts } from "../../../test/helpers.js";
import { filterOutput, jq } from "../src/index.js";
import { plan } from "../src/jq/shortcut/parse.js";
import { runShortcut } from "../src/jq/shortcut/run.js";
import { filter, input, rows } from "./filters.js";

const RUNS = Number(process.env.SLUICE_TEST_RUNS ?? 1500);

const spelt = (value, program) =>
  jq(value, program).then(
    (outputs) =>
      JSON.stringify(outputs, (_key, item) => (typeof item === "bigint" ? `${item}n` : item)),
    ({ code }) => code,
  );
// The shortcut takes no definition, so all of this goes to the jq process.
const viaRealJq = (program) => `def unused: .; ${program}`;

async function isTaken(value, program) {
  const { head, tail } = plan(program);
  return tail === undefined && (await runShortcut(head, value, {})) !== undefined;
}

test("generated filters give jq's outputs, key order included, or jq's kind of error", async () => {
  let taken = 0;
  await fc.assert(
    fc.asyncProperty(input, filter, async (value, program) => {
      expect(await spelt(value, program)).toBe(await spelt(value, viaRealJq(program)));
      if (await isTaken(value, program)) taken++;
    }),
    { seed: SEED, numRuns: RUNS, endOnFailure: true },
  );
  expect(taken).toBeGreaterThan(RUNS / 4);
}, 600_000);

const NEAR_MISSES = [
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
  'map(select(.tags[] == "x") | .state[0:2])',
])("the shortcut answers %s", async (program) => {
  const row = (n) => ({ n, state: "open", user: { id: n, login: "a" }, tags: ["x", "y"] });
  expect(await isTaken([row(1), row(2)], program)).toBe(true);
});

test("what could grow past its input is left to the process", async () => {
  expect(plan(Array(40).fill("[., .]").join(" | ")).head.parts.length).toBeLessThan(5);
  expect(await isTaken([1, 1], "select(.[] == 1)")).toBe(false);
  expect(await isTaken([1, 2], "{a: .[], b: .[]}")).toBe(false);
  expect(await isTaken({ a: Array(2_000_000).fill(1) }, "{a: (.a | map(. > 0))}")).toBe(false);
});

test("a long sort is stable, lets other work run, and can be cancelled", async () => {
  const many = Array.from({ length: 60_000 }, (_, n) => ({ n, key: [(n * 7919) % 20_011] }));
  let turns = 0;
  const ticker = setInterval(() => turns++, 0);
  const [sorted] = await jq(many, "sort_by(.key) | map(.n)");
  clearInterval(ticker);
  expect(sorted).toEqual(many.toSorted((a, b) => a.key[0] - b.key[0]).map((row) => row.n));
  expect(turns).toBeGreaterThan(0);

  const controller = new AbortController();
  const running = jq(many, "group_by(.key)", { signal: controller.signal });
  controller.abort(new Error("enough"));
  await expect(running).rejects.toThrow("enough");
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

describe("many rows in memory, of which only the named fields are looked at", () => {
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

describe("a large text that is filtered as it is read", () => {
  const padding = { pad: '}, {"a": [ \\" '.repeat(4000) };
  const layouts = {
    minified: (all) => stringifyJson(all),
    indented: (all) => `[\n  ${all.map(stringifyJson).join(",\n  ")}\n]\n`,
    lines: (all) => `${all.map(stringifyJson).join("\r\n\n")}\n`,
  };

  test("gives the answer of the whole text", async () => {
    const layout = fc.constantFrom(...Object.values(layouts));
    await fc.assert(
      fc.asyncProperty(rows, filter, layout, async (some, program, write) => {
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
});
