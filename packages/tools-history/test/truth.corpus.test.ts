import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { corpusPath } from "../../../test/helpers.js";
import { serve } from "./fixtures.js";

const { projects } = JSON.parse(readFileSync(corpusPath("transcripts", "truth.json"), "utf8"));
const BY_NAME = "group_by(.ToolName) | map({(.[0].ToolName): length}) | add // {}";

test.for(Object.keys(projects))("the counts of %s are exact", async (name) => {
  const truth = projects[name];
  const history = await serve({ root: truth.cwd, configDir: corpusPath("transcripts") });
  const stats = await history.stats();
  expect(stats).toMatchObject({
    SessionCount: truth.sessions,
    ToolCallCount: truth.tool_uses,
    ErrorCount: truth.tool_errors,
    InputTokens: truth.input_tokens,
    CacheReadTokens: truth.cache_read_tokens,
    CacheWriteTokens: truth.cache_write_tokens,
    OutputTokens: truth.output_tokens,
  });
  expect(stats.ToolFrequency).toEqual(truth.tool_uses_by_name);

  const answer = async (jq_filter, args = {}) => (await history.calls({ jq_filter, ...args }))[0];
  expect(await answer(BY_NAME)).toEqual(truth.tool_uses_by_name);
  expect(await answer(BY_NAME, { status: "error" })).toEqual(truth.tool_errors_by_name);
  expect(await answer("length", { status: "pending" })).toBe(truth.tool_uses_without_result);
  expect(await answer("map(select(.Subagent | not)) | length")).toBe(truth.tool_uses_main);
  expect(await answer("map(.Timestamp) | . == (sort | reverse)")).toBe(true);
  expect(await history.prompts({ jq_filter: "length" })).toEqual([truth.human_messages]);
  const said = (role) => history.rows("query_messages", { role, jq_filter: "length" });
  expect(await said("user")).toEqual([truth.human_messages]);
  expect(await said("command")).toEqual([truth.slash_commands]);
  expect(await said("shell")).toEqual([truth.shell_inputs]);
  expect(await history.rows("list_sessions", { jq_filter: "length" })).toEqual([truth.sessions]);
  expect(await history.notes("get_session_stats", { scope: "repository" })).toBe("");
});

test.for(Object.keys(projects))("the other tools agree with the counts of %s", async (name) => {
  const truth = projects[name];
  const history = await serve({ root: truth.cwd, configDir: corpusPath("transcripts") });
  const answer = async (tool, args, jq_filter) =>
    (await history.rows(tool, { ...args, jq_filter }))[0];

  expect(await answer("extract_tools", {}, "length")).toBe(truth.tool_uses);
  expect(await answer("query_time_series", { interval: "day" }, "map(.value) | add // 0")).toBe(
    truth.tool_uses,
  );
  expect(await answer("query_tools_advanced", { where: "signature like '%:%'" }, "length")).toBe(
    truth.tool_errors,
  );
  expect(await answer("query_successful_prompts", { min_quality_score: 0 }, "length")).toBe(
    truth.human_messages,
  );
  expect(await answer("query_files", {}, "map(.read_count) | add // 0")).toBe(
    truth.tool_uses_by_name.Read ?? 0,
  );
  expect(await answer("query_tool_sequences", { pattern: "Bash" }, ".[0].count // 0")).toBe(
    truth.tool_uses_by_name.Bash ?? 0,
  );

  let occurrences = 0;
  for (const error_signature of await history.calls({
    status: "error",
    limit: 1000,
    jq_filter: "map(.ErrorSignature) | unique",
  })) {
    occurrences += await answer("query_context", { error_signature }, ".occurrences | length");
  }
  expect(occurrences).toBe(truth.tool_errors);
});
