// A large result is read in a child process, which holds it for a while. Its answers must be those of one plain reading.
import { spawnSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import { callsIn, noticeOf, SEED, texts } from "../../../test/helpers.js";
import { filterOutput, readResult } from "../src/index.js";

const holds = (arbitrary, check, numRuns) =>
  fc.assert(fc.asyncProperty(arbitrary, check), { seed: SEED, numRuns });

test("any offset and any line of a large text are where plain counting puts them", async () => {
  const lines = Array.from({ length: 30_000 }, (_, n) => `${n} ${"é🟡語".repeat(n % 13)}\r\n`);
  lines[9000] = `${"🟡".repeat(200_000)}\n`;
  const bytes = Buffer.from(lines.join(""));
  const { id } = callsIn(await filterOutput(bytes.toString())).at(-1);
  const pageAt = async (place) => {
    const page = await readResult({ id, max_output_bytes: 600, ...place });
    const [, total, from = 0] = /of (\d+) bytes(?: from offset (\d+))?/.exec(noticeOf(page));
    expect(Number(total)).toBe(bytes.length);
    return { shown: Buffer.from(texts(page)[0]), from: Number(from) };
  };
  await holds(
    fc.tuple(fc.nat(bytes.length - 1000), fc.integer({ min: 1, max: lines.length - 100 })),
    async ([offset, line]) => {
      const { shown, from } = await pageAt({ offset });
      const characterStart = bytes.subarray(0, offset + 1).findLastIndex((byte) => byte >> 6 !== 2);
      expect([from, shown]).toEqual([characterStart, bytes.subarray(from, from + shown.length)]);
      const before = Buffer.byteLength(lines.slice(0, line - 1).join(""));
      expect((await pageAt({ line })).from).toBe(before);
    },
    60,
  );
});

test("a filter, a summary or a search leaves a remembered result as it was", async () => {
  const items = Array.from({ length: 6000 }, (_, n) => ({ n: 6000 - n, note: "word ".repeat(20) }));
  const { id } = callsIn(await filterOutput(JSON.stringify({ items }))).at(-1);
  const page = () => readResult({ id, offset: 3000, max_output_bytes: 2000 });
  const before = await page();
  expect(texts(before)[0]).toContain("3000");
  for (const args of [
    { jq_filter: ".items | sort_by(.n) | reverse | .[0]" },
    { content_summary: true },
    { grep: "5999", max_message_length: 10 },
  ]) {
    expect(await readResult({ id, ...args })).not.toHaveProperty("isError");
  }
  expect(await page()).toEqual(before);
});

test("a tool's own object is measured again after the tool has changed it", async () => {
  const data = { old: Array(3000).fill("a row"), new: [] };
  expect(noticeOf(await filterOutput(data, { max_output_bytes: 600 }))).toContain("rows of .old");
  data.new = data.old.splice(1);
  expect(noticeOf(await filterOutput(data, { max_output_bytes: 600 }))).toContain("rows of .new");
});

test("a loader that changes its rows does not change the stored result", async () => {
  const load = async (rows) => rows.map((row) => ({ euros: (row.price.cents /= 100) }));
  const options = { deferred: new Map([["list", { fields: ["euros"], load }]]) };
  const rows = Array.from({ length: 30_000 }, (_, n) => ({ n, price: { cents: 100 } }));
  const { id } = callsIn(await filterOutput(rows, {}, { ...options, partial: "list" })).at(-1);
  for (const args of [{ offset: 500 }, { offset: 500 }, { jq_filter: ".[500:501]" }]) {
    const page = await readResult({ id, output_format: "json", ...args }, options);
    expect(JSON.parse(texts(page)[0])[0]).toMatchObject({ n: 500, euros: 1 });
  }
});

test("a heap that has room for one result at a time is not filled with remembered ones", () => {
  const program = `
    import { filterOutput } from ${JSON.stringify(new URL("../dist/index.js", import.meta.url))};
    const store = { put: async () => {}, get: async () => undefined };
    for (const n of [1, 2, 3]) {
      const { isError } = await filterOutput(\`[\${\`{"n":[\${n}]},\`.repeat(600_000)}{}]\`, {}, { store });
      console.log(isError ?? n);
    }`;
  const args = ["--max-old-space-size=110", "--input-type=module", "--eval", program];
  expect(spawnSync(process.execPath, args, { encoding: "utf8" }).stdout).toBe("1\n2\n3\n");
});
