import { filterOutput } from "@mcp-sluice/output";
import { READER_NAMES } from "@mcp-sluice/output/private";
import type { Benchmark } from "../benchmark.js";
import { expectAnswer, timeOf } from "../measure.js";
import { type OddText, oddTexts } from "../odd-texts.js";

const TEXTS = 1500;
const SEED = 20_261_231;
const [SHORT, LONG] = [25_000, 200_000];
// Below this, a time says more about the machine than about the text.
const LEAST_MS = 5;

const WAYS = [
  {},
  { jq_filter: "length" },
  { section: "1" },
  ...(["data", ...READER_NAMES] as const).map((read_as) => ({ read_as, jq_filter: "length" })),
];

export const growth: Benchmark = {
  name: "growth",
  title: "Odd texts",
  charted: false,
  method: `${TEXTS.toLocaleString("en-US")} seeded texts start as some kind of data does, repeat \
a short pattern, and are often cut off. Each goes through the first answer, a filter, a section \
and every reader, at 25 KB and at 200 KB. The row shows the one whose time grew most, with times \
under ${LEAST_MS} ms counted as ${LEAST_MS} ms. Time in line with the input gives a ratio of 8, \
and time in line with its square gives 64.`,

  async run() {
    let worst = { ours: 0, value: 1 };
    for (const text of oddTexts(TEXTS, SEED)) {
      for (const params of WAYS) {
        let times = await measure(text, params, 1);
        if (ratioOf(times) > ratioOf(worst)) times = await measure(text, params, 5);
        if (ratioOf(times) > ratioOf(worst)) worst = times;
      }
    }
    const peer = { name: "25 KB", value: worst.value };
    return [{ work: "The worst text, at 200 KB", unit: "ms", ours: worst.ours, peer }];
  },
};

function ratioOf({ ours, value }: { ours: number; value: number }): number {
  return ours / value;
}

/** The best of some runs at each length. */
async function measure(
  { name, write }: OddText,
  params: (typeof WAYS)[number],
  runs: number,
): Promise<{ ours: number; value: number }> {
  const best = async (text: string): Promise<number> => {
    const times: number[] = [];
    const ask = async (): Promise<void> => {
      const { content } = await filterOutput(text, params, { maxTokens: 300 });
      expectAnswer(!content[0]?.text.includes("OUTPUT_ERROR"), `a crash on ${name}`);
    };
    while (times.length < runs) times.push(await timeOf(ask));
    return Math.max(LEAST_MS, Math.min(...times));
  };
  return { value: await best(write(SHORT)), ours: await best(write(LONG)) };
}
