import { describe, expect, test } from "vitest";
import { bytesOf, callsIn, errorOf, noticeOf, texts, tokensOf } from "../../../test/helpers.js";
import * as exported from "../src/index.js";
import { failure, project, record, result, use, user } from "./fixtures.js";

const work = () => ({
  "s.jsonl": [
    user("implement the export feature"),
    use("a"),
    failure("a", "Exit code 127\n/bin/bash: line 1: pytest: command not found"),
    use("b", "Read"),
    result("b"),
    user("fix the error"),
    use("c"),
    result("c"),
    user("it fails: add a test for the bug"),
    use("d", "Edit"),
  ],
});

const manyCalls = (count) =>
  Array.from({ length: count }, (_, n) => [use(`t${n}`), result(`t${n}`)]).flat();

const SELECTION = ["scope", "session_id", "agent", "since", "until"];

test("exports only historyTools", () => {
  expect(Object.keys(exported)).toEqual(["historyTools"]);
});

test("lists read-only tools with short descriptions and every standard parameter", async () => {
  const tools = (await project({})).tools.filter((tool) => tool.name !== "read_result");
  const own = tools.map(({ name, inputSchema }) => {
    const names = Object.keys(inputSchema.properties);
    expect(names.slice(names.indexOf("scope"), names.indexOf("jq_filter"))).toEqual(SELECTION);
    return [name, names.slice(0, names.indexOf("scope"))];
  });
  expect(Object.fromEntries(own)).toEqual({
    query_tools: ["tool", "status", "limit"],
    query_user_messages: ["pattern", "limit"],
    get_session_stats: ["content_summary"],
    extract_tools: ["limit"],
    query_tools_advanced: ["where", "limit"],
    query_time_series: ["interval", "metric", "where"],
    query_files: ["sort_by", "top", "where"],
    query_file_access: ["file"],
    query_context: ["error_signature", "window"],
    query_tool_sequences: ["pattern", "min_occurrences"],
    query_project_state: [],
    query_successful_prompts: ["min_quality_score", "limit"],
    query_messages: ["role", "pattern", "query", "limit"],
    list_sessions: ["limit"],
    read_session: ["around", "window"],
    query_usage: ["group_by", "limit"],
  });
  for (const { description, inputSchema, annotations } of tools) {
    expect(description.length).toBeLessThanOrEqual(100);
    expect(description).toMatch(/Default scope: (project|session)\.$/);
    expect(annotations.readOnlyHint).toBe(true);
    expect(inputSchema.properties.scope.enum).toEqual(["project", "session", "repository", "all"]);
    expect(Object.keys(inputSchema.properties)).toEqual(
      expect.arrayContaining([
        "stats_only",
        "stats_first",
        "max_message_length",
        "content_summary",
      ]),
    );
  }
  expect(tools.find(({ name }) => name === "query_user_messages").description).toContain("WARNING");
});

describe("query_tools", () => {
  test("gives each call its status, session and duration, newest first", async () => {
    const files = work();
    const rows = await (await project(files)).calls();
    expect(rows.map((row) => [row.ToolName, row.Status, row.DurationMs])).toEqual([
      ["Edit", "pending", null],
      ["Bash", "success", 1000],
      ["Read", "success", 1000],
      ["Bash", "error", 1000],
    ]);
    const message = "Exit code 127\n/bin/bash: line 1: pytest: command not found";
    expect(rows[3]).toEqual({
      UUID: files["s.jsonl"][1].uuid,
      ToolUseID: "a",
      ToolName: "Bash",
      Status: "error",
      Timestamp: files["s.jsonl"][1].timestamp,
      DurationMs: 1000,
      SessionID: "s",
      Turn: 2,
      Subagent: false,
      Input: { id: "a" },
      Output: message,
      Error: message,
      ErrorSignature: "Bash:pytest: command not found",
    });
    expect(rows[1]).not.toHaveProperty("ErrorSignature");
  });

  test("orders by time across files, and joins a result that precedes its call", async () => {
    const [a, early, b, c] = [use("a"), result("b"), use("b"), use("c")];
    const history = await project({ "x.jsonl": [c, a], "y.jsonl": [early, b] });
    expect(await history.ids()).toEqual(["c", "b", "a"]);
    expect(await history.calls({ status: "success" })).toMatchObject([{ DurationMs: 0 }]);
  });

  test("takes tool, status and scope in any letter case", async () => {
    const history = await project(work());
    expect(await history.ids({ tool: "bASH", status: "Error", scope: "SESSION" })).toEqual(["a"]);
    const error = errorOf(await history.call("query_tools", { status: "broken" }));
    expect(error.code).toBe("VALIDATION_ERROR");
    expect(error.message).toContain("pending");
  });

  test("answers no match with an empty success", async () => {
    expect(await (await project(work())).calls({ tool: "Bas" })).toEqual([]);
  });

  test("a default limit hides rows after jq, and a given one applies before", async () => {
    const history = await project({ "s.jsonl": manyCalls(30) });
    expect(noticeOf(await history.call("query_tools"))).toContain("20 of 30 rows");
    expect(await history.calls({ jq_filter: "length" })).toEqual([30]);
    expect(await history.calls({ jq_filter: "length", limit: 25 })).toEqual([25]);
    expect(await history.calls({ limit: 25 })).toHaveLength(25);
  });

  test("a filter searches the whole text of hidden rows, and read_result returns it", async () => {
    const long = `${"word ".repeat(2000)}needle`;
    const oldest = [use("old", "Write", { content: long }), result("old", long)];
    const history = await project({ "s.jsonl": [...oldest, ...manyCalls(30)] });
    const jq_filter = 'map(select(.Output + .Input.content | test("needle.*needle")) | .Input.id)';
    expect(await history.calls({ jq_filter })).toEqual(["old"]);
    const { id } = callsIn(await history.call("query_tools")).at(-1);
    expect(await history.rows("read_result", { id, jq_filter: ".[30].Output | length" })).toEqual([
      long.length,
    ]);
  });

  test("refuses more text than one query may hold, and answers a narrower one", async () => {
    const giant = "x ".repeat(22 * 2 ** 20);
    const files = ["a", "b", "c"].map((id) => [`${id}.jsonl`, [use(id), result(id, giant)]]);
    const history = await project({ ...Object.fromEntries(files), "d.jsonl": [use("d")] });
    const error = errorOf(await history.call("query_tools"));
    expect(error.code).toBe("LIMIT_EXCEEDED");
    expect(error.message).toContain("128 MiB");
    expect(await history.calls({ jq_filter: "length" })).toEqual([4]);
    expect(await history.ids({ limit: 1 })).toEqual(["d"]);
    expect((await history.stats()).ToolCallCount).toBe(4);
  });
});

describe("query_user_messages", () => {
  test("shortens a prompt of 10,000 tokens by 86%, and by 93% as a summary", async () => {
    const prompt = "Rework the parser so that nested lists keep their order. ".repeat(950);
    const history = await project({ "s.jsonl": [user(prompt)] });
    const share = async (args) => {
      const answer = await history.call("query_user_messages", { pattern: ".*", ...args });
      return tokensOf(texts(answer).join("")) / tokensOf(prompt);
    };
    expect(tokensOf(prompt)).toBeGreaterThan(10_000);
    expect(await share({})).toBeLessThan(0.14);
    expect(await share({ content_summary: true })).toBeLessThan(0.07);
  });

  test("matches whole text, minding case unless told otherwise", async () => {
    const history = await project({ "s.jsonl": [user(`${"a ".repeat(600)}\nNeedle`)] });
    const find = (pattern) => history.rows("query_user_messages", { pattern });
    expect(await find("needle")).toEqual([]);
    expect(await find("(?i)needle")).toMatchObject([
      { content_truncated: true, original_length: 1207, session_id: "s" },
    ]);
  });

  test("survives a pattern that backtracks, and explains one that is invalid", async () => {
    const history = await project({ "s.jsonl": [user(`${"a".repeat(5000)}!`)] });
    expect(await history.prompts({ pattern: "^(a+)+$" })).toEqual([]);
    for (const pattern of ["(", "a".repeat(17_000)]) {
      const error = errorOf(await history.call("query_user_messages", { pattern }));
      expect(error.code).toBe("VALIDATION_ERROR");
    }
  });
});

describe("get_session_stats", () => {
  test("returns one object for the current session", async () => {
    const history = await project({ "old.jsonl": [use("z")], ...work() });
    expect(await history.rows("get_session_stats")).toEqual([
      {
        SessionID: "s",
        SessionSource: "newest_file",
        SessionCount: 1,
        TurnCount: 10,
        UserTurnCount: 6,
        AssistantTurnCount: 4,
        ToolCallCount: 4,
        ErrorCount: 1,
        ErrorRate: 25,
        InputTokens: 0,
        CacheReadTokens: 0,
        CacheWriteTokens: 0,
        OutputTokens: 0,
        DurationSeconds: 9,
        ToolFrequency: { Bash: 2, Edit: 1, Read: 1 },
        TopTools: [
          { Name: "Bash", Count: 2 },
          { Name: "Edit", Count: 1 },
          { Name: "Read", Count: 1 },
        ],
      },
    ]);
  });

  test("counts a streamed response's tokens once, and none of a synthetic one", async () => {
    const line = (id, output_tokens, model = "m") =>
      record({ type: "assistant", message: { id, model, content: [], usage: { output_tokens } } });
    const streamed = [line("m1", 2), line("m1", 2), line("m1", 50)];
    const history = await project({
      "s.jsonl": [...streamed, line("m2", 7, "<synthetic>")],
      "fork.jsonl": streamed,
    });
    expect((await history.stats()).OutputTokens).toBe(50);
  });
});

describe("everyday calls", () => {
  const byTool = "group_by(.ToolName) | map({tool: .[0].ToolName, count: length})";
  const withErrors =
    'group_by(.ToolName) | map({tool: .[0].ToolName, count: length, errors: [.[] | select(.Status == "error")] | length})';
  const onlyErrors = '.[] | select(.Status == "error")';
  const counts = [
    { tool: "Bash", count: 2 },
    { tool: "Edit", count: 1 },
    { tool: "Read", count: 1 },
  ];
  const time = expect.stringMatching(/^2026-/);
  const turns = [9, 6, 1].map((turn) => ({ turn, timestamp: time }));
  const cut = (content) => ({ content: `${content}... [TRUNCATED]`, content_truncated: true });

  test.each([
    [{ tool: "Bash", status: "error", limit: 50 }, [{ Input: { id: "a" } }]],
    [{ jq_filter: byTool, stats_only: true }, counts],
    [{ status: "error", jq_filter: byTool, stats_only: true }, [{ tool: "Bash", count: 1 }]],
    [{ jq_filter: withErrors, stats_only: true }, [{ errors: 1 }, { errors: 0 }, { errors: 0 }]],
    [
      { limit: 10, jq_filter: ".[] | {tool: .ToolName, status: .Status, time: .Timestamp}" },
      [{ tool: "Edit", status: "pending", time }, { tool: "Bash" }, { tool: "Read" }, { time }],
    ],
    [{ jq_filter: onlyErrors, limit: 10 }, [{ Status: "error" }]],
    [{ stats_only: true }, [{ count: 4 }]],
    [{ jq_filter: ".[0:10]", max_output_bytes: 102_400 }, [{ Turn: 10 }, {}, {}, { Turn: 2 }]],
    [{ content_summary: true, tool: "Read" }, [{ ToolName: "Read", content_preview: "ok" }]],
  ])("query_tools %j", async (args, expected) => {
    expect(await (await project(work())).calls(args)).toMatchObject(expected);
  });

  test.each([
    [{ pattern: "implement.*feature", max_message_length: 500 }, [{ turn_sequence: 1 }]],
    [{ pattern: "implement|add|create", max_message_length: 300, limit: 20 }, [turns[0], turns[2]]],
    [{ pattern: ".*", limit: 5 }, turns],
    [{ pattern: ".*", limit: 2, max_message_length: 3 }, [cut("it "), cut("fix")]],
    [
      { pattern: "error|fail", jq_filter: "group_by(.turn_sequence) | length", stats_only: true },
      [2],
    ],
    [{ pattern: "error|fail|bug", jq_filter: "length", stats_only: true }, [2]],
    [{ pattern: ".*", jq_filter: ".[0:10] | .[] | {turn, timestamp}", stats_only: false }, turns],
  ])("query_user_messages %j", async (args, expected) => {
    expect(await (await project(work())).rows("query_user_messages", args)).toMatchObject(expected);
  });

  test.each([
    ["extract_tools", { limit: 50 }, [{ ToolName: "Edit" }, {}, {}, { Status: "error" }]],
    [
      "extract_tools",
      { limit: 100, jq_filter: "group_by(.Status) | map({status: .[0].Status, count: length})" },
      [
        { status: "error", count: 1 },
        { status: "pending", count: 1 },
        { status: "success", count: 2 },
      ],
    ],
    [
      "query_context",
      { error_signature: "Bash:command not found", window: 5 },
      [{ occurrences: [{ turn: 2 }] }],
    ],
    ["query_tools", { jq_filter: ".[] | {UUID, Status}", limit: 1 }, [{ Status: "pending" }]],
    ["query_tools", { jq_filter: ".[]", limit: 2 }, [{ ToolName: "Edit" }, { ToolName: "Bash" }]],
    ["query_user_messages", { pattern: ".*", jq_filter: ".[] | {turn, timestamp}" }, turns],
    ["get_session_stats", {}, [{ TurnCount: 10, SessionID: "s" }]],
  ])("%s %j", async (tool, args, expected) => {
    expect(await (await project(work())).rows(tool, args)).toMatchObject(expected);
  });

  test("every tool takes every output parameter, on an empty project too", async () => {
    const required = { pattern: "Bash", where: "turn > 0", file: "a.ts", error_signature: "Bash:" };
    const variants = [
      {},
      { stats_only: true },
      { stats_first: true },
      { content_summary: true },
      { output_format: "tsv" },
      { max_output_bytes: 512, scope: "session" },
    ];
    for (const history of [await project(work()), await project({})]) {
      for (const { name, inputSchema } of history.tools.filter(
        (tool) => tool.name !== "read_result",
      )) {
        const own = Object.fromEntries(
          (inputSchema.required ?? []).map((key) => [key, required[key]]),
        );
        for (const variant of variants) {
          const answer = await history.call(name, { ...own, ...variant });
          expect(answer.isError, `${name}: ${texts(answer)[0]}`).toBeUndefined();
        }
      }
    }
  });

  test("a summary of messages has four fields", async () => {
    const history = await project(work());
    const args = { pattern: "error", limit: 5, content_summary: true };
    expect(await history.rows("query_user_messages", args)).toEqual([
      { turn_sequence: 6, turn: 6, timestamp: time, content_preview: "fix the error" },
    ]);
  });

  test("turn numbers do not repeat between sessions", async () => {
    const history = await project({ "a.jsonl": [user("fail")], "b.jsonl": [user("error")] });
    expect(await history.prompts({ jq_filter: "group_by(.turn_sequence) | length" })).toEqual([2]);
  });

  test("statistics can come before the filtered rows", async () => {
    const history = await project(work());
    const args = { limit: 50, jq_filter: onlyErrors, max_message_length: 500, stats_first: true };
    const answer = await history.call("query_tools", args);
    expect(texts(answer).map((text) => JSON.parse(text))).toMatchObject([
      { count: 1 },
      { Status: "error" },
    ]);
    expect(bytesOf(answer)).toBeLessThan(5000);
  });

  test("one figure can be picked from the statistics, and rows can be TSV", async () => {
    const history = await project(work());
    expect(await history.rows("get_session_stats", { jq_filter: ".TurnCount" })).toEqual([10]);
    const [table] = texts(await history.call("query_tools", { output_format: "tsv" }));
    expect(table.split("\n")).toHaveLength(5);
    expect(table).toContain("ToolName\tStatus");
  });
});
