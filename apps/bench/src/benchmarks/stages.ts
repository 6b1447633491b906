import { FORMATS } from "@mcp-sluice/formatters";
import { filterOutput, type OutputParams, readResult } from "@mcp-sluice/output";
import type { Benchmark, Figure } from "../benchmark.js";
import { expectAnswer, timeInTurns } from "../measure.js";
import { FILTERS, type Row, rowsOfSize } from "../rows.js";

const ROUNDS = 5;
// Ten for time in line with the input, and the rest for caches and the garbage collector.
const MOST_GROWTH = 15;
const NO_BUDGET = { maxBytes: Infinity, maxTokens: Infinity };

/** Prepares its input, and returns the work to time. */
type Stage = (rows: Row[]) => Promise<() => Promise<{ isError?: true }>>;

const asLines = (rows: Row[]): string => rows.map((row) => JSON.stringify(row)).join("\n");
const asText = (rows: Row[]): string => rows.map((row) => Object.values(row).join(" ")).join("\n");

function filtering(
  params: OutputParams,
  shape: (rows: Row[]) => unknown = (rows) => rows,
  options = {},
): Stage {
  return async (rows) => {
    const data = shape(rows);
    return () => filterOutput(data, params, options);
  };
}

function reading(args: Record<string, unknown>): Stage {
  return async (rows) => {
    const notice = (await filterOutput(rows)).content.at(-1)?.text ?? "";
    const id = /"id":"(\w+)"/.exec(notice)?.[1];
    return () => readResult({ id, ...args });
  };
}

const STAGES: Record<string, Stage> = {
  "Read JSON": filtering({ jq_filter: "length" }, (rows) => JSON.stringify(rows)),
  "Read JSONL": filtering({ jq_filter: "length" }, asLines),
  Summary: filtering({ content_summary: true }),
  "jq, by the shortcut": filtering({ jq_filter: FILTERS.group_by }),
  "jq, in its process": filtering({ jq_filter: '[.[] | select(.body | index("retry"))] | length' }),
  Statistics: filtering({ stats_only: true }),
  "Shorten every string": filtering(
    { max_message_length: 20, output_format: "json" },
    undefined,
    NO_BUDGET,
  ),
  "Fit rows": filtering({}),
  "Fit text": filtering({}, asText),
  "Read a page back": reading({ offset: 100 }),
  "grep a stored result": reading({ grep: "retry the" }),
  ...Object.fromEntries(
    FORMATS.map((output_format) => [
      `Encode all as ${output_format}`,
      filtering({ output_format }, undefined, NO_BUDGET),
    ]),
  ),
};

export const stages: Benchmark = {
  name: "stages",
  title: "Each stage at ten times the input",
  charted: false,
  method: `Each stage runs through the pipeline on 10 MB of the same rows, with its own time on 1 MB as the peer. A ratio near 10 is time in line with the input. The two stages that read a stored result find it parsed already. Only success is checked here; the tests check the answers. Figures are medians of ${ROUNDS} runs in turns.`,

  async run() {
    const [usual, tenfold] = [rowsOfSize(1), rowsOfSize(10)];
    const figures: Figure[] = [];
    for (const [work, prepare] of Object.entries(STAGES)) {
      const [onLarge, onSmall] = [await prepare(tenfold), await prepare(usual)];
      expectAnswer(!(await onLarge()).isError && !(await onSmall()).isError, work);
      const [ours, value] = await timeInTurns(ROUNDS, onLarge, onSmall);
      figures.push({ work, unit: "ms", ours, peer: { name: "1 MB", value }, atMost: MOST_GROWTH });
    }
    return figures;
  },
};
