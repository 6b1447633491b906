import { createHash } from "node:crypto";
import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { errorOf, scratchFolder, texts } from "../../../test/helpers.js";
import { lines, project, record, serve, use } from "./fixtures.js";

const SECRET = `ghp_${"a1B2".repeat(9)}`;

function folderOf(files) {
  const home = scratchFolder();
  for (const [name, content] of Object.entries<string | Uint8Array | unknown[]>(files)) {
    mkdirSync(dirname(join(home, name)), { recursive: true });
    writeFileSync(join(home, name), Array.isArray(content) ? lines(...content) : content);
  }
  return home;
}

const line = (type, payload) => ({ timestamp: record({}).timestamp, type, payload });
const header = (id, extra = {}) => line("session_meta", { id, cwd: "/w/app", ...extra });
const item = (payload) => line("response_item", payload);
const event = (type, payload) => line("event_msg", { type, ...payload });
const turn = (turn_id) => line("turn_context", { turn_id, model: "gpt" });
const say = (role, text) => item({ type: "message", role, content: [{ text }] });
const counted = (input_tokens, cached_input_tokens, output_tokens) =>
  event("token_count", {
    info: { total_token_usage: { input_tokens, cached_input_tokens, output_tokens } },
  });
const call = (call_id, name, args, output) => [
  item({ type: "function_call", call_id, name, arguments: JSON.stringify(args) }),
  item({ type: "function_call_output", call_id, output }),
];
const script = (call_id, made, verdict) => [
  item({ type: "custom_tool_call", call_id, name: "exec", input: "run()" }),
  ...made.map((each) => event("item_completed", { item: each })),
  item({ type: "custom_tool_call_output", call_id, output: [{ text: `Script ${verdict}` }] }),
];
const rollouts = (files) =>
  folderOf(
    Object.fromEntries(
      Object.entries(files).map(([name, text]) => [`sessions/rollout-${name}`, text]),
    ),
  );
const codex = (files) => serve({ root: "/w/app", agent: "codex", codexHome: rollouts(files) });

/** A Zstandard frame that holds the text in one raw block. */
function zstd(text) {
  const body = Buffer.from(text);
  const start = Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0x00, 0x38, 0, 0, 0]);
  start.writeUIntLE((body.length << 3) | 1, 6, 3);
  return Buffer.concat([start, body]);
}

test("replies that share an id each count, and the lines and copies of one count once", async () => {
  const reply = (input_tokens, output_tokens, requestId?) =>
    record({
      type: "assistant",
      requestId,
      message: { id: "chat", content: "Yes.", usage: { input_tokens, output_tokens } },
    });
  const first = [reply(100, 2), reply(100, 50), reply(200, 7)];
  const history = await project({
    "a.jsonl": first,
    "b.jsonl": [...first, reply(300, 1, "r1"), reply(300, 1, "r2")],
  });
  expect(await history.stats()).toMatchObject({ InputTokens: 900, OutputTokens: 59 });
});

describe("Codex", () => {
  test("cache writes are not input", async () => {
    const total_token_usage = {
      input_tokens: 1000,
      cached_input_tokens: 400,
      cache_write_input_tokens: 500,
    };
    const history = await codex({
      "a.jsonl": [
        header("a"),
        say("user", "one"),
        event("token_count", { info: { total_token_usage } }),
      ],
    });
    expect(await history.rows("query_usage")).toMatchObject([
      { input_tokens: 100, cache_read_tokens: 400, cache_write_tokens: 500 },
    ]);
  });

  test("only the header of an output gives its exit code, and ids may repeat between sessions", async () => {
    const history = await codex({
      "a.jsonl": [
        header("a"),
        ...call(
          "1",
          "exec_command",
          { cmd: "cat log" },
          "Process exited with code 0\nOutput:\nExit code: 1\n",
        ),
      ],
      "b.jsonl": [
        header("b"),
        ...call(
          "1",
          "shell",
          { command: ["bash", "-lc", "make"] },
          "Exit code: 2\nOutput:\nmake: not found",
        ),
      ],
    });
    expect(await history.calls()).toMatchObject([
      { ToolUseID: "1", SessionID: "b", ErrorSignature: "shell:make: not found" },
      { ToolUseID: "1", SessionID: "a", Status: "success", Output: "Exit code: 1\n" },
    ]);
    expect(await history.rows("query_tools_advanced", { where: "command = make" })).toHaveLength(1);
  });

  // These follow a recording of Codex 0.177, apart from the event of older versions.
  test("outside code mode, failed patches, refusals and MCP errors are errors", async () => {
    const patch = { input: "*** Begin Patch\n*** Update File: a.ts\n*** End Patch" };
    const mcp = (id, end) => {
      const [made, output] = call(
        id,
        "mcp__s__rows",
        {},
        "Wall time: 0.1 seconds\nOutput:\nNo row",
      );
      return [made, end, output];
    };
    const completed = (id, status) =>
      event("item_completed", { item: { type: "McpToolCall", id, status } });
    const history = await codex({
      "a.jsonl": [
        header("a"),
        ...call("ok1", "apply_patch", patch, "Exit code: 0\nOutput:\nSuccess. Updated a.ts"),
        ...call("ok2", "exec_command", {}, "Process running with session ID 1\nOutput:\n"),
        ...call("ok3", "update_plan", {}, "Plan updated"),
        ...mcp("ok4", completed("ok4", "completed")),
        ...call("bad1", "apply_patch", patch, "apply_patch verification failed: Failed to find"),
        ...call("bad2", "exec_command", {}, "exec_command failed: CreateProcess { message: 1 }"),
        ...call("bad3", "exec_command", {}, "Command blocked by PreToolUse hook: no"),
        ...call("bad4", "nosuch", {}, "unsupported call: nosuch"),
        ...mcp("bad5", completed("bad5", "failed")),
        ...mcp("bad6", event("mcp_tool_call_end", { call_id: "bad6", result: { Err: "Gone" } })),
      ],
    });
    const rows = await history.calls();
    expect(rows).toHaveLength(10);
    for (const { ToolUseID, Status } of rows) {
      expect.soft(Status, ToolUseID).toBe(ToolUseID.startsWith("ok") ? "success" : "error");
    }
  });

  test.each([
    (message) => event("user_message", { message }),
    (text) => event("item_completed", { item: { type: "UserMessage", content: [{ text }] } }),
  ])("a prompt is what an event records as typed (%#)", async (typed) => {
    const inEditor =
      "# Context from my IDE setup:\n\n## Open tabs:\n- a.ts\n\n## My request for Codex:\n<b>Why?</b>\n";
    const history = await codex({
      "a.jsonl": [
        header("a"),
        say("user", "<recommended_plugins>Calendar</recommended_plugins>"),
        turn("t1"),
        say("user", "Round the tax"),
        typed("Round the tax"),
        say("assistant", "Done."),
        say("user", '<hook_prompt hook_run_id="stop:1">Run the tests.</hook_prompt>'),
        say("user", "Continue working toward the goal."),
        turn("t2"),
        say("user", inEditor),
        typed(inEditor),
      ],
    });
    expect(await history.prompts()).toEqual(["<b>Why?</b>", "Round the tax"]);
    expect(await history.rows("list_sessions")).toMatchObject([{ title: "Round the tax" }]);
    expect(await history.rows("read_session", { jq_filter: "map(.content)" })).toEqual([
      "Round the tax",
      "Done.",
      "<b>Why?</b>",
    ]);
  });

  test("a script is a call only if it made none, or failed although none of them did", async () => {
    const mcp = (id, status) => ({ type: "McpToolCall", id, server: "s", tool: id, status });
    const history = await codex({
      "a.jsonl": [
        header("a"),
        ...script("x", [mcp("hidden", "failed")], "completed"),
        ...script("y", [mcp("fine", "completed")], "failed"),
        ...script("z", [], "completed"),
        event("item_completed", { item: mcp("repeat", "completed") }),
      ],
    });
    expect((await history.calls()).map((row) => `${row.ToolName} ${row.Status}`)).toEqual([
      "exec success",
      "mcp__s__fine success",
      "exec error",
      "mcp__s__hidden error",
    ]);
  });

  test.each(["/w/app", "/w/other"])(
    "a fork of a session in %s adds only its own turns",
    async (cwd) => {
      const first = () => [
        turn("t1"),
        say("user", "one"),
        counted(100, 40, 5),
        counted(100, 40, 5),
      ];
      const history = await codex({
        "a.jsonl": [header("a", { cwd }), ...first()],
        "b.jsonl": [
          header("b", { forked_from_id: "a" }),
          header("a", { cwd }),
          ...first(),
          turn("t2"),
          say("user", "two"),
          counted(250, 140, 7),
        ],
      });
      expect(await history.prompts()).toEqual(cwd === "/w/app" ? ["two", "one"] : ["two"]);
      expect((await history.rows("query_usage", { group_by: "session" }))[0]).toMatchObject({
        session_id: "b",
        input_tokens: 50,
        cache_read_tokens: 100,
        output_tokens: 2,
      });
    },
  );

  test("a subagent's calls and tokens go to the session that a person began", async () => {
    const child = (id, parent_thread_id) => [
      header(id, { source: { subagent: { thread_spawn: { parent_thread_id } } } }),
      say("user", "look"),
      ...call(id, "shell", {}, "ok"),
      counted(10, 0, 1),
    ];
    const history = await codex({
      "a.jsonl": [header("a"), say("user", "<environment_context>x"), say("user", "go")],
      "b.jsonl": child("b", "a"),
      "c.jsonl": child("c", "b"),
    });
    const expected = { SessionCount: 1, ToolCallCount: 2, InputTokens: 20 };
    expect(await history.stats({ session_id: "a" })).toMatchObject(expected);
    expect(await history.prompts()).toEqual(["go"]);
  });

  test("a compressed file is read, a plain twin wins, and a broken one is reported", async () => {
    const history = await codex({
      "a.jsonl.zst": zstd(lines(header("a"), say("assistant", "packed"))),
      "b.jsonl.zst": zstd(lines(header("b"), say("assistant", "old"), say("assistant", "older"))),
      "b.jsonl": [header("b"), say("assistant", "plain")],
      "c.jsonl.zst": "not compressed at all, whatever its name says",
    });
    const said = await history.rows("query_messages", { jq_filter: "map(.content)" });
    expect(said).toEqual(["plain", "packed"]);
    expect(await history.notes()).toMatch(/1 unreadable path.*rollout-c/);
  });

  test("patches are changes of files, plans are to-dos, and secrets are masked", async () => {
    const input = "*** Begin Patch\n*** Add File: a.ts\n+x\n*** Update File: src/b.ts\n";
    const history = await codex({
      "a.jsonl": [
        header("a", { git: { branch: SECRET } }),
        say("user", `use ${SECRET}`),
        say("assistant", `I used ${SECRET}`),
        ...call("1", "apply_patch", { input }, SECRET),
        ...call("2", "update_plan", { plan: [{ step: "Test it", status: "in_progress" }] }, ""),
      ],
    });
    expect(await history.rows("query_files")).toMatchObject([
      { file_path: "/w/app/a.ts", write_count: 1 },
      { file_path: "/w/app/src/b.ts", edit_count: 1 },
    ]);
    expect((await history.rows("query_project_state"))[0].current_focus).toBe("Test it");
    for (const tool of ["query_messages", "list_sessions", "read_session", "query_tools"]) {
      const [text] = texts(await history.call(tool));
      expect(text).toContain("[REDACTED]");
      expect(text).not.toContain(SECRET);
    }
  });
});

describe("Gemini CLI", () => {
  const message = (id, type, content, extra = {}) => ({
    id,
    timestamp: record({}).timestamp,
    type,
    content,
    ...extra,
  });
  const shell = (status, output?) => ({
    toolCalls: [
      {
        id: "c",
        name: "run_shell_command",
        args: { command: "make" },
        status,
        result: output && [{ functionResponse: { response: { output } } }],
      },
    ],
    tokens: { input: 100, cached: 30, tool: 1, output: 5, thoughts: 2 },
  });

  test("a message counts as it was last written, also while the file grows", async () => {
    const chat = ".gemini/tmp/app/chats/session-1.jsonl";
    const geminiHome = folderOf({
      ".gemini/tmp/app/.project_root": "/w/app\r\n",
      [chat]: [
        { sessionId: "s" },
        message("0", "user", [{ text: "<session_context>" }]),
        message("1", "user", "build @a and all its text", { displayContent: "build @a" }),
        message("2", "gemini", "", shell("scheduled")),
      ],
    });
    const history = await serve({ root: "/w/app", agent: "gemini-cli", geminiHome });
    expect(await history.calls()).toMatchObject([{ Status: "pending" }]);
    appendFileSync(
      join(geminiHome, chat),
      lines(message("2", "gemini", "Building.", shell("success", "Output: no\nExit Code: 2")), {
        $set: { summary: "The build", messages: [message("9", "user", "restated")] },
      }),
    );
    expect(await history.calls()).toMatchObject([{ Status: "error", Input: { command: "make" } }]);
    expect(await history.stats()).toMatchObject({
      InputTokens: 71,
      CacheReadTokens: 30,
      OutputTokens: 7,
    });
    expect(await history.rows("read_session", { jq_filter: "map(.content)" })).toEqual([
      "build @a",
      "Building.",
      "run_shell_command make (error)",
    ]);
    expect(await history.rows("list_sessions")).toMatchObject([{ title: "The build" }]);
  });

  // These follow a recording of Gemini CLI 0.72.
  test.each([
    ["Command was automatically cancelled because it exceeded the timeout of 5.0 minutes", "error"],
    ["Output: a\nSignal: 9\nProcess Group PGID: 5976", "error"],
    ["Output: Signal: 9\nProcess Group PGID: 5978", "success"],
    ["Output: a\nExit Code: 0\nSignal: (none)\nProcess Group PGID: 5978", "success"],
  ])("a command that ends with %j has the status %s", async (text, Status) => {
    const output = `<untrusted_context>\n${text}\n</untrusted_context>`;
    const geminiHome = folderOf({
      ".gemini/tmp/app/.project_root": "/w/app",
      ".gemini/tmp/app/chats/session-1.jsonl": [
        message("1", "gemini", "", shell("success", output)),
      ],
    });
    const history = await serve({ root: "/w/app", agent: "gemini-cli", geminiHome });
    expect(await history.calls()).toMatchObject([{ Status }]);
  });

  test("an old document in a hash folder and its resumed copy are one session", async () => {
    const chats = `.gemini/tmp/${createHash("sha256").update("/w/app").digest("hex")}/chats`;
    const messages = [
      message("1", "user", "hello"),
      message("2", "gemini", "", shell("scheduled")),
    ];
    const geminiHome = folderOf({
      [`${chats}/a.json`]: JSON.stringify({ sessionId: "s", messages }, null, 2),
      [`${chats}/a.jsonl`]: [{ sessionId: "s" }, { ...messages[1], ...shell("success", "ok") }],
      [`${chats}/b.json`]: JSON.stringify({ sessionId: "t", messages: [messages[0]] }),
      [`${chats}/s/sub.jsonl`]: [{ sessionId: "u", kind: "subagent" }, ...messages],
    });
    const history = await serve({ root: "/w/app", agent: "gemini-cli", geminiHome });
    expect(await history.stats()).toMatchObject({ SessionCount: 2, InputTokens: 142 });
    expect(await history.prompts()).toEqual(["hello", "hello"]);
    expect((await history.calls()).map((row) => [row.SessionID, row.Subagent, row.Status])).toEqual(
      [
        ["s", true, "pending"],
        ["s", false, "success"],
      ],
    );
  });
});

test("Claude Code is the default, a note tells of the others, and their ids can be passed on", async () => {
  const codexHome = rollouts({ "a.jsonl": [header("codex-1"), ...call("1", "shell", {}, "ok")] });
  const history = await project({ "s.jsonl": [use("a")] }, { codexHome });
  expect(await history.ids()).toEqual(["a"]);
  expect(await history.notes()).toContain(
    'Left out: 1 codex session. To include them, pass agent: "all".',
  );
  expect(await history.calls({ agent: "all" })).toHaveLength(2);
  expect(await history.notes("query_tools", { agent: "all" })).toBe("");
  expect(await history.calls({ session_id: "codex-1" })).toMatchObject([{ ToolName: "shell" }]);
  const answer = await history.call("query_tools", { session_id: "codex-1", agent: "claude-code" });
  expect(errorOf(answer).code).toBe("NOT_FOUND");
});
