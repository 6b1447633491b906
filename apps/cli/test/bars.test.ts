import { spawnSync } from "node:child_process";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CLI, projectWithPrompts, sluice } from "../../../test/cli.js";
import { scratchFolder } from "../../../test/helpers.js";

test("a time series and usage are bars at a terminal, and JSONL in a pipe", () => {
  const root = projectWithPrompts([]);
  const projects = join(process.env.CLAUDE_CONFIG_DIR, "projects");
  const calls = ["09", "09", "11"].map((hour, n) => ({
    type: "assistant",
    timestamp: `2026-03-01T${hour}:30:00Z`,
    message: {
      content: [{ type: "tool_use", id: `t${n}`, name: "Bash" }],
      model: `m${hour}`,
      usage: { output_tokens: 10 },
    },
  }));
  writeFileSync(
    join(projects, readdirSync(projects)[0], "s.jsonl"),
    calls.map((call) => JSON.stringify(call)).join("\n"),
  );
  const args = ["call", "query_time_series", "--root", root];
  expect(sluice(args).stdout).toContain('{"timestamp":"2026-03-01T09:00:00Z","value":2}');

  const terminal = join(scratchFolder(), "terminal.cjs");
  writeFileSync(terminal, "Object.assign(process.stdout, { isTTY: true, columns: 32 });");
  const atTerminal = (...words) =>
    spawnSync(process.execPath, ["--require", terminal, CLI, ...words], { encoding: "utf8" })
      .stdout;
  expect(atTerminal("call", "query_usage", "group_by=model", "--root", root)).toBe(
    "model  total_tokens\nm09              20 ███████████\nm11              10 █████▌\n",
  );
  expect(atTerminal(...args)).toBe(
    "2026-03-01 09:00  2 ███████████\n2026-03-01 10:00  0\n2026-03-01 11:00  1 █████▌\n",
  );
});
