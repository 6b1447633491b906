import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Benchmark } from "../benchmark.js";
import { corpusPath } from "../corpus.js";
import { expectAnswer, median, peakMemory, timeOf } from "../measure.js";
import { peerScript, SLUICE, startServer } from "../servers.js";

const COPIES = 28;
const ROUNDS = 5;
const REPEATS = 7;
const BY_TOOL = "group_by(.ToolName) | map({tool: .[0].ToolName, count: length})";

interface Round {
  scan: number;
  first: number;
  repeat: number;
  memory: number;
}

export const history: Benchmark = {
  name: "history",
  title: "Session history",
  method: `One project holds ${COPIES} copies of the public transcripts under new ids, which is \
200 MB. The query is \`query_tools\` counting calls by tool with jq, over stdio on a fresh \
server. The peer is a process that reads each file and parses each line, timed without its start. \
The files are in the page cache. Figures are medians of ${ROUNDS} rounds. Time and memory grow in \
line with the transcripts.`,

  async run(scratch) {
    const folder = join(scratch, "projects", "-bench");
    const rounds: Round[] = [];
    copyTranscripts(folder);
    while (rounds.length < ROUNDS) rounds.push(await measure(scratch));

    const usual = (key: keyof Round): number => median(rounds.map((round) => round[key]));
    const peer = { name: "a bare scan", value: usual("scan") };
    return [
      { work: "The first query", unit: "ms", ours: usual("first"), peer },
      { work: "The same again", unit: "ms", ours: usual("repeat"), peer },
      {
        work: "The server's peak memory",
        unit: "MB",
        ours: usual("memory"),
        peer: { name: "the transcripts", value: 200 },
      },
    ];
  },
};

async function measure(home: string): Promise<Round> {
  const scan = Number(
    execFileSync(process.execPath, [peerScript("bare-scan"), join(home, "projects")]),
  );
  const { totals } = JSON.parse(readFileSync(corpusPath("transcripts", "truth.json"), "utf8"));
  const server = await startServer([SLUICE, "--root", "/bench"], home);
  const query = async (): Promise<void> => {
    const [rows = ""] = await server.call("query_tools", { jq_filter: BY_TOOL, stats_only: true });
    const counted = rows.split("\n").reduce((sum, row) => sum + JSON.parse(row).count, 0);
    expectAnswer(counted === totals.tool_uses * COPIES, `${counted} calls`);
  };

  const first = await timeOf(query);
  const repeats: number[] = [];
  while (repeats.length < REPEATS) repeats.push(await timeOf(query));
  const memory = peakMemory(server.pid);
  await server.client.close();
  return { scan, first, repeat: median(repeats), memory };
}

function copyTranscripts(target: string): void {
  const projects = corpusPath("transcripts", "projects");
  for (const name of readdirSync(projects, { recursive: true, encoding: "utf8" })) {
    if (!name.endsWith(".jsonl")) continue;
    const text = readFileSync(join(projects, name), "utf8");
    for (let copy = 0; copy < COPIES; copy++) {
      const path = join(target, withNewIds(name.replace(/^[^/]+/, ""), copy));
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path.replace(/agent-(?=[^/]+$)/, `agent-${copy}-`), withNewIds(text, copy));
    }
  }
}

/** Otherwise the copies would count as one resumed session. */
function withNewIds(text: string, copy: number): string {
  const tag = copy.toString(16).padStart(4, "0");
  return text
    .replace(/(?<=\b[\da-f]{8}-)[\da-f]{4}(?=-)/g, tag)
    .replace(/"(?:toolu|msg)_/g, `$&${tag}`);
}
