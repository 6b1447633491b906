import { symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { errorOf, scratchFolder, texts, tokensOf } from "../../../test/helpers.js";
import { failure, project, record, result, use, user } from "./fixtures.js";

const SECRET = `ghp_${"a1B2".repeat(9)}`;
const assistant = (content, message = {}, extra = {}) =>
  record({ type: "assistant", message: { content, ...message }, ...extra });
const contents = (history, tool, args = {}) =>
  history.rows(tool, { jq_filter: "map(.content)", ...args });

const talk = (word = "") => ({
  "s.jsonl": [
    user(`Which database? ${word}`, { gitBranch: "storage" }),
    assistant([{ type: "thinking", thinking: "hmm" }]),
    assistant([{ type: "text", text: `We decided on SQLite. ${word}` }]),
    use("q", "AskUserQuestion"),
    result("q", `"Migrate?"="Yes" ${word}`),
    use("p", "ExitPlanMode", { plan: `# Move the tables ${word}` }),
    failure(
      "p",
      `The user doesn't want to proceed. To tell you how, the user said:\nKeep a backup ${word}`,
    ),
    user(`<command-name>/review</command-name><command-args>the schema ${word}</command-args>`),
    user(`<bash-input>ls ${word}</bash-input>`),
    use("a", "Read", { file_path: "/w/app/db.ts" }),
    result("a"),
    use("b", "Bash", { command: `npm test ${word}` }),
    failure("b", `Error: locked ${word}`),
    assistant("API Error", { model: "<synthetic>" }),
    assistant(`I looked ${word}`, {}, { isSidechain: true }),
    { type: "ai-title", aiTitle: `Storage ${word}` },
  ],
});

describe("query_messages", () => {
  test("gives everything that was said, each under its role", async () => {
    const history = await project(talk());
    const rows = await history.rows("query_messages");
    expect(rows.map(({ role, content }) => `${role}: ${content.trim()}`).reverse()).toEqual([
      "user: Which database?",
      "assistant: We decided on SQLite.",
      'answer: "Migrate?"="Yes"',
      "plan: # Move the tables",
      "answer: Keep a backup",
      "command: /review the schema",
      "shell: ls",
      "subagent: I looked",
    ]);
    expect(await contents(history, "query_messages", { role: "assistant" })).toEqual([
      "We decided on SQLite.",
    ]);
    expect(await contents(history, "query_messages", { pattern: "sqlite" })).toEqual([]);
    expect(await history.notes("query_messages", { pattern: "sqlite" })).toContain(
      "No rows match.",
    );
  });

  test("ranks by rare words in any form, and shows a match that lies deep in a message", async () => {
    const history = await project({
      "s.jsonl": [
        assistant(`${"Some filler. ".repeat(60)}Migrating the cache is done.`),
        assistant("the migration of the caches"),
        assistant("the end"),
        assistant("the other thing"),
        assistant("theory"),
        assistant("我们决定使用数据库"),
      ],
    });
    const rows = await history.rows("query_messages", { query: "migrate cache" });
    expect(rows.map((row) => row.content.slice(0, 13))).toEqual(["the migration", "Some filler. "]);
    expect(rows[1].match).toContain("Migrating the cache");
    expect(await contents(history, "query_messages", { query: "the" })).toHaveLength(4);
    expect(await contents(history, "query_messages", { query: "数据库" })).toHaveLength(1);
    expect(await contents(history, "query_messages", { query: "the thing", limit: 1 })).toEqual([
      "the other thing",
    ]);
  });

  test.each([
    ["add", "added"],
    ["fix", "fixed"],
    ["commit", "committed"],
    ["run", "running"],
  ])("%s and %s find each other", async (...words) => {
    const said = [...words, "addresses fixtures runways"].map((text) => assistant(text));
    const history = await project({ "s.jsonl": said });
    for (const query of words) {
      expect(await contents(history, "query_messages", { query })).toHaveLength(2);
    }
  });
});

test("secrets are masked in all that was said, before a search sees them", async () => {
  const history = await project(talk(SECRET));
  for (const row of await history.rows("query_messages")) {
    expect(row.content).toContain("[REDACTED]");
  }
  expect(await contents(history, "query_messages", { pattern: "ghp_" })).toEqual([]);
  for (const [tool, args] of [
    ["list_sessions", {}],
    ["read_session", { session_id: "s", around: "b", window: 20 }],
  ] as const) {
    const [text] = texts(await history.call(tool, args));
    expect(text).toContain("[REDACTED]");
    expect(text).not.toContain("ghp_");
  }
});

describe("sessions", () => {
  test("a title is the person's, else a generated one, else the first prompt", async () => {
    const leaf = user("summarized");
    const history = await project({
      "a.jsonl": [leaf],
      "b.jsonl": [
        { type: "summary", summary: "About a", leafUuid: leaf.uuid },
        user("first"),
        user("second"),
      ],
      "c.jsonl": [
        user("x"),
        { type: "custom-title", customTitle: "Mine" },
        { type: "ai-title", aiTitle: "Its" },
      ],
      ...talk(),
    });
    expect(await history.rows("list_sessions")).toMatchObject([
      { session_id: "s", title: "Storage", branch: "storage", prompts: 1, tool_calls: 4 },
      { title: "Mine" },
      { title: "first", turns: 2 },
      { title: "About a", started: leaf.timestamp, ended: leaf.timestamp },
    ]);
  });

  test("a conversation folds its calls, and can be read round a message or a call", async () => {
    const history = await project(talk());
    expect((await contents(history, "read_session")).slice(-2)).toEqual([
      "ls",
      "Read /w/app/db.ts\nBash npm test (error)",
    ]);
    const [hit] = await history.rows("query_messages", { pattern: "SQLite" });
    for (const around of [hit.uuid, hit.timestamp]) {
      expect(
        await history.rows("read_session", { session_id: "s", around, window: 1 }),
      ).toMatchObject([{ role: "user" }, { role: "assistant", hit: true }, { role: "answer" }]);
    }
    expect(
      await history.rows("read_session", { session_id: "s", around: "b", window: 0 }),
    ).toMatchObject([{ content: "Bash npm test (error)", output: "Error: locked " }]);
    expect(errorOf(await history.call("read_session", { session_id: "s", around: "7" })).code).toBe(
      "NOT_FOUND",
    );
    expect(errorOf(await history.call("read_session", { around: "b" })).code).toBe(
      "VALIDATION_ERROR",
    );
  });
});

describe("query_usage", () => {
  const usage = {
    input_tokens: 2,
    output_tokens: 491,
    cache_read_input_tokens: 1000,
    cache_creation_input_tokens: 300,
    cache_creation: { ephemeral_1h_input_tokens: 100 },
    iterations: [
      { type: "message", output_tokens: 491 },
      { type: "advisor_message", model: "big", input_tokens: 50, output_tokens: 7805 },
    ],
  };
  const response = () => assistant("ok", { id: "m", model: "small-20260101", usage });
  const files = () => ({ "s.jsonl": [response(), response()] });

  test("counts a response once, and an advisor under its own model", async () => {
    const history = await project(files());
    expect(await history.stats()).toMatchObject({
      InputTokens: 52,
      CacheReadTokens: 1000,
      CacheWriteTokens: 300,
      OutputTokens: 8296,
    });
    const rows = await history.rows("query_usage", { group_by: "model" });
    expect(rows.map((row) => [row.model, row.total_tokens, row.cost])).toEqual([
      ["big", 7855, undefined],
      ["small-20260101", 1793, undefined],
    ]);
  });

  test("gives money only where the user's table has every price", async () => {
    const pricesFile = join(scratchFolder(), "prices.json");
    const small = {
      input: 1000,
      output: 1000,
      cache_read: 100,
      cache_write: 2000,
      cache_write_1h: 4000,
    };
    writeFileSync(pricesFile, `\uFEFF${JSON.stringify({ small, big: { input: 1 } })}`);
    const history = await project(files(), { pricesFile });
    expect(await history.rows("query_usage", { group_by: "model" })).toMatchObject([
      { cost: null },
      { cost: 1.393 },
    ]);
    expect(await history.rows("query_usage")).toMatchObject([{ day: "2026-01-01", cost: null }]);
    expect(await history.notes("query_usage")).toContain("lacks a price for: big.");
    writeFileSync(pricesFile, '{"small": {"input": "3"}}');
    expect(errorOf(await history.call("query_usage")).message).toContain("small.input");
  });

  test("shows which server's results take the most tokens", async () => {
    const json = JSON.stringify(Array.from({ length: 900 }, (_, id) => ({ id, state: "open" })));
    const history = await project({
      "s.jsonl": [use("a", "mcp__git_hub__list"), result("a", json), use("b"), result("b")],
    });
    const rows = await history.rows("query_usage", { group_by: "server" });
    expect(rows.map((row) => row.server)).toEqual(["git_hub", "(built in)"]);
    const truth = tokensOf(json);
    expect(Math.abs(rows[0].result_tokens / truth - 1)).toBeLessThan(0.2);
  });
});

describe("calls that are recorded in other ways", () => {
  test("a tool that the API ran is a call", async () => {
    const served = (id, content) => [
      assistant([{ type: "server_tool_use", id, name: "advisor", input: {} }]),
      assistant([{ type: "advisor_tool_result", tool_use_id: id, content }]),
    ];
    const history = await project({
      "s.jsonl": [
        ...served("a", { type: "advisor_result", text: "Add a test." }),
        ...served("b", { type: "advisor_tool_result_error", error_code: "overloaded" }),
      ],
    });
    expect(await history.calls()).toMatchObject([
      { Status: "error", Error: expect.stringContaining("overloaded") },
      { ToolName: "advisor", Status: "success", Output: "Add a test." },
    ]);
  });

  test("spilled output is searched, but only from the session's own folder", async () => {
    const outside = join(scratchFolder(), "private.txt");
    writeFileSync(outside, "needle");
    const spilled = (id, path) => [
      use(id),
      result(
        id,
        `<persisted-output>\nOutput too large (50KB). Full output saved to: ${path}\n\nPreview`,
      ),
    ];
    const history = await project({
      "s.jsonl": [
        ...spilled("a", "/moved/s/tool-results/a.txt"),
        ...spilled("b", outside),
        ...spilled("c", "/x/s/tool-results/link.txt"),
      ],
      "s/tool-results/a.txt": `needle ${SECRET}`,
    });
    symlinkSync(outside, history.pathOf("s/tool-results/link.txt"));
    expect(
      await history.rows("query_tools_advanced", { where: "output like '%needle%'" }),
    ).toMatchObject([{ ToolUseID: "a", Output: "needle [REDACTED]" }]);
    expect(await history.notes()).toContain("Only the start of 2 long outputs");
  });
});

test("a number is never ranked against text", async () => {
  const history = await project({ "s.jsonl": [use("a", "Bash", { n: 9000, name: "5m" })] });
  for (const where of ["input.n > 5k", "input.n > '5k'", "input.n between 1 and many"]) {
    expect(errorOf(await history.call("query_tools_advanced", { where })).message).toContain(
      "expected a number",
    );
  }
  expect(await history.rows("query_tools_advanced", { where: "input.name = 5m" })).toHaveLength(1);
});

test("the summary of the statistics has no preview", async () => {
  const history = await project({ "s.jsonl": [use("a")] });
  expect(await history.rows("get_session_stats", { content_summary: true })).toEqual([
    { SessionID: "s", TurnCount: 1, ToolCallCount: 1, ErrorCount: 0 },
  ]);
});
