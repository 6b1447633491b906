import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { expect } from "vitest";
import { noticeOf, openClient } from "../helpers.js";
import { run, WORKSPACE } from "./shell.js";

/** jq in its process, SQLite, markdownlint, the index, the server itself, and a wrapped one. */
export async function expectMainJobs(folder) {
  const sluice = (args, input?) =>
    run(join(folder, "node_modules/.bin/sluice"), args, folder, input);
  expect(sluice(["filter", "--jq", "reduce .[].n as $n (0; . + $n)"], '[{"n":40},{"n":2}]')).toBe(
    "42\n",
  );

  const id = `p${Date.now()}`;
  sluice(["call", "create_project", `id=${id}`, "name=Shop"]);
  expect(sluice(["call", "list_projects"])).toContain(id);

  writeFileSync(join(folder, "notes.md"), "#  Rounding of prices\n");
  expect(sluice(["call", "fix_markdown_lint", 'files=["notes.md"]'])).toContain("notes.md");
  expect(sluice(["call", "search_code", "query=rounding"])).toContain("# Rounding of prices");

  const listing = sluice(["--tools", "all"], '{"jsonrpc":"2.0","id":1,"method":"tools/list"}');
  expect(JSON.parse(listing).result.tools.length).toBeGreaterThan(50);

  const settings = join(folder, ".mcp.json");
  const command = [process.execPath, join(WORKSPACE, "apps/bench/dist/replay-server.js"), folder];
  const entry = { command: command[0], args: command.slice(1) };
  writeFileSync(settings, JSON.stringify({ mcpServers: { replay: entry } }));
  sluice(["wrap", "claude-code", "--yes", "--root", folder]);
  const wrapped = JSON.parse(readFileSync(settings, "utf8")).mcpServers.replay;
  const rows = Array.from({ length: 9000 }, (_, n) => `${n},${n === 77 ? "failed" : "passed"}\n`);
  const content = [{ type: "text", text: `id,status\n${rows.join("")}` }];
  writeFileSync(join(folder, "rows.json"), JSON.stringify({ content }));
  const { call } = await openClient(
    new StdioClientTransport({ ...wrapped, env: { ...process.env } }),
  );
  expect(noticeOf(await call("get", { file: "rows.json" }))).toContain('"failed"×1 (at .id=77)');
}
