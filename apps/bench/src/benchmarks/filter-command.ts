import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Benchmark, Figure } from "../benchmark.js";
import { expectAnswer, median, peakMemory } from "../measure.js";
import { FILTERS, rowsOfSize } from "../rows.js";
import { SLUICE } from "../servers.js";

const ROUNDS = 3;
const POLL_MS = 10;
const MEGABYTES = 30;

// No filter may be slower than jq. These must keep their lead, with room for noise.
const LEADS: Record<string, number> = { map: 0.75, group_by: 0.55, sort_by: 0.6 };

interface Run {
  time: number;
  memory: number;
  output: string;
}

export const filterCommand: Benchmark = {
  name: "filter-command",
  title: "sluice filter",
  method: `The same rows and filters, as a ${MEGABYTES} MB file. Each figure is a whole process that writes its whole answer to a file: \`sluice filter\`, or native jq 1.8 with \`-c\`, and \`-s\` for JSONL. The two outputs must be the same bytes. Times are medians of ${ROUNDS} runs in turns. Memory is the peak resident size, for the filter on which Sluice does worst.`,

  async run(scratch) {
    checkJq();
    const rows = rowsOfSize(MEGABYTES);
    writeFileSync(join(scratch, "rows.json"), JSON.stringify(rows));
    writeFileSync(
      join(scratch, "rows.jsonl"),
      rows.map((row) => `${JSON.stringify(row)}\n`).join(""),
    );
    rows.length = 0;
    return [...(await compare("json", scratch)), ...(await compare("jsonl", scratch))];
  },
};

async function compare(kind: "json" | "jsonl", scratch: string): Promise<Figure[]> {
  const file = `rows.${kind}`;
  const times: Figure[] = [];
  const memories: [number, number][] = [];
  for (const [name, filter] of Object.entries(FILTERS)) {
    const format = filter.startsWith(".[] |") ? "jsonl" : "json";
    const [ourRuns, theirRuns]: [Run[], Run[]] = [[], []];
    for (let round = 0; round < ROUNDS; round++) {
      ourRuns.push(
        await run(
          process.execPath,
          [SLUICE, "filter", file, "--jq", filter, "--format", format],
          scratch,
        ),
      );
      theirRuns.push(await run("jq", [kind === "jsonl" ? "-cs" : "-c", filter, file], scratch));
    }
    expectAnswer(ourRuns[0]?.output === theirRuns[0]?.output, name);
    const usual = (runs: Run[], key: "time" | "memory"): number =>
      median(runs.map((each) => each[key]));
    times.push({
      work: `${MEGABYTES} MB of ${kind.toUpperCase()}: ${name}`,
      unit: "ms",
      ours: usual(ourRuns, "time"),
      peer: { name: "jq", value: usual(theirRuns, "time") },
      atMost: LEADS[name] ?? 1,
    });
    memories.push([usual(ourRuns, "memory"), usual(theirRuns, "memory")]);
  }
  const [ours = 0, value = 0] = memories.toSorted((a, b) => b[0] / b[1] - a[0] / a[1])[0] ?? [];
  return [
    ...times,
    {
      work: `${MEGABYTES} MB of ${kind.toUpperCase()}: memory`,
      unit: "MB",
      ours,
      peer: { name: "jq", value },
      atMost: 1,
    },
  ];
}

async function run(command: string, args: string[], scratch: string): Promise<Run> {
  const path = join(scratch, "output");
  const output = openSync(path, "w");
  const env = { PATH: process.env.PATH, HOME: scratch, SLUICE_HOME: scratch };
  const start = performance.now();
  const child = spawn(command, args, { cwd: scratch, env, stdio: ["ignore", output, "inherit"] });
  let memory = 0;
  const polling = setInterval(() => {
    memory = peakMemory(child.pid ?? 0) || memory;
  }, POLL_MS);
  const [code] = await once(child, "exit");
  const time = performance.now() - start;
  clearInterval(polling);
  closeSync(output);
  expectAnswer(code === 0, `${command} exited with ${code}`);
  return { time, memory, output: readFileSync(path, "utf8") };
}

function checkJq(): void {
  try {
    if (execFileSync("jq", ["--version"], { encoding: "utf8" }).startsWith("jq-1.8")) return;
  } catch {
    // The message below covers a missing jq too.
  }
  throw new Error("This benchmark needs jq 1.8 on the PATH. conda-forge has it.");
}
