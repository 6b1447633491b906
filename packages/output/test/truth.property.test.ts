// What is said about data, held against real jq and against the data itself.
import { isDeepStrictEqual } from "node:util";
import fc from "fast-check";
import { expect, test } from "vitest";
import { jsonValue, longText, objectOf, rowsOf, text } from "../../../test/arbitraries.js";
import { noticeOf, SEED, texts } from "../../../test/helpers.js";
import { filterOutput, jq } from "../src/index.js";

const holds = (arbitrary, check, numRuns) =>
  fc.assert(fc.asyncProperty(arbitrary, check), { seed: SEED, numRuns });
const dataOf = async (value, params) =>
  JSON.parse(texts(await filterOutput(value, { output_format: "json", ...params }))[0]);

const PLAIN_STATISTICS = `[.[] | to_entries[]] | group_by(.key) | map({
  key: .[0].key, present: length, types: (map(.value | type) | unique),
  numbers: map(.value | numbers), lengths: map(.value | arrays | length),
  counts: (map(.value | select(type == "string" or type == "boolean")) | group_by(.) | map([.[0], length]))
})`;

test("statistics equal a plain computation", async () => {
  const common = fc.constantFrom("a", "b", true, "long ".repeat(30));
  const rows = rowsOf(fc.oneof(jsonValue(), common), 40).filter((list) => list.length > 0);
  await holds(
    rows,
    async (list) => {
      const { count, fields } = await dataOf(list, { stats_only: true, max_output_bytes: 1e5 });
      const [columns] = await jq(list, PLAIN_STATISTICS);
      expect([count, Object.keys(fields).length]).toEqual([list.length, columns.length]);
      for (const { key, present, types, numbers, lengths, counts } of columns) {
        const said = Object.getOwnPropertyDescriptor(fields, key).value;
        expect([said.present ?? count, said.type.split("|").toSorted()]).toEqual([present, types]);
        for (const [values, suffix] of [
          [numbers, ""],
          [lengths, "_length"],
        ]) {
          if (values.length === 0) continue;
          const range = [said[`min${suffix}`], said[`max${suffix}`]];
          expect(range).toEqual([Math.min(...values), Math.max(...values)]);
        }
        expect(said.distinct ?? 0).toBe(counts.length);
        const times = counts.map(([, n]) => n).filter((n) => n > 1 || counts.length <= 10);
        const commonest = said.commonest ?? [];
        expect(commonest.map(([, n]) => n)).toEqual(times.toSorted((a, b) => b - a).slice(0, 10));
        for (const entry of commonest.filter(([label]) => !String(label).includes("TRUNCATED"))) {
          expect(counts).toContainEqual(entry);
        }
      }
    },
    60,
  );
});

test("an entry that a page shows is whole, or marked", async () => {
  const entry = objectOf(text, fc.oneof(jsonValue(), jsonValue(), longText));
  const many = fc.array(entry, { minLength: 5, maxLength: 60, size: "max" });
  const keyed = many.map((list) => Object.fromEntries(list.map((item, n) => [`id${n}`, item])));
  await holds(
    fc.tuple(fc.oneof(many, keyed), fc.integer({ min: 600, max: 3000 })),
    async ([value, max_output_bytes]) => {
      const page = await filterOutput(value, { output_format: "json", max_output_bytes });
      const shown = Object.entries(JSON.parse(texts(page)[0]));
      const unmarked = shown.filter((pair) => !JSON.stringify(pair).includes("TRUNCATED"));
      expect(unmarked.filter(([key, item]) => !isDeepStrictEqual(item, value[key]))).toEqual([]);
      if (!isDeepStrictEqual(shown, Object.entries(value))) expect(noticeOf(page)).toBeDefined();
    },
    150,
  );
});

test("text is read as JSON only if jq reads it so, and with no filter it stays text", async () => {
  const piece = fc.constantFrom(
    "2026",
    "-03",
    "0042",
    "1.5",
    "[17]",
    "{}",
    "true",
    '"a"',
    ":",
    "x",
    ".",
  );
  const gap = fc.constantFrom("", "", " ", "\n");
  const line = fc.array(fc.tuple(piece, gap), { minLength: 1, maxLength: 5 });
  await holds(
    line.map((parts) => parts.flat().join("")),
    async (given) => {
      const result = await filterOutput(given, { jq_filter: "tojson", output_format: "json" });
      const got = result.isError ? given : JSON.parse(JSON.parse(texts(result)[0]));
      // jq reads a text of many values only from its input, so they are joined into a list.
      const values = given.match(/"a"|\[17\]|\{\}|[^\s"[{]+/g).join(",");
      const [byJq] = await jq(`[${values}]`, "fromjson").catch(() => []);
      const isInProse = texts(result).at(-1).includes("Round the data, the result says");
      if (got !== given && !isInProse) expect([byJq, byJq?.[0]]).toContainEqual(got);

      const long = `${given} 2026-03-01\n`.repeat(200);
      const [page] = texts(await filterOutput(long, { max_output_bytes: 600 }));
      expect(long.startsWith(page)).toBe(true);
    },
    150,
  );
});
