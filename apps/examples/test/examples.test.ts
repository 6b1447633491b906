import { fileURLToPath } from "node:url";
import { defineTool } from "@mcp-sluice/kit";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { trace } from "@opentelemetry/api";
import {
  BasicTracerProvider,
  InMemorySpanExporter,
  SimpleSpanProcessor,
} from "@opentelemetry/sdk-trace-base";
import { beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import {
  callsIn,
  connect,
  errorOf,
  openClient,
  scratchFolder,
  texts,
} from "../../../test/helpers.js";
import { projectWithExamples, RELEASES } from "../../../test/pins/record.js";
import { makeProject } from "./reference/project.js";

beforeEach(() => vi.resetModules());

describe.each([
  ["today's manual", fileURLToPath(new URL("../src", import.meta.url))],
  ["the last release's manual", projectWithExamples(RELEASES.at(-1))],
])("in %s", (_, folder) => {
  const load = (example) => import(`${folder}/${example}.ts`);

  async function run(example) {
    await load(example);
    return connect((await load("app")).server);
  }

  test.each([
    ["output", "list_notes", { jq_filter: "length" }, "5000"],
    ["kit", "find_notes", { query: "4999" }, '[{"id":"4999","title":"Note 4999"}]'],
    ["kit-actions", "notes", { request: { action: "remove", id: "1" } }, '{"removed":"1"}'],
    ["formatters", "recent_notes", {}, "[20]{id,title}:"],
    ["schemas", "notes", { action: "get", id: "1" }, '{"id":"1","title":"Note 1"}'],
    ["reliability", "count_notes", { query: "Note 499" }, "11"],
    ["deferred", "list_notes", { jq_filter: ".[7]" }, '{"id":"7","title":"Note 7"}'],
    ["tools-history", "query_tools", { jq_filter: "length" }, "0"],
    ["tools-search", "get_status", { jq_filter: ".mode" }, '"lexical"'],
    ["tools-review", "get_pending_reviews", { jq_filter: ".total" }, "0"],
    ["failure", "get_note", { id: "1" }, "Note 1"],
  ])("the %s example answers", async (example, name, args, firstLine) => {
    const { call } = await run(example);
    expect(texts(await call(name, args))[0].split("\n")[0]).toBe(firstLine);
  });

  test("the output example pages what it cut", async () => {
    const { call } = await run("output");
    const [next] = callsIn(await call("list_notes"));
    const [page] = texts(await call("read_result", next));
    expect(page.split("\n")[1]).toBe(`  "${next.offset}"`);
    expect(page).toContain("# title = Note <id>");
  });

  test("the context example removes nothing without an answer", async () => {
    const { call } = await run("kit-context");
    expect(errorOf(await call("remove_note", { id: "1" })).code).toBe("CANNOT_ASK");
  });

  test("the failure example returns the one error shape", async () => {
    const { call } = await run("failure");
    expect(errorOf(await call("get_note", { id: "x" })).code).toBe("NOT_FOUND");
  });

  test.each(["wrap-server", "proxy"])("the %s example adds read_result", async (example) => {
    const { server } = await load("app");
    server.registerTool("ping", {}, () => ({ content: [] }));
    const overMemory = {
      connect(transport) {
        vi.doMock("@modelcontextprotocol/sdk/server/stdio.js", () => ({
          StdioServerTransport: function StdioServerTransport() {
            return transport;
          },
        }));
        return load(example);
      },
    };
    expect((await connect(overMemory)).tools.map((tool) => tool.name)).toEqual([
      "ping",
      "read_result",
    ]);
  });

  test.each([
    ["tools-commit", "run_commit_procedure"],
    ["tools-sheets", "sheets_values"],
  ])("the %s example lists %s, and passes the lint example", async (example, name) => {
    const { client, tools } = await run(example);
    expect(tools.map((tool) => tool.name)).toContain(name);
    await (await load("lint")).checkSchemas(client);
  });

  test("the commit example commits", async () => {
    const { commitStaged } = await load("commit-procedure");
    expect(await commitStaged(makeProject())).toMatch(/^[\da-f]{40}$/);
  });

  test("the storage examples keep rows and cut results", async () => {
    vi.stubEnv("SLUICE_HOME", scratchFolder());
    onTestFinished(() => vi.unstubAllEnvs());
    expect((await load("own-tables")).rows).toEqual([{ noteText: "Hello" }]);
    const { server, store } = await load("app");
    const all = defineTool({
      name: "all",
      description: "All notes.",
      effect: "read",
      run: store.all,
    });
    (await load("database-store")).sluice.register(server, [all]);
    const { call } = await connect(server);
    const [{ id }] = callsIn(await call("all"));
    expect(texts(await call("read_result", { id, jq_filter: "length" }))).toEqual(["5000"]);
  });

  test("the HTTP example listens", async () => {
    const { url, close } = await load("serve-http");
    expect((await fetch(new URL("/health", url))).status).toBe(200);
    await close();
  });

  test("the telemetry example makes a span of each call", async () => {
    const exporter = new InMemorySpanExporter();
    const spanProcessors = [new SimpleSpanProcessor(exporter)];
    trace.setGlobalTracerProvider(new BasicTracerProvider({ spanProcessors }));
    onTestFinished(() => trace.disable());
    const { server } = await load("app");
    (await load("telemetry")).sluice.register(server, []);
    await (await connect(server)).call("read_result", { id: "none" });
    expect(exporter.getFinishedSpans()).toMatchObject([
      { name: "tools/call read_result", attributes: { "error.type": "NOT_FOUND" } },
    ]);
  });

  /** A client whose requests go straight to a function, with no socket. */
  function clientOf(serve, headers = {}) {
    const options = {
      fetch: (url, init) => serve(new Request(url, init)),
      requestInit: { headers },
    };
    return openClient(new StreamableHTTPClientTransport(new URL("http://127.0.0.1/mcp"), options));
  }

  test("the serverless example keeps a cut result from one request to the next", async () => {
    const { call } = await clientOf((await load("serverless")).default.fetch);
    const { id } = callsIn(await call("notes", { action: "list" })).at(-1);
    expect(texts(await call("read_result", { id, jq_filter: "length" }))).toEqual(["5000"]);
  });

  test("the auth example refuses a bad token, and keeps each user's results apart", async () => {
    const { serve } = await load("auth");
    const signIn = (token) => clientOf(serve, { authorization: `Bearer ${token}` });
    await expect(signIn("wrong")).rejects.toMatchObject({ code: 401 });
    const [first, second] = await Promise.all([signIn("first-token"), signIn("second-token")]);
    const next = callsIn(await first.call("notes", { action: "list" })).at(-1);
    expect((await first.call("read_result", next)).isError).toBeUndefined();
    expect(errorOf(await second.call("read_result", next)).code).toBe("NOT_FOUND");
  });

  test("the testing example passes its own assertions", async () => {
    await load("testing");
    expect(await (await load("notes")).notes.call("list", {})).toHaveLength(4999);
  });
});
