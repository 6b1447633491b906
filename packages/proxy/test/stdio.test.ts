import { join } from "node:path";
import { lintTools } from "@mcp-sluice/schemas";
import { describe, expect, test } from "vitest";
import { isRunning } from "../../tools-commit/test/repository.js";
import { sluice } from "../../../test/cli.js";
import {
  bytesOf,
  callsIn,
  errorOf,
  noticeOf,
  scratchFolder,
  texts,
} from "../../../test/helpers.js";
import { AWKWARD, allTools, openProxy, startProxy, until } from "./raw-proxy.js";

const nameOf = (message) => message.params?.name ?? message.method;
const cancel = (requestId) => ({ method: "notifications/cancelled", params: { requestId } });
const incidents = ({ root }) =>
  JSON.parse(sluice(["failures", "list", "--json", "--root", root]).stdout).incidents;

describe("what passes", () => {
  test("a result within budget goes through byte for byte", async () => {
    const { line, id } = (await openProxy()).begin("exact");
    expect(await line()).toBe(
      `{"id":${id}, "jsonrpc":"2.0", "result":{"content":[],"n":1234567890123456789,"f":1.10}}`,
    );
  });

  test.each(["server/discover", "vendor/unknown"])(
    "%s, 64-bit numbers and 30 MB go both ways",
    async (method) => {
      const { child, lineWhere } = startProxy();
      const params = `{"n":18446744073709551615,"blob":"${"x".repeat(30e6)}"}`;
      child.stdin.write(
        `{"jsonrpc":"2.0","id":9007199254740993,"method":"${method}","params":${params}}\n`,
      );
      expect(
        (await lineWhere(Boolean)) === `{"jsonrpc":"2.0","id":9007199254740993,"result":${params}}`,
      ).toBe(true);
    },
  );

  test("a batch is answered as one, and a line that is no message costs only itself", async () => {
    const { child, lineWhere } = await openProxy(["--exclude", "big"]);
    const batch = ["echo", "big"].map((name) => ({
      jsonrpc: "2.0",
      id: name,
      method: "tools/call",
      params: { name, arguments: {} },
    }));
    child.stdin.write(`nonsense\r\n${JSON.stringify(batch)}\n`);
    expect(await lineWhere((line) => line.includes("-32700"))).toContain('"id":null');
    expect(JSON.parse(await lineWhere((line) => line.startsWith("[")))).toMatchObject([
      { id: "big", error: {} },
      { id: "echo", result: {} },
    ]);
  });

  test("stray output goes to stderr, and the reply that shared its line survives", async () => {
    const { call, lines, stderr } = await openProxy();
    expect(texts(await call("noisy"))).toEqual(["ok"]);
    expect(lines).toHaveLength(2);
    await until(() => expect(stderr()).toMatch(/starting up\n.*a log.*\n.*loading/));
  });

  test("a print that starts with a brace spoils no reply, and a key on stderr is masked", async () => {
    const { call, stderr } = await openProxy();
    expect(texts(await call("braces"))).toEqual(["ok"]);
    await until(() => expect(stderr()).toContain("-----\n[REDACTED]\n-----END"));
  });

  test("a small result passes however deep, and an image is not also cut as text", async () => {
    const { call } = await openProxy();
    expect(texts(await call("deep"))).toEqual(["ok"]);
    expect(await call("picture")).toEqual({
      content: [expect.objectContaining({ type: "image" })],
    });
  });

  test("what stands beside the repeat of an image is kept", async () => {
    const result = await (await openProxy()).call("detections");
    expect(
      JSON.stringify(result)
        .match(/"(?:iVBO)+"|a cat/g)
        .map((found) => found.length),
    ).toEqual([240_002, 5]);
  });

  test("a tool that could not be looked up keeps its arguments", async () => {
    const { call } = await openProxy([], { mode: "unlisted" });
    expect(texts(await call("echo", { output_format: "pdf" }))).toEqual([
      '{"output_format":"pdf"}',
    ]);
  });

  test("a list change is relayed, and the new tool's own field wins", async () => {
    const { call, lines } = await openProxy();
    await call("change");
    expect(lines[1]).toContain("notifications/tools/list_changed");
    expect(texts(await call("added", { output_format: "pdf" }))).toEqual([
      '{"output_format":"pdf"}',
    ]);
  });

  test("a listing that fails is an error, and never an empty list", async () => {
    const { ask } = await openProxy([], { mode: "unlisted" });
    expect((await ask("tools/list").reply()).error.message).toBe("401 Unauthorized");
  });
});

describe("what changes", () => {
  test("every page of the listing is portable, with read_result once at the end", async () => {
    const tools = await allTools(await openProxy());
    expect(lintTools(tools)).toEqual([]);
    expect(tools.findIndex(({ name }) => name === "read_result")).toBe(tools.length - 1);
    expect(tools[0].inputSchema).toEqual({
      type: "object",
      properties: {
        tags: { type: "array", items: {} },
        range: {
          type: "object",
          properties: { from: { type: "integer" } },
          nullable: true,
          description: "May be null",
        },
        flag: {},
        jq_filter: expect.objectContaining({ type: "string" }),
      },
    });
  });

  test("arguments are repaired by the server's own schema, and unknown ones forwarded", async () => {
    const { call } = await openProxy();
    const result = await call("echo", {
      range: '{"from":"2"}',
      other: "3",
      wait_for_previous: true,
      max_output_bytes: 600,
    });
    expect(texts(result)).toEqual(['{"range":{"from":2},"other":"3"}']);
  });

  test.each(["big_error", "big_protocol_error"])(
    "a 220 KB %s is bounded, and can be read back",
    async (name) => {
      const { call } = await openProxy();
      const result = await call(name);
      expect([result.isError, bytesOf(result) <= 51_200]).toEqual([true, true]);
      expect(texts(await call("read_result", callsIn(result)[0]))[0]).toMatch(/^a line\n/);
    },
  );

  test("thousands of links become rows to page", async () => {
    expect(noticeOf(await (await openProxy()).call("links"))).toContain("of 3000 rows");
  });

  test("JSON inside a string in structuredContent is data", async () => {
    expect(
      texts(await (await openProxy()).call("string_inside", { jq_filter: ".[0].id" })),
    ).toEqual(["1234567890123456789"]);
  });

  test("flags choose the tools, the budget and the format, and --pass leaves a tool alone", async () => {
    const flags = [
      "--include",
      "big*",
      "--include",
      "ECHO",
      "--exclude",
      "*protocol*",
      "--pass",
      "big",
      "--max-bytes",
      "600",
      "--format",
      "tsv",
    ];
    const proxy = await openProxy(flags);
    const tools = await allTools(proxy);
    expect(
      tools.map(({ name, inputSchema }) => [name, "jq_filter" in inputSchema.properties]),
    ).toEqual([
      ["echo", true],
      ["big", false],
      ["big_error", true],
      ["read_result", true],
    ]);
    expect((await proxy.begin("die").reply()).error.code).toBe(-32602);
    expect(bytesOf(await proxy.call("big"))).toBe(210_000);
    expect(bytesOf(await proxy.call("big_error"))).toBeLessThanOrEqual(600);
    expect(texts(await proxy.call("echo", { a: 1 }))).toEqual(["a\n1"]);
  });

  test("on exit it says what came in, and what was shown and read back", async () => {
    const { call, child, closed, stderr } = await openProxy();
    await call("big");
    child.stdin.end();
    expect(await closed).toEqual([0, null]);
    expect(stderr()).toMatch(
      /^sluice: cut 1 of 1 results\. Of about \d{2,3},\d{3} tokens, [\d,]{3,5} were shown and 0 read back\.\n$/,
    );
  });
});

describe("limits", () => {
  test("progress renews the timeout on request, whether or not the client asked for it", async () => {
    const flags = ["--timeout-ms", "1000"];
    const [plain, renewing] = await Promise.all([
      openProxy(flags),
      openProxy([...flags, "--reset-timeout-on-progress"]),
    ]);
    const watched = renewing.ask("tools/call", { name: "steady", _meta: { progressToken: "p" } });
    const [late, done, silent] = await Promise.all([
      plain.call("steady"),
      renewing.call("steady"),
      renewing.call("hang"),
    ]);
    expect([texts(done), texts((await watched.reply()).result)]).toEqual([["done"], ["done"]]);
    for (const result of [late, silent]) expect(errorOf(result).message).toContain("timed out");
    const tokens = renewing.lines.flatMap((line) => JSON.parse(line).params?.progressToken ?? []);
    expect(tokens).toEqual(Array(15).fill("p"));
  });

  test("a cancellation overtakes a full queue, under its own id, and a queued call never runs", async () => {
    const { begin, send, call, received, lines } = await openProxy(["--concurrency", "1"]);
    const [running, queued] = [begin("hang"), begin("slow")];
    await until(() => expect(received().map(nameOf)).toContain("hang"));
    send(cancel(queued.id));
    send(cancel(running.id));
    await call("echo");
    expect(received().slice(-3)).toMatchObject([
      { id: running.id },
      cancel(running.id),
      { params: { name: "echo" } },
    ]);
    expect(lines).toHaveLength(2);
  });

  test("a call that times out is cancelled upstream, and halts nothing by default", async () => {
    const { call, received } = await openProxy(["--timeout-ms", "300"]);
    expect(errorOf(await call("hang_read"))).toMatchObject({
      code: "TOOL_FAILURE",
      retryable: true,
    });
    expect(errorOf(await call("hang"))).toMatchObject({
      retryable: false,
      message: expect.stringContaining("outcome unknown"),
    });
    expect(texts(await call("echo"))).toEqual(["{}"]);
    expect(received().filter(({ method }) => method === "notifications/cancelled")).toHaveLength(2);
  });

  test("a write that timed out keeps its slot until it ends, and is answered once", async () => {
    const { call, received, lines } = await openProxy([
      "--timeout-ms",
      "300",
      "--concurrency",
      "1",
    ]);
    expect(errorOf(await call("slow")).code).toBe("TOOL_FAILURE");
    await call("echo");
    expect(received().map(nameOf).slice(-3)).toEqual(["slow", "slow ended", "echo"]);
    expect(lines).toHaveLength(3);
  });
});

describe("failures", () => {
  test("a server that dies fails its calls, is restarted and initialised, and replays nothing", async () => {
    const proxy = await openProxy();
    const results = await Promise.all([proxy.call("hang"), proxy.call("die")]);
    for (const result of results) {
      expect(errorOf(result)).toMatchObject({
        code: "TOOL_FAILURE",
        retryable: false,
        suggestion: expect.stringContaining("Outcome unknown"),
      });
      expect(errorOf(result).message).toMatch(
        /exited with code 7[^]*fatal: no route to postgres:\/\/app:\[REDACTED\]@db/,
      );
    }
    const first = await proxy.call("big");
    expect(noticeOf(first)).toMatch(/of 210000 bytes\]\nThe server was restarted, so any state/);
    expect(texts(await proxy.call("echo"))).toEqual(["{}"]);
    expect(proxy.received().map(nameOf).slice(-6)).toEqual([
      "hang",
      "die",
      "initialize",
      "notifications/initialized",
      "big",
      "echo",
    ]);
    expect(proxy.stderr()).not.toContain("hunter22");
  });

  test("a server that keeps dying is still started for the next call", async () => {
    const { call } = await openProxy();
    for (let times = 0; times < 3; times++) {
      expect(errorOf(await call("die")).code).toBe("TOOL_FAILURE");
    }
    expect(texts(await call("echo"))).toEqual([
      "{}",
      expect.stringMatching(/^\[NOTE\] The server was restarted/),
    ]);
  });

  test("a server that dies of the newer revision's probe gets a second chance", async () => {
    const { ask } = startProxy([], { mode: "fragile" });
    expect(await ask("server/discover").reply()).toHaveProperty("error");
    expect(await ask("initialize").reply()).toHaveProperty("result");
  });

  test("broken replies are incidents, and ordinary errors are not", async () => {
    const proxy = await openProxy();
    expect(errorOf(await proxy.call("garbled")).message).toContain("malformed_json");
    expect((await proxy.begin("internal").reply()).error).toEqual({
      code: -32603,
      message: "It broke.",
    });
    await proxy.call("refuses");
    expect(incidents(proxy)).toMatchObject([
      { tool: "internal", kind: "crash" },
      { tool: "garbled", status: "reported" },
    ]);
  });

  test("a reply with NaN in it fails its call", async () => {
    expect(errorOf(await (await openProxy()).call("nan")).message).toContain("malformed_json");
  });

  test("with --on-failure halt, a failure stops writes, but an error does not", async () => {
    const { call } = await openProxy(["--on-failure", "halt", "--timeout-ms", "300"]);
    await call("refuses");
    expect(texts(await call("echo"))).toEqual(["{}"]);
    expect(errorOf(await call("internal")).message).toMatch(/^FIX-ASAP/);
    expect(errorOf(await call("echo")).code).toBe("WORKFLOW_HALTED");
    expect(errorOf(await call("hang_read")).code).toBe("TOOL_FAILURE");
  });

  test.each([
    [["--", "no-such-server"], 3, "no-such-server could not be started: it was not found"],
    [
      ["--", process.execPath, "-e", "console.error('API_URL is not set'); process.exit(1)"],
      3,
      "API_URL is not set",
    ],
    [[], 2, "Name one server"],
    [["--url", "localhost:3000"], 2, "http or https"],
    [
      ["--url", "http://127.0.0.1:1", "--header", "X: ${SLUICE_UNSET}"],
      2,
      "SLUICE_UNSET is not set",
    ],
  ])("sluice proxy %j exits %i", (args, status, message) => {
    const input = '{"jsonrpc":"2.0","id":1,"method":"initialize","params":{}}\n';
    expect(sluice(["proxy", ...args], { input })).toMatchObject({
      status,
      stderr: expect.stringContaining(message),
    });
  });
});

describe("when the client goes away", () => {
  test.each([
    ["closes stdin during a call", ({ child, begin }) => begin("hang") && child.stdin.end()],
    ["sends SIGTERM", ({ child }) => child.kill("SIGTERM")],
    ["kills the proxy outright", ({ child }) => child.kill("SIGKILL")],
  ])("and %s, a wrapper's whole tree ends", async (_, leave) => {
    const proxy = await openProxy([], { wrapper: ["sh", "-c", '"$@"; true', "wrapper"] });
    const pids = JSON.parse(texts(await proxy.call("family"))[0]);
    expect(pids.map(isRunning)).toEqual([true, true]);
    leave(proxy);
    await proxy.closed;
    await until(() => expect(pids.map(isRunning)).toEqual([false, false]));
  });

  test("the server has time to save its state", async () => {
    const proxy = await openProxy([], { mode: "saving" });
    proxy.child.stdin.end();
    await proxy.closed;
    expect(proxy.received().at(-1)).toEqual({ method: "saved" });
  });

  test("requests that were piped in are answered first", () => {
    const input = '{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"slow"}}';
    const { status, stdout } = sluice(
      ["proxy", process.execPath, AWKWARD, join(scratchFolder(), "log")],
      { input },
    );
    expect([status, texts(JSON.parse(stdout).result)]).toEqual([0, ["late"]]);
  });
});
