// A wrapped server whose results are large enough to show what the output parameters do.
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { wrapTransport } from "@mcp-sluice/proxy";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { connect } from "../../../../test/helpers.js";

const SAMPLE = fileURLToPath(new URL("../../samples/failed-build.mjs", import.meta.url));
const sample = (...args) => execFileSync(process.execPath, [SAMPLE, ...args], { encoding: "utf8" });

export function connectToCi() {
  const timings = sample("timings");
  const rows = timings
    .trim()
    .split("\n")
    .slice(1)
    .map((line) => line.split(","))
    .map(([file, test, status, ms]) => ({ file, test, status, ms: Number(ms) }));

  const server = new McpServer({ name: "ci", version: "0" });
  const results = { get_log: sample(), get_timings: timings, list_tests: JSON.stringify(rows) };
  for (const [name, text] of Object.entries(results)) {
    server.registerTool(name, {}, () => ({ content: [{ type: "text", text }] }));
  }
  return connect(server, wrapTransport);
}
