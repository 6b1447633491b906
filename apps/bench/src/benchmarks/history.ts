import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Benchmark } from "../benchmark.js";
import { corpusPath } from "../corpus.js";
import { expectAnswer, longestPing, median, peakMemory, timeOf } from "../measure.js";
import { peerScript, SLUICE, startServer } from "../servers.js";

const COPIES = 28;
const ROUNDS = 5;
const REPEATS = 7;
const BY_TOOL = "group_by(.ToolName) | map({tool: .[0].ToolName, count: length})";

interface Round {
  scan: number;
  first: number;
  repeat: number;
  plain: number;
  longestWait: number;
  memory: number;
  search: number;
}

export const history: Benchmark = {
  name: "history",
  title: "Session history",
  method: `One project holds ${COPIES} copies of the public transcripts under new ids, and then ten times as many. The query is \`query_tools\` counting calls by tool with jq, over stdio on a fresh server. The search is \`query_messages\` ranking every message by words, on another fresh server, and memory is the higher peak of the two. The peer is a process that reads each file and parses each line, timed without its start. The files are in the page cache. Figures are medians of ${ROUNDS} rounds at 200 MB, and of one at 2 GB.`,

  async run(scratch) {
    const folder = join(scratch, "projects", "-bench");
    const rounds: Round[] = [];
    copyTranscripts(folder, 0, COPIES);
    while (rounds.length < ROUNDS) rounds.push(await measure(scratch, COPIES));
    copyTranscripts(folder, COPIES, COPIES * 10);
    const large = await measure(scratch, COPIES * 10);

    const usual = (key: keyof Round): number => median(rounds.map((round) => round[key]));
    const peer = { name: "a bare scan", value: usual("scan") };
    return [
      { work: "200 MB: first query", unit: "ms", ours: usual("first"), peer, atMost: 2 },
      { work: "200 MB: first search", unit: "ms", ours: usual("search"), peer, atMost: 2 },
      { work: "200 MB: the same again", unit: "ms", ours: usual("repeat"), peer, atMost: 0.05 },
      {
        work: "200 MB: again with no arguments, which stores every row",
        unit: "ms",
        ours: usual("plain"),
        peer,
        atMost: 0.05,
      },
      { work: "200 MB: the server's peak memory", unit: "MB", ours: usual("memory"), atMost: 300 },
      {
        work: "200 MB: longest wait for a ping during the scan",
        unit: "ms",
        ours: usual("longestWait"),
      },
      {
        work: "2 GB: first query",
        unit: "ms",
        ours: large.first,
        peer: { ...peer, value: large.scan },
      },
      { work: "2 GB: the server's peak memory", unit: "MB", ours: large.memory },
    ];
  },
};

async function measure(home: string, copies: number): Promise<Round> {
  const scan = Number(
    execFileSync(process.execPath, [peerScript("bare-scan"), join(home, "projects")]),
  );
  const { totals } = JSON.parse(readFileSync(corpusPath("transcripts", "truth.json"), "utf8"));
  const server = await startServer([SLUICE, "--root", "/bench"], home);
  const query = async (): Promise<void> => {
    const [rows = ""] = await server.call("query_tools", { jq_filter: BY_TOOL, stats_only: true });
    const counted = rows.split("\n").reduce((sum, row) => sum + JSON.parse(row).count, 0);
    expectAnswer(counted === totals.tool_uses * copies, `${counted} calls`);
  };

  let first = 0;
  const longestWait = await longestPing(
    () => server.client.ping(),
    async () => (first = await timeOf(query)),
  );

  const [repeats, plains]: [number[], number[]] = [[], []];
  while (repeats.length < REPEATS) repeats.push(await timeOf(query));
  while (plains.length < REPEATS) plains.push(await timeOf(() => server.call("query_tools")));
  const memory = peakMemory(server.pid);
  await server.client.close();
  const searched = await measureSearch(home);
  return {
    scan,
    first,
    repeat: median(repeats),
    plain: median(plains),
    longestWait,
    memory: Math.max(memory, searched.memory),
    search: searched.time,
  };
}

async function measureSearch(home: string): Promise<{ time: number; memory: number }> {
  const server = await startServer([SLUICE, "--root", "/bench"], home);
  const time = await timeOf(async () => {
    const [rows = ""] = await server.call("query_messages", { query: "corrupted archives" });
    expectAnswer(/corrupted/i.test(rows), "no message on corrupted archives");
  });
  const memory = peakMemory(server.pid);
  await server.client.close();
  return { time, memory };
}

function copyTranscripts(target: string, firstCopy: number, endCopy: number): void {
  const projects = corpusPath("transcripts", "projects");
  for (const name of readdirSync(projects, { recursive: true, encoding: "utf8" })) {
    if (!name.endsWith(".jsonl")) continue;
    const text = readFileSync(join(projects, name), "utf8");
    for (let copy = firstCopy; copy < endCopy; copy++) {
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
