import { ToolMessage } from "@langchain/core/messages";
import { Command, MemorySaver } from "@langchain/langgraph";
import { createAgent, humanInTheLoopMiddleware, tool } from "langchain";
import { expect, test } from "vitest";
import { z } from "zod";
import { wrapTools } from "../src/langchain.js";
import { scriptedModel } from "./fixtures/langchain.mjs";
import { idIn, readWith } from "./fixtures/script.mjs";
import { changingRows, langchain, ROWS } from "./frameworks.js";

const schema = z.object({});
const rowsOf = (run, more = {}) => tool(run, { name: "rows", schema, ...more });
const COUNT = readWith({ jq_filter: "length" });

test.each([
  ["rows that have a type", rowsOf(() => ROWS.map((row) => ({ ...row, type: "order" })))],
  ["files with an address", rowsOf(() => ROWS.map((row) => ({ ...row, type: "file", url: "/a" })))],
  ["a tool that takes one string", tool(() => JSON.stringify(ROWS), { name: "rows" })],
  [
    "a message in a Command",
    rowsOf((_, { toolCall }) => {
      const message = new ToolMessage({ content: JSON.stringify(ROWS), tool_call_id: toolCall.id });
      return new Command({ update: { messages: [message] } });
    }),
  ],
])("%s can be read back", async (_, rows) => {
  expect((await langchain.run(wrapTools([rows]), [["rows"], COUNT])).results[1]).toBe("5000");
});

test("a tool's own artifact stays, and the whole content goes beside it", async () => {
  const rows = rowsOf(() => [ROWS, { own: 1 }], { responseFormat: "content_and_artifact" });
  const { outcome } = await langchain.run(wrapTools([rows]), [["rows"]]);
  expect(outcome.messages[2].artifact).toEqual({ own: 1 });
  expect(JSON.parse(outcome.messages[2].metadata.wholeOutput)).toEqual(ROWS);
});

test("a result that is returned directly is whole", async () => {
  const tools = wrapTools([rowsOf(() => ROWS, { returnDirect: true })]);
  const { outcome } = await langchain.run(tools, [["rows"]]);
  expect(JSON.parse(outcome.messages.at(-1).content)).toEqual(ROWS);
});

test("threads that share their tools cannot read each other's results", async () => {
  const tools = wrapTools([rowsOf(() => ROWS)]);
  const inThread = async (thread_id, step) =>
    (await langchain.run(tools, [step], { configurable: { thread_id } })).results[0];
  const read = ["read_result", { id: idIn(await inThread("a", ["rows"])), jq_filter: "length" }];
  expect(await inThread("a", read)).toBe("5000");
  expect(await inThread("b", read)).toContain("NOT_FOUND");
});

test("in a saved thread, an answer tells what has changed since the run's last result", async () => {
  const { model, requests } = scriptedModel([["rows"], ["rows"]]);
  const tools = wrapTools([rowsOf(changingRows())]);
  const agent = createAgent({ model, tools, checkpointer: new MemorySaver() });
  await agent.invoke({ messages: "Go." }, { configurable: { thread_id: "saved" } });
  expect(requests[2].results[1]).toContain("secret-1");
});

test("a call waits for its approval, and keeps its filter", async () => {
  const { model, requests } = scriptedModel([["rows", { jq_filter: "length" }]]);
  const agent = createAgent({
    model,
    tools: wrapTools([rowsOf(() => ROWS)]),
    middleware: [humanInTheLoopMiddleware({ interruptOn: { rows: true } })],
    checkpointer: new MemorySaver(),
  });
  const config = { configurable: { thread_id: "waiting" } };
  expect((await agent.invoke({ messages: "Go." }, config)).__interrupt__).toHaveLength(1);
  await agent.invoke(new Command({ resume: { decisions: [{ type: "approve" }] } }), config);
  expect(requests[1].results).toEqual(["5000"]);
});

test("a tool's events still stream, and one that is invoked with bare arguments is bounded", async () => {
  const events = [];
  const [rows] = wrapTools([
    rowsOf(async function* () {
      yield "Working.";
      return ROWS;
    }),
  ]);
  const callbacks = [{ handleToolEvent: (event) => void events.push(event), awaitHandlers: true }];
  expect(await rows.invoke({ jq_filter: "length" }, { callbacks })).toBe("5000");
  expect(events).toEqual(["Working."]);
});

test.each([
  ["a tool has an optional argument", z.object({ n: z.number().optional() }), {}],
  ["the option says so", schema, { strict: false }],
])("what is added is optional when %s", async (_, own, options) => {
  const { tools } = await langchain.run(wrapTools([rowsOf(() => 1, { schema: own })], options), []);
  expect(tools.map((each) => each.schema.required)).toEqual([undefined, ["id"]]);
});
