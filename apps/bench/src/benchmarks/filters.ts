import { createRequire } from "node:module";
import { isDeepStrictEqual } from "node:util";
import { filterOutput, readResult } from "@mcp-sluice/output";
import type { Benchmark, Figure } from "../benchmark.js";
import { expectAnswer, timeInTurns } from "../measure.js";
import { FILTERS, makeRows, rowsOfSize } from "../rows.js";

// The last is not one that the shortcut takes, so it shows the cost of the jq process.
const ALL_FILTERS = { ...FILTERS, process: '[.[] | select(.title | index("retry")) | .id]' };

// The most that each may take of jq-web's time, on 10 MB and on 200 rows. They guard what has been
// measured, with room for noise.
const BOUNDS: Record<string, { large: number; small: number }> = {
  length: { large: 0.04, small: 0.1 },
  slice: { large: 0.04, small: 0.3 },
  select: { large: 0.1, small: 0.2 },
  map: { large: 0.1, small: 0.35 },
  group_by: { large: 0.03, small: 0.15 },
  sort_by: { large: 0.07, small: 0.25 },
};

interface JqWeb {
  json(input: unknown, filter: string): unknown;
}

export const filters: Benchmark = {
  name: "filters",
  title: "Filters and fitting, in memory",
  method: `Generated rows of eight fields, some nested. Sluice's time is \`filterOutput\`: the filter, fitting to the default budget, the profile, and storing what was cut. The peer is jq-web's \`json()\` alone, in the same process. The shortcut takes every filter but the last. Figures are medians, taken in turns after a warm-up.

| Name | Filter |
|---|---|
${Object.entries(ALL_FILTERS)
  .map(([name, filter]) => `| ${name} | \`${filter.replaceAll("|", "\\|")}\` |`)
  .join("\n")}`,

  async run() {
    const jqWeb: JqWeb = await createRequire(import.meta.url)("jq-web");
    const large = rowsOfSize(10);
    const sizes = [
      { label: "10 MB", rows: large, rounds: 5, size: "large" },
      { label: "200 rows", rows: makeRows(200), rounds: 101, size: "small" },
    ] as const;

    const figures: Figure[] = [];
    for (const { label, rows, rounds, size } of sizes) {
      for (const [name, jq_filter] of Object.entries(ALL_FILTERS)) {
        const filter = await checked(rows, jq_filter, jqWeb.json(rows, jq_filter));
        for (let round = 0; round < rounds; round++) await filter();
        const [ours, value] = await timeInTurns(rounds, filter, () => jqWeb.json(rows, jq_filter));
        figures.push({
          work: `${label}: ${name}`,
          unit: "ms",
          ours,
          peer: { name: "jq-web", value },
          atMost: BOUNDS[name]?.[size],
        });
      }
    }

    const [ours, value] = await timeInTurns(15, await checked(large, undefined, large), () =>
      JSON.stringify(large),
    );
    const peer = { name: "`JSON.stringify`", value };
    return [
      ...figures,
      { work: "10 MB: fitting with no filter", unit: "ms", ours, peer, atMost: 2 },
    ];
  },
};

/** The call to time. Its whole answer is checked once, and then each page against the first. */
async function checked(
  rows: unknown,
  jq_filter: string | undefined,
  expected: unknown,
): Promise<() => Promise<void>> {
  const [page, notice] = (await filterOutput(rows, { jq_filter })).content;
  const id = /"id":"(\w+)"/.exec(notice?.text ?? "")?.[1];
  const unbounded = { maxBytes: Infinity, format: "json" as const };
  const whole = id
    ? await readResult({ id, output_format: "json" }, unbounded)
    : await filterOutput(rows, { jq_filter }, unbounded);
  expectAnswer(
    isDeepStrictEqual(JSON.parse(whole.content[0]?.text ?? ""), expected),
    jq_filter ?? "no filter",
  );

  // A page's length can differ by a row, since its notice has another id each time.
  const sample = page?.text.slice(20, 200) ?? "";
  return async () => {
    const { isError, content } = await filterOutput(rows, { jq_filter });
    expectAnswer(!isError && Boolean(content[0]?.text.includes(sample)), jq_filter ?? "no filter");
  };
}
