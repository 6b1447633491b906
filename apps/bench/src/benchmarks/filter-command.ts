import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Benchmark, Figure } from "../benchmark.js";
import { expectAnswer, timeInTurns } from "../measure.js";
import { rowsOfSize } from "../rows.js";
import { SLUICE } from "../servers.js";

const ROUNDS = 3;
const MEGABYTES = 30;

// The shortcut runs the first two, and the last needs real jq for every row.
const FILTERS = {
  "Selecting rows": 'map(select(.status == "error" and .score > 90) | {id, title})',
  "Counting by a field": "group_by(.status) | map({status: .[0].status, count: length})",
  "A filter with `reduce`": "reduce .[] as $row (0; . + $row.user.id)",
};

export const filterCommand: Benchmark = {
  name: "filter-command",
  title: "Filters",
  method: `Each figure is a whole process that filters ${MEGABYTES} MB of generated rows. The two \
outputs must be the same bytes. The peer is native jq 1.8, and times are medians of ${ROUNDS} \
runs in turns. The last filter is one that [the shortcut](output.md#the-jq-shortcut) cannot run.`,

  async run(scratch) {
    checkJq();
    writeFileSync(join(scratch, "rows.json"), JSON.stringify(rowsOfSize(MEGABYTES)));
    const run = (command: string, ...args: string[]): string =>
      execFileSync(command, args, {
        cwd: scratch,
        env: { PATH: process.env.PATH, HOME: scratch, SLUICE_HOME: scratch },
        encoding: "utf8",
      });
    const figures: Figure[] = [];
    for (const [work, filter] of Object.entries(FILTERS)) {
      const sluice = (): string =>
        run(process.execPath, SLUICE, "filter", "rows.json", "--jq", filter, "--format", "json");
      const jq = (): string => run("jq", "-c", filter, "rows.json");
      expectAnswer(sluice() === jq(), work);
      const [ours, value] = await timeInTurns(ROUNDS, sluice, jq);
      figures.push({ work, unit: "ms", ours, peer: { name: "jq", value } });
    }
    return figures;
  },
};

function checkJq(): void {
  try {
    if (execFileSync("jq", ["--version"], { encoding: "utf8" }).startsWith("jq-1.8")) return;
  } catch {
    // The message below covers a missing jq too.
  }
  throw new Error("This benchmark needs jq 1.8 on the PATH. conda-forge has it.");
}
