import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Benchmark } from "../benchmark.js";
import { expectAnswer, timeInTurns } from "../measure.js";
import { SLUICE } from "../servers.js";

const RUNS = 101;

export const hook: Benchmark = {
  name: "hook",
  title: "The agent hook",
  method: `\`sluice hook claude\` gets the event for a shell command, in a git repository with no halt. The peer is Node on an empty CommonJS file. Each figure is the median time of ${RUNS} whole processes, run in turns.`,

  async run(scratch) {
    const empty = join(scratch, "empty.cjs");
    writeFileSync(empty, "");
    execFileSync("git", ["init", "--quiet", scratch]);
    const input = JSON.stringify({
      hook_event_name: "PreToolUse",
      cwd: scratch,
      tool_name: "Bash",
      tool_input: { command: "npm test" },
    });
    const env = { HOME: scratch, SLUICE_HOME: scratch };
    const runner = (args: string[]) => (): void =>
      expectAnswer(execFileSync(process.execPath, args, { input, env }).length === 0, "no denial");
    const [ours, value] = await timeInTurns(
      RUNS,
      runner([SLUICE, "hook", "claude"]),
      runner([empty]),
    );
    const peer = { name: "bare Node", value };
    return [{ work: "The agent hook with no halt", unit: "ms", ours, peer, atMost: 1.3 }];
  },
};
