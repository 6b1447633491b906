import fc from "fast-check";
import { expect, test } from "vitest";
import { callsIn, errorOf, jsonLines, SEED, scratchFolder, texts } from "../../../test/helpers.js";
import { createFileStore, filterOutput, readResult } from "../src/index.js";
import { filter, rows as anyRows } from "./filters.js";

/** The rows with `b` and `c` deferred, and a count of the rows that were loaded. */
function deferring(rows) {
  const counter = { loaded: 0 };
  const load = async (wanted, { fields }) => {
    counter.loaded += wanted.length;
    return wanted.map(({ n }) =>
      Object.fromEntries(Object.entries(rows[n]).filter(([key]) => fields.includes(key))),
    );
  };
  const deferred = new Map([["list", { fields: ["b", "c"], load }]]);
  const light = rows.map(({ b: _b, c: _c, ...rest }) => rest);
  return { light, counter, options: { partial: "list", deferred, format: "jsonl" as const } };
}

const many = Array.from({ length: 700 }, (_, n) => ({ n, a: n % 2, b: `text ${n}` }));

test("any filter gives the same answer as on whole rows", async () => {
  await fc.assert(
    fc.asyncProperty(anyRows, filter, async (generated, jq_filter) => {
      const rows = generated.map(({ b = null, c = null, ...rest }, n) => ({ n, ...rest, b, c }));
      const { light, options } = deferring(rows);
      const answerOf = (result) => (result.isError ? errorOf(result).code : texts(result));
      const params = { jq_filter, max_output_bytes: 128_000 };
      expect(answerOf(await filterOutput(light, params, options))).toEqual(
        answerOf(await filterOutput(rows, params, { format: "jsonl" })),
      );
    }),
    { seed: SEED, numRuns: 400, endOnFailure: true },
  );
});

test.each([
  [{}, 5],
  [{ jq_filter: "length" }, 0],
  [{ jq_filter: "map(.a) | add" }, 0],
  [{ jq_filter: ".[] | select(.a == 1)" }, 5],
  [{ jq_filter: "group_by(.a) | map({first: .[0]})" }, 2],
  [{ jq_filter: "map({a}) | add" }, 0],
  [{ jq_filter: ".[:3] | unique" }, 3],
  [{ stats_only: true }, 0],
])("%j loads %i rows", async (params, count) => {
  const { light, counter, options } = deferring(many);
  expect((await filterOutput(light, params, { ...options, showRows: 5 })).isError).toBeUndefined();
  expect(counter.loaded).toBe(count);
});

test("pages from a file store join to the whole rows, and can be searched", async () => {
  const { light, options } = deferring(many);
  const reading = { deferred: options.deferred, store: createFileStore(scratchFolder()) };
  let page = await filterOutput(light, {}, { ...options, ...reading });
  const { id } = callsIn(page).at(-1);
  const seen = jsonLines(texts(page)[0]);
  while (callsIn(page).length > 0) {
    page = await readResult(callsIn(page).at(-1), reading);
    seen.push(...jsonLines(texts(page)[0]));
  }
  expect(seen).toEqual(many);

  expect(texts(await readResult({ id, grep: "text 699" }, reading))[0]).toContain("699");
  expect(texts(await readResult({ id, output_format: "text" }, reading))[0]).toContain("text 200");
  const summary = await readResult({ id, content_summary: true, jq_filter: ".[-1]" }, reading);
  expect(texts(summary)).toEqual(['{"content_preview":"text 699"}']);
  expect(errorOf(await readResult({ id }, { store: reading.store })).message).toContain(
    "tool list",
  );
});
