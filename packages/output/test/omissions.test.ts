// Whatever an answer leaves out, it says so, since a model takes what it sees for the whole.
import { describe, expect, test } from "vitest";
import { callsIn, texts } from "../../../test/helpers.js";
import { filterOutput, readResult } from "../src/index.js";

const json = async (value, params) =>
  JSON.parse(texts(await filterOutput(value, { output_format: "json", ...params }))[0]);
const times = (length, make) => Array.from({ length }, (_, n) => make(n));

describe("statistics", () => {
  test("keep the cursor beside the rows", async () => {
    const page = { items: times(50, (id) => ({ id })), has_more: true, next_cursor: "abc" };
    expect(await json(page, { stats_only: true })).toMatchObject({
      count: 50,
      other_fields: { has_more: true, next_cursor: "abc" },
    });
  });

  test("count a common value that is too long to quote whole", async () => {
    const rows = times(50, (n) => ({ message: n < 40 ? "timeout ".repeat(40) : `other ${n}` }));
    expect(JSON.stringify(await json(rows, { stats_only: true }))).toMatch(
      /"timeout [^"]*\[TRUNCATED\]",40/,
    );
  });

  test("keep the range of a field's numbers apart from that of its strings", async () => {
    const rows = times(60, (n) => ({ size: n % 2 ? n : `s${n}` }));
    const { fields } = await json(rows, { stats_only: true });
    expect(fields.size).toMatchObject({ min: 1, max: 59, min_string: "s0", max_string: "s8" });
  });
});

describe("a value that is cut down", () => {
  test("says how many keys it lost, and shows the others whole", async () => {
    const users = Object.fromEntries(times(500, (n) => [`u${n}`, { name: `N${n}`, age: n }]));
    const { "... [TRUNCATED]": mark, ...shown } = await json(users, { max_output_bytes: 1500 });
    expect(users).toMatchObject(shown);
    expect(Object.values(shown).every((user) => "age" in user)).toBe(true);
    expect(mark).toBe(`${500 - Object.keys(shown).length} more`);
  });

  test("says how many items a list lost", async () => {
    const [{ tags }] = await json([{ tags: times(2000, String) }, {}], { max_output_bytes: 1500 });
    expect(tags.at(-1)).toBe(`... [TRUNCATED] ${2000 - (tags.length - 1)} more`);
  });

  test("goes on with its main string where the page stopped", async () => {
    const body = times(700, (n) => `word${n}`).join(" ");
    const params = { output_format: "json", max_output_bytes: 4500 };
    const first = await filterOutput({ title: "a", body }, params);
    const start = JSON.parse(texts(first)[0]).body.replace("... [TRUNCATED]", "");
    expect(start + texts(await readResult(callsIn(first).at(-1)))[0]).toBe(body);
  });
});

test("a filter on a field that the summary dropped is told so", async () => {
  const rows = times(3, (id) => ({ id, content: "text", labels: { bug: true } }));
  const params = { content_summary: true, jq_filter: "map(select(.labels.bug))" };
  expect(texts(await filterOutput(rows, params)).at(-1)).toContain("The summary dropped labels");
});
