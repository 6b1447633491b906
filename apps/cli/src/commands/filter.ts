import { FORMATS, type Format } from "@mcp-sluice/formatters";
import { checkOutputParams, type ResultStore } from "@mcp-sluice/output";
import { answerWith, type CallOptions } from "@mcp-sluice/output/private";
import { type Command, Option } from "commander";
import { compareFormats } from "../terminal/compare.js";
import { atLeast, parseFormat } from "../flags/flag-values.js";
import { printAnswer } from "../terminal/print-answer.js";
import { type EncodingFlag, encodingOption, readInput } from "../terminal/read-input.js";

const EXAMPLES = `
Examples:
  sluice filter orders.json --jq '.[] | select(.status == "refunded") | {id, total}'
  sluice filter sales.csv --jq 'map(.total) | add'
  sluice filter build.log --overview
  cat orders.json | sluice filter --compare`;

// Most runs cut nothing, and are spared loading the server.
const STORE: ResultStore = {
  put: async (...args) => (await import("@mcp-sluice/server")).openResultStore().put(...args),
  get: async (...args) => (await import("@mcp-sluice/server")).openResultStore().get(...args),
};

interface FilterFlags extends EncodingFlag {
  jq?: string;
  format?: Format;
  maxBytes?: number;
  maxTokens?: number;
  readAs?: string;
  overview?: boolean;
  stats?: boolean;
  compare?: boolean;
}

export function addFilterCommand(program: Command): void {
  const formatOption = new Option("--format <name>", "the output's format (default: auto)").choices(
    FORMATS,
  );
  const compareOption = new Option("--compare", "show what each format would cost in tokens");
  program
    .command("filter")
    .description("filter JSON, CSV, YAML, a log or any text, and fit it to a budget")
    .argument("[file]", "the input (default: stdin)")
    .option("--jq <filter>", "a jq filter on the data; JSONL, CSV and tables are one array of rows")
    .addOption(formatOption.argParser(parseFormat))
    .option("--max-bytes <n>", "cut the output to this many bytes", atLeast(512))
    .option("--max-tokens <n>", "cut the output to about this many tokens", atLeast(100))
    .option("--stats", "print only the count and each field's statistics")
    .option(
      "--read-as <kind>",
      "the input's kind: data, or json, jsonl, yaml, toml, xml, html, csv, tsv, table, python, log, text",
    )
    .option("--overview", "print a model's first answer: the beginning, and a map of the rest")
    .addOption(encodingOption())
    .addOption(compareOption.conflicts(["format", "maxBytes", "maxTokens", "overview"]))
    .addHelpText("after", EXAMPLES)
    .action(filter);
}

async function filter(file: string | undefined, flags: FilterFlags): Promise<void> {
  const options: CallOptions = {
    maxBytes: Infinity,
    maxTokens: Infinity,
    readAs: /\.(jsonl|ndjson)$/i.test(file ?? "") ? "jsonl" : "auto",
    store: STORE,
    throwErrors: true,
    isAlone: true,
    origin: { server: "sluice", tool: "filter" },
  };
  const given = {
    jq_filter: flags.jq,
    read_as: flags.readAs,
    stats_only: flags.stats,
    max_output_bytes: flags.maxBytes,
    max_output_tokens: flags.maxTokens,
    output_format: flags.compare ? "json" : flags.format,
  };
  const params = await checkOutputParams(given, options);
  const input = await readInput(file, flags);
  const answer = await answerWith(input, params, options, flags.overview ? "overview" : undefined);
  const blocks = flags.compare
    ? answer.blocks.map((json) => compareFormats(input, json))
    : answer.blocks;
  // The map is what an overview is asked for, so it goes to stdout with the data.
  printAnswer(
    flags.overview
      ? { ...answer, blocks: [...blocks, answer.notice ?? ""], notice: "" }
      : { ...answer, blocks },
  );
}
