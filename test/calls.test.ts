// What happens to a call is the same through the kit, both wrappers and the proxy.
import { createFailureHandler } from "../packages/failure/src/index.js";
import { describe, expect, test } from "vitest";
import { bytesOf, callsIn, errorOf, noticeOf, texts } from "./helpers.js";
import { HOSTS, openHost } from "./hosts.js";

const ROWS = Array.from({ length: 20_000 }, (_, id) => ({ id, name: `Row ${id}` }));
const LINES = ROWS.map(({ name }) => `${name} is here.\n`).join("");

const text = (value, more?) => ({ type: "text", text: value, ...more });
const answers = (content, more?) => ({ reply: { result: { content, ...more } } });
const CSV = `id,name\n${ROWS.map(({ id, name }) => `${id},${name}`).join("\n")}`;
const blob = (content, mimeType?) => ({
  type: "resource",
  resource: { uri: "file:///data", mimeType, blob: Buffer.from(content).toString("base64") },
});
const LARGE = { content: [text(JSON.stringify(ROWS))] };
const TOOLS = {
  small: answers([text("done")]),
  rows: { reply: { result: LARGE } },
  lines: answers([text(LINES)]),
  refuses: answers([text(LINES)], { isError: true }),
  crashes: { reply: { error: { code: -32603, message: "It broke." } } },
  hangs: {},
};

const NEWER = { _meta: { "io.modelcontextprotocol/protocolVersion": "2026-07-28" } };
const SHOWS_APPS = { extensions: { "io.modelcontextprotocol/ui": {} } };
const chart = (ui) => ({
  listing: { _meta: { ui: { resourceUri: "ui://chart", ...ui } } },
  ...answers([text("A chart.")], { structuredContent: { rows: ROWS } }),
});

function newerTask(outcome) {
  const task = { taskId: "t1", ...outcome };
  return {
    tools: { slow: { reply: { result: { resultType: "task", taskId: "t1", status: "working" } } } },
    methods: {
      "tasks/get": {
        reply: { result: { resultType: "complete", ...task } },
        notification: { method: "notifications/tasks", params: task },
      },
    },
  };
}

// The kit's tools return data, so they cannot send these kinds of reply.
const WRAPPERS = HOSTS.filter((host) => host !== "kit");
// withOutputControl has no limits and no failure protocol.
const GUARDED = HOSTS.filter((host) => host !== "withOutputControl");

const SCENARIOS = [
  {
    name: "a small result arrives as it is",
    async check({ call }) {
      expect(await call("small")).toEqual({ content: [text("done")] });
    },
  },
  {
    name: "a filter sees every row, on the call and on its id",
    async check({ call }) {
      expect(texts(await call("rows", { jq_filter: "length" }))).toEqual(["20000"]);
      const { id } = callsIn(await call("rows")).at(-1);
      expect(texts(await call("read_result", { id, jq_filter: ".[-1].id" }))).toEqual(["19999"]);
    },
  },
  {
    name: "the pages of a text fit, and join back",
    async check({ call }) {
      const pages = [await call("lines")];
      while (noticeOf(pages.at(-1))) {
        pages.push(await call("read_result", callsIn(pages.at(-1)).at(-1)));
      }
      expect(Math.max(...pages.map(bytesOf))).toBeLessThanOrEqual(51_200);
      expect(pages.map((page) => texts(page)[0]).join("")).toBe(LINES);
    },
  },
  {
    name: "a bad filter is refused before the tool runs",
    async check({ call }) {
      expect(errorOf(await call("hangs", { jq_filter: "map(" })).code).toBe("VALIDATION_ERROR");
    },
  },
  {
    name: "a filter that fails says that the tool succeeded",
    async check({ call }) {
      expect(errorOf(await call("rows", { jq_filter: ".a" })).message).toContain("tool succeeded");
    },
  },
  {
    name: "a long error is bounded, and is not filtered",
    async check({ call }) {
      const result = await call("refuses", { jq_filter: "length", max_output_bytes: 2000 });
      expect([result.isError, bytesOf(result) <= 2000]).toEqual([true, true]);
      expect(texts(result)[0]).toContain("Row 0 is here.");
    },
  },
  {
    name: "a cancelled call gets no answer",
    async check({ call, send, received }) {
      await send({ id: "gone", method: "tools/call", params: { name: "hangs", arguments: {} } });
      await call("small");
      await send({ method: "notifications/cancelled", params: { requestId: "gone" } });
      await call("small");
      expect(received.filter(({ id }) => id === "gone")).toEqual([]);
    },
  },
  {
    name: "a write that times out has an unknown outcome",
    hosts: GUARDED,
    options: { timeoutMs: 50 },
    async check({ call }) {
      expect(errorOf(await call("hangs")).suggestion).toContain("Outcome unknown");
    },
  },
  {
    name: "a crash halts the project",
    hosts: GUARDED,
    options: { onFailure: "halt" },
    async check({ call }) {
      expect(errorOf(await call("crashes")).message).toMatch(/^FIX-ASAP/);
      expect(errorOf(await call("small")).code).toBe("WORKFLOW_HALTED");
    },
  },
  {
    name: "an error result halts nothing",
    hosts: GUARDED,
    options: { onFailure: "halt" },
    async check({ call }) {
      await call("refuses");
      expect(texts(await call("small"))).toEqual(["done"]);
    },
  },
  {
    name: "a halt refuses at once while the one slot is busy",
    hosts: GUARDED,
    options: { concurrency: 1 },
    script: { tools: { ...TOOLS, hangs: { listing: { annotations: { readOnlyHint: true } } } } },
    async check({ call, send, ask, root }) {
      await send({ id: "busy", method: "tools/call", params: { name: "hangs", arguments: {} } });
      await ask("tools/list");
      const elsewhere = createFailureHandler({ root, onFailure: "halt", notify: () => {} });
      await elsewhere.handle(new Error("It broke."), { tool: "other" });
      expect(errorOf(await call("small")).code).toBe("WORKFLOW_HALTED");
    },
  },
  {
    name: "a task of 2025 is filtered",
    hosts: WRAPPERS,
    script: {
      tools: { slow: { reply: { result: { task: { taskId: "t1", status: "working" } } } } },
      methods: { "tasks/result": { reply: { result: LARGE } } },
    },
    async check({ call, ask }) {
      expect((await call("slow", { jq_filter: "length" })).task.taskId).toBe("t1");
      expect(texts((await ask("tasks/result", { taskId: "t1" })).result)).toEqual(["20000"]);
    },
  },
  {
    name: "a task of 2026 is filtered, in tasks/get and in its notification",
    hosts: WRAPPERS,
    script: newerTask({ status: "completed", result: LARGE }),
    async check({ call, ask, waitFor }) {
      expect((await call("slow", { jq_filter: "length" }, NEWER)).resultType).toBe("task");
      const { result } = await ask("tasks/get", { taskId: "t1", ...NEWER });
      const { params } = await waitFor(({ method }) => method === "notifications/tasks");
      expect([result.status, texts(result.result), texts(params.result)]).toEqual([
        "completed",
        ["20000"],
        ["20000"],
      ]);
    },
  },
  {
    name: "a task whose call was not seen is bounded too",
    hosts: WRAPPERS,
    script: newerTask({ status: "completed", result: LARGE }),
    async check({ ask }) {
      const { result } = await ask("tasks/get", { taskId: "t1", ...NEWER });
      expect(noticeOf(result.result)).toContain("of 20000 rows");
    },
  },
  {
    name: "a failed task's long error is bounded, and stays an error",
    hosts: WRAPPERS,
    script: newerTask({ status: "failed", error: { code: -32602, message: LINES } }),
    async check({ call, ask }) {
      await call("slow", {}, NEWER);
      const { error } = (await ask("tasks/get", { taskId: "t1", ...NEWER })).result;
      expect([error.code, error.message.length < 52_000]).toEqual([-32602, true]);
      expect(error.message).toContain("Next: read_result");
    },
  },
  {
    name: "a request for input passes unfiltered",
    hosts: WRAPPERS,
    script: { tools: { asks: answers([], { resultType: "input_required", requestState: "s" }) } },
    async check({ call }) {
      const result = await call("asks", { jq_filter: "length" }, NEWER);
      expect(result).toEqual({ content: [], resultType: "input_required", requestState: "s" });
    },
  },
  {
    name: "a view keeps its data, and a tool that only views call is left alone",
    hosts: WRAPPERS,
    options: { capabilities: SHOWS_APPS },
    script: {
      tools: { chart: chart(), poll: { ...chart({ visibility: ["app"] }), ...TOOLS.lines } },
    },
    async check({ call, ask }) {
      expect(await call("chart")).toEqual(chart().reply.result);
      const counted = await call("chart", { jq_filter: ".rows | length" });
      expect([texts(counted)[0], counted.structuredContent.rows.length]).toEqual(["20000", 20_000]);
      expect(texts(await call("poll"))).toEqual([LINES]);
      expect((await ask("tools/list")).result.tools[1].inputSchema.properties ?? {}).toEqual({});
    },
  },
  {
    name: "a view's data is bounded for a client that shows no views",
    hosts: WRAPPERS,
    script: { tools: { chart: chart() } },
    async check({ call }) {
      const result = await call("chart");
      expect(result.structuredContent).toBeUndefined();
      expect(noticeOf(result)).toContain("of 20000 rows");
    },
  },
  {
    name: "a list sent as one block for each item is that list, whatever its length",
    hosts: WRAPPERS,
    script: {
      tools: Object.fromEntries(
        [0, 1, 3].map((count) => {
          const result = ROWS.slice(0, count).map((row) => ({ ...row, day: "Mon", room: 4 }));
          const blocks = result.map((row) => text(JSON.stringify(row, null, 2)));
          return [`list${count}`, answers(blocks, { structuredContent: { result } })];
        }),
      ),
    },
    async check({ call }) {
      const filter = async (name, jq_filter) => texts(await call(name, { jq_filter }))[0];
      for (const count of [0, 1, 3]) {
        expect(await filter(`list${count}`, "length")).toBe(String(count));
      }
      expect([await filter("list1", ".name"), await filter("list0", ".result")]).toEqual([
        '"Row 0"',
        "[]",
      ]);
    },
  },
  {
    name: "a text blob is bounded and read like text, and a binary one passes",
    hosts: WRAPPERS,
    script: { tools: { csv: answers([blob(CSV, "text/csv")]), zip: answers([blob(`\0${CSV}`)]) } },
    async check({ call }) {
      expect(CSV.startsWith(texts(await call("csv"))[0])).toBe(true);
      expect(texts(await call("csv", { read_as: "data", jq_filter: "length" }))[0]).toBe("20000");
      expect((await call("zip")).content).toEqual([blob(`\0${CSV}`)]);
    },
  },
  {
    name: "a short block stays with every answer, and is no part of the data",
    hosts: WRAPPERS,
    script: { tools: { paged: answers([text(CSV), text("Next cursor: c2")]) } },
    async check({ call }) {
      const first = await call("paged");
      const { id } = callsIn(first).at(-1);
      const counted = await call("read_result", { id, read_as: "csv", jq_filter: "length" });
      expect(texts(counted)[0]).toBe("20000");
      for (const result of [first, counted, await call("read_result", { id, grep: "Row 7$" })]) {
        expect(texts(result).at(-1)).toContain("Next cursor: c2");
      }
    },
  },
  {
    name: "a filter on structured content works on the id of the text beside it",
    hosts: WRAPPERS,
    script: { tools: { both: answers([text(LINES)], { structuredContent: { items: [1, 2] } }) } },
    async check({ call }) {
      const jq_filter = ".items | length";
      const { id } = callsIn(await call("both")).at(-1);
      const results = [
        await call("both", { jq_filter }),
        await call("read_result", { id, jq_filter }),
      ];
      expect(results.map((result) => texts(result)[0])).toEqual(["2", "2"]);
    },
  },
  {
    name: "a caller's row limit gets a full page",
    async check({ call }) {
      expect(bytesOf(await call("rows", { limit: 20_000 }))).toBeGreaterThan(
        2 * bytesOf(await call("rows")),
      );
    },
    hosts: WRAPPERS,
  },
  {
    name: "a cut result keeps the annotations and _meta of its blocks",
    hosts: WRAPPERS,
    options: { maxBytes: 2000 },
    script: {
      tools: {
        marked: answers([
          text("For your eyes.", { annotations: { audience: ["user"] } }),
          text(LINES, { annotations: { priority: 1 }, _meta: { source: "db" } }),
        ]),
      },
    },
    async check({ call }) {
      const result = await call("marked");
      const [data, forUser] = result.content;
      expect(data).toMatchObject({ annotations: { priority: 1 }, _meta: { source: "db" } });
      expect([LINES.startsWith(data.text), bytesOf(result) <= 2000]).toEqual([true, true]);
      expect(forUser).toEqual(text("For your eyes.", { annotations: { audience: ["user"] } }));
    },
  },
];

describe.each(HOSTS)("through %s", (host) => {
  const scenarios = SCENARIOS.filter(({ hosts = HOSTS }) => hosts.includes(host));
  test.each(scenarios)("$name", async (scenario) => {
    const { script = { tools: TOOLS }, options } = scenario;
    expect.hasAssertions();
    await scenario.check(await openHost(host, script, options));
  });
});
