import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { corpusPath } from "../../../test/helpers.js";
import { serve } from "./fixtures.js";

const homes = {
  configDir: corpusPath("transcripts"),
  codexHome: corpusPath("transcripts-codex"),
  geminiHome: corpusPath("transcripts-gemini"),
};

async function countsOf(history, selection) {
  const answer = async (tool, args, jq_filter) =>
    (await history.rows(tool, { ...selection, ...args, jq_filter }))[0];
  const stats = await history.stats(selection);
  const used = (group_by, field) =>
    answer("query_usage", { group_by }, `map(.${field} // 0) | add // 0`);
  expect(await answer("list_sessions", {}, "length")).toBe(stats.SessionCount);
  expect(await used("model", "input_tokens")).toBe(stats.InputTokens);
  expect(await used("session", "output_tokens")).toBe(stats.OutputTokens);
  expect(await used("tool", "calls")).toBe(stats.ToolCallCount);
  return {
    sessions: stats.SessionCount,
    tool_uses: stats.ToolCallCount,
    tool_errors: await answer("query_tools_advanced", { where: "signature like '%:%'" }, "length"),
    tool_uses_without_result: await answer("query_tools", { status: "pending" }, "length"),
    human_messages: await answer("query_messages", { role: "user" }, "length"),
    assistant_messages: await answer("query_messages", { role: "assistant" }, "length"),
    input_tokens: stats.InputTokens,
    cache_read_tokens: stats.CacheReadTokens,
    output_tokens: stats.OutputTokens,
    reasoning_tokens: await used("day", "reasoning_tokens"),
  };
}

describe.for([
  ["codex", "transcripts-codex"],
  ["gemini-cli", "transcripts-gemini"],
])("%s", ([agent, folder]) => {
  const { projects, totals } = JSON.parse(readFileSync(corpusPath(folder, "truth.json"), "utf8"));

  test.for(Object.keys(projects))("the counts of %s are exact", async (name) => {
    const { cwd, ...truth } = projects[name];
    expect(await countsOf(await serve({ root: cwd, ...homes }), { agent })).toEqual(truth);
  });

  test("the counts of all projects are exact, and every tool answers", async () => {
    const history = await serve({ root: "/elsewhere", ...homes, agent, allProjects: true });
    expect(await countsOf(history, { scope: "all" })).toEqual(totals);

    const [{ SessionID, UUID, ErrorSignature }] = await history.calls({
      scope: "all",
      status: "error",
    });
    const required = {
      query_tools_advanced: { where: "output like '%e%' and input like '%e%'" },
      query_file_access: { file: "a" },
      query_user_messages: { pattern: "." },
      query_context: { error_signature: ErrorSignature },
      query_tool_sequences: { min_occurrences: 1 },
      read_session: { session_id: SessionID, around: UUID },
    };
    for (const { name } of history.tools.filter((tool) => tool.name !== "read_result")) {
      const rows = await history.rows(name, { scope: "all", ...required[name] });
      expect(rows.length, name).toBeGreaterThan(0);
    }
  });
});
