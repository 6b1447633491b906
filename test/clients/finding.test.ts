import { expect, test } from "vitest";
import { APPS, CLAUDE_CODE } from "./harness/apps.js";
import { newProject } from "./project.js";
import { LATER_QUERIES, QUERIES } from "./queries.js";

test.for(APPS)("the server's instructions reach the model of $name", async (app) => {
  const place = newProject(app);
  place.configure();
  const { requests } = await place.session(function* () {
    yield app.call("sluice", "list_projects", {});
  });
  expect(JSON.stringify(requests.at(-1))).toContain("Past agent sessions: list_sessions");
});

async function missedAmong(queries) {
  const place = newProject(CLAUDE_CODE);
  place.configure();
  const missed = [];
  const script = function* () {
    for (const [query, tool] of queries) {
      const { text } = yield { name: "ToolSearch", input: { query, max_results: 5 } };
      if (!text.includes(`mcp__sluice__${tool}"`)) missed.push(query);
    }
  };
  const { finished, output } = await place.session(script, { env: { ENABLE_TOOL_SEARCH: "true" } });
  expect(finished, output).toBe(true);
  return missed;
}

test("Claude Code's tool search has the intended tool in its first five", async ({ annotate }) => {
  const missed = await missedAmong(QUERIES);
  expect(missed.length / QUERIES.length, missed.join("; ")).toBeLessThanOrEqual(0.1);
  const later = await missedAmong(LATER_QUERIES);
  await annotate(`Missed ${missed.length}, and of the later queries: ${later.join("; ")}`);
});
