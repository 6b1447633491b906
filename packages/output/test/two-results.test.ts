import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import {
  callsIn,
  connect,
  errorOf,
  noticeOf,
  SEED,
  texts,
  tokensOf,
} from "../../../test/helpers.js";
import { filterOutput, readResult, readResultTool, withOutputControl } from "../src/index.js";

const listOf = (count, write) => Array.from({ length: count }, (_, n) => write(n));
const ORDERS = listOf(2000, (n) => ({
  placed: "2026-03-02",
  order: `o${n}`,
  customer: n % 40,
  total: n % 7,
}));
const CUSTOMERS = `id,country\n${listOf(3000, (n) => `${n},${n % 4 ? "NL" : "BE"}`).join("\n")}`;

const idOf = async (data, options) =>
  callsIn(await filterOutput(data, {}, { maxTokens: 300, ...options })).at(-1).id;
const dataOf = async (args, options) =>
  JSON.parse(texts(await readResult({ ...args, output_format: "json" }, options))[0]);

describe("a filter", () => {
  test("joins another result by its id, and reads that as data too", async () => {
    const [id, other] = [await idOf(ORDERS), await idOf(CUSTOMERS)];
    const jq_filter = `INDEX($${other}[]; .id) as $by | sum_by($by[.customer | tostring].country; .total)`;
    const sumOf = (isBelgian) =>
      ORDERS.filter(({ customer }) => (customer % 4 === 0) === isBelgian).reduce(
        (sum, { total }) => sum + total,
        0,
      );
    const expected = [
      { key: "NL", sum: sumOf(false) },
      { key: "BE", sum: sumOf(true) },
    ];
    expect(await dataOf({ id, jq_filter })).toEqual(expected);
    expect(
      JSON.parse(texts(await filterOutput(ORDERS, { jq_filter, output_format: "json" }))[0]),
    ).toEqual(expected);
  });

  test("cannot reach another owner's result, and neither can diff", async () => {
    const theirs = await idOf(ORDERS, { owner: "ada" });
    const id = await idOf(ORDERS, { owner: "bob" });
    for (const args of [{ jq_filter: `$${theirs} | length` }, { diff: theirs }]) {
      expect(errorOf(await readResult({ id, ...args }, { owner: "bob" })).code).toBe("NOT_FOUND");
    }
    expect(await dataOf({ id: theirs, jq_filter: `$${theirs} | length` }, { owner: "ada" })).toBe(
      2000,
    );
  });
});

describe("diff", () => {
  test("matches rows by a key that it finds, whatever their order", async () => {
    const added = { ...ORDERS[0], order: "new" };
    const later = [
      added,
      ...ORDERS.with(9, { ...ORDERS[9], total: 99 })
        .slice(1)
        .toReversed(),
    ];
    expect(
      await dataOf({
        id: await idOf({ orders: later, page: 2 }),
        diff: await idOf({ orders: ORDERS, page: 1 }),
      }),
    ).toEqual({
      path: ".orders",
      key: ".order",
      same: 1998,
      reordered: true,
      added: [added],
      removed: [ORDERS[0]],
      changed: [{ order: "o9", total: { from: 2, to: 99 } }],
      fields: { ".page": { from: 1, to: 2 } },
    });
  });

  test("gives the lines that turn one text into the other", async () => {
    const base = listOf(300, (n) => `Sentence ${n % 120} goes here.`);
    const edit = fc.tuple(
      fc.nat(299),
      fc.nat(2),
      fc.array(fc.constantFrom("New words.", base[5]), { maxLength: 2 }),
    );
    await fc.assert(
      fc.asyncProperty(fc.array(edit, { maxLength: 6 }), async (edits) => {
        const later = edits.reduce(
          (lines, [at, count, added]) => lines.toSpliced(at, count, ...added),
          base,
        );
        const [told] = texts(
          await readResult({ id: await idOf(later.join("\n")), diff: await idOf(base.join("\n")) }),
        );
        const changes = [...told.matchAll(/^([-+])(\d+)\| (.*)$/gm)];
        const rebuilt = base.filter(
          (_, n) => !changes.some(([, sign, at]) => sign === "-" && at === `${n + 1}`),
        );
        for (const [, sign, at, text] of changes) if (sign === "+") rebuilt.splice(at - 1, 0, text);
        expect(rebuilt).toEqual(later);
      }),
      { seed: SEED, numRuns: 25 },
    );
  });
});

describe("on one connection", () => {
  async function open(results) {
    const server = new McpServer({ name: "s", version: "0" });
    const reply = ({ n }) => ({ content: [{ type: "text", text: results[n] }] });
    server.registerTool("get", { inputSchema: { n: z.number() } }, reply);
    server.registerTool("find", { inputSchema: { n: z.number(), query: z.string() } }, reply);
    return connect(server, withOutputControl);
  }
  const snapshot = (first, alert = "") =>
    `- main [ref=e1]:\n${alert}${listOf(900, (n) => `  - row [ref=e${first + n}]:\n    - cell "Item ${n}"\n`).join("")}`;

  test("a result much like the last leads with what changed, and another does not", async () => {
    const { call } = await open([
      snapshot(2),
      snapshot(3, "  - alert [ref=e2]: Card is required\n"),
      CUSTOMERS + CUSTOMERS,
    ]);
    const { id } = callsIn(await call("get", { n: 0 })).at(-1);
    const second = await call("get", { n: 1 });
    expect(noticeOf(second).split("\n").slice(1, 3)).toEqual([
      `Changed since the last result, ${id}: 1 line added and 0 removed, and other elements have new refs.`,
      "+2| - alert [ref=e2]: Card is required",
    ]);
    expect(tokensOf(texts(second).join("\n"))).toBeLessThan(450);
    expect(noticeOf(await call("get", { n: 2 }))).not.toContain("since the last");
  });

  const rows = JSON.stringify(ORDERS);
  const code = listOf(
    2000,
    (n) => `    line ${n} ${"of many words ".repeat(n === 9 ? 30 : 1)}ends\n`,
  ).join("");
  const page = (tag) =>
    `<!doctype html><body>\n${tag}\n${listOf(2000, (n) => `<p>Part ${n} of it.</p>\n`).join("")}</body>`;
  test.each([
    ["nothing", rows, rows, "Nothing has changed"],
    ["the order", rows, JSON.stringify(ORDERS.toReversed()), "in another order"],
    [
      "the prose round data",
      `Complete.\n\`\`\`json\n${rows}\n\`\`\``,
      `Partial.\n\`\`\`json\n${rows}\n\`\`\``,
      "Partial.",
    ],
    [
      "only markup",
      page("<button>Pay</button>"),
      page("<button disabled>Pay</button>"),
      "+2| <button disabled>",
    ],
    ["line ends", code, code.replaceAll("\n", "\r\n"), "the line ends differ"],
    ["indentation", code, code.replace("    line 7 ", "  line 7 "), "+8|   line 7 "],
    ["the end of a long line", code, code.replace(/(?<=line 9 .*)ends/, "stops"), "words stops\n"],
  ])("a change of %s is told", async (_, before, after, told) => {
    const { call } = await open([before, after]);
    await call("get", { n: 0 });
    expect(/^\S* ?.*changed since[^]*/im.exec(noticeOf(await call("get", { n: 1 })))[0]).toContain(
      told,
    );
  });

  test("another connection's last result is not compared", async () => {
    await (await open([snapshot(2)])).call("get", { n: 0 });
    expect(noticeOf(await (await open([snapshot(3)])).call("get", { n: 0 }))).not.toContain(
      "since the last",
    );
  });

  test("a first call takes grep and section, but a tool keeps a field of its own", async () => {
    const { call } = await open([snapshot(2), "whole"]);
    expect(texts(await call("get", { n: 0, grep: '"Item 77"' }))[0]).toMatch(
      /= - row \[ref=e79\]:\n157: +- cell "Item 77"$/,
    );
    expect(texts(await call("get", { n: 0, section: "e79" }))[0]).toBe(
      '  - row [ref=e79]:\n    - cell "Item 77"\n',
    );
    expect(texts(await call("find", { n: 1, query: "zebra" }))).toEqual(["whole"]);
  });
});

test("read_result is listed in at most 350 tokens", () => {
  expect(tokensOf(JSON.stringify(readResultTool()))).toBeLessThanOrEqual(350);
});
