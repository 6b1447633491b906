import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Benchmark, Figure } from "../benchmark.js";
import { expectAnswer, timeInTurns } from "../measure.js";
import { SLUICE } from "../servers.js";

const RUNS = 101;

export const hook: Benchmark = {
  name: "hook",
  title: "Hooks",
  method: `\`sluice hook claude\` gets the event for a shell command, in a git repository with no \
halt. The hooks of \`sluice wrap --shell\` get the event after a command that printed one line, \
and bash starts the one for Gemini CLI. The peer is Node on an empty CommonJS file. Each figure \
is the median time of ${RUNS} whole processes, run in turns.`,

  async run(scratch) {
    const empty = join(scratch, "empty.cjs");
    writeFileSync(empty, "");
    execFileSync("git", ["init", "--quiet", scratch]);
    const env = { HOME: scratch, SLUICE_HOME: scratch, PATH: process.env.PATH };
    const node = process.execPath;
    const runner =
      ([program = "", ...args]: string[], input: string) =>
      (): void =>
        expectAnswer(execFileSync(program, args, { input, env }).length === 0, "no answer");
    const hooks = [
      {
        work: "The agent hook with no halt",
        command: [node, SLUICE, "hook", "claude"],
        event: {
          hook_event_name: "PreToolUse",
          tool_name: "Bash",
          tool_input: { command: "npm test" },
        },
      },
      {
        work: "A small command in Claude Code",
        command: [node, SLUICE, "hook", "shell", "claude-code"],
        event: { hook_event_name: "PostToolUse", tool_response: { stdout: "ok" } },
      },
      {
        work: "A small command in Gemini CLI",
        command: ["bash", "-c", '"$0" "$1" hook shell gemini-cli; exit 0', node, SLUICE],
        event: { hook_event_name: "AfterTool", tool_response: { llmContent: "ok" } },
      },
    ];
    const rows: Figure[] = [];
    for (const { work, command, event } of hooks) {
      const input = JSON.stringify({ ...event, cwd: scratch });
      const [ours, value] = await timeInTurns(
        RUNS,
        runner(command, input),
        runner([node, empty], input),
      );
      rows.push({
        work,
        unit: "ms",
        ours,
        peer: { name: "bare Node", value },
      });
    }
    return rows;
  },
};
