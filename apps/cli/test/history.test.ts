import { expect, test } from "vitest";
import { projectWithPrompts, sluice } from "../../../test/cli.js";

test("a call to a retired tool is told the call that replaces it", () => {
  const root = projectWithPrompts(["hello"]);
  for (const name of ["analyze_errors", "aggregate_stats"]) {
    const { status, stderr } = sluice(["call", name, "--root", root]);
    expect(status).toBe(2);
    const [, tool, args] = /Call (\w+) with (.*)/.exec(stderr);
    expect(sluice(["call", tool, args, "--root", root]).status).toBe(0);
  }
  expect(sluice(["call", "analyze_errors", "--tools", "commit"]).stderr).toContain(
    "There is no tool",
  );
});

test("the flags choose the agent and open other projects", () => {
  const root = projectWithPrompts(["hello"]);
  const call = (...words) => sluice(["call", "query_messages", "--root", root, ...words]);
  expect(call("--history-agent", "codex").stderr).toContain("Left out: 1 claude-code session.");
  expect(call("scope=all").stderr).toContain("--history-all-projects");
  expect(call("scope=all", "--history-all-projects").stdout).toContain("hello");
});

test("config points the history at the client's own sessions", () => {
  const entry = (...words) => sluice(["config", ...words]).stdout;
  expect(entry("codex")).toMatch(/"--history-agent", "codex".*CODEX_HOME/s);
  expect(entry("gemini", "--history-agent", "all")).toMatch(/"--history-agent",\s+"all"/);
  expect(entry("codex", "--tools", "review") + entry("cursor")).not.toContain("--history-agent");
});
