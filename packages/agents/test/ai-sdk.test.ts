import { createMemoryStore } from "@mcp-sluice/output";
import { convertToModelMessages, jsonSchema, stepCountIs, streamText, tool } from "ai";
import { expect, test, vi } from "vitest";
import { z } from "zod";
import { wrapTools } from "../src/ai-sdk.js";
import { scriptedModel } from "./fixtures/ai-sdk.mjs";
import { idIn } from "./fixtures/script.mjs";
import { aiSdk, changingRows, ROWS } from "./frameworks.js";

const inputSchema = z.object({});
const rows = tool({ inputSchema, execute: () => ROWS });

async function* progress() {
  yield "Working.";
  yield ROWS;
}

test.each([
  ["a generator", progress, { jq_filter: "length" }, /^5000$/],
  ["a function that returns one", () => progress(), {}, /read_result/],
])("%s streams whole values to the application", async (_, execute, args, seen) => {
  const { model, requests } = scriptedModel([["rows", args]]);
  const tools = wrapTools({ rows: tool({ inputSchema, execute }) });
  const outputs = [];
  for await (const part of streamText({ model, tools, prompt: "Go.", stopWhen: stepCountIs(3) })
    .fullStream) {
    if (part.type === "tool-result") outputs.push(part.output);
  }
  expect(outputs).toEqual(["Working.", ROWS, ROWS]);
  expect(requests[1].results[0]).toMatch(seen);
});

const THROWERS = {
  "at once": (error) => () => {
    throw error;
  },
  "in a promise": (error) => () => Promise.reject(error),
  "in a stream": (error) =>
    async function* () {
      yield "Working.";
      throw error;
    },
};

test.each(Object.entries(THROWERS))("what is thrown %s changes only if huge", async (_, throws) => {
  async function fail(error, args = {}) {
    const tools = wrapTools({ broken: tool({ inputSchema, execute: throws(error) }) });
    const { results, outcome } = await aiSdk.run(tools, [["broken", args]]);
    const part = outcome.steps[0].content.find(({ type }) => type === "tool-error");
    return { seen: results[0], caught: part.error };
  }
  const small = new RangeError("Too far.");
  expect((await fail(small)).caught).toBe(small);
  expect((await fail(small, { jq_filter: "length" })).caught).toBe(small);

  const text = JSON.stringify(ROWS);
  for (const huge of [new Error(text), text, { rows: ROWS }]) {
    const { seen, caught } = await fail(huge);
    expect(seen.length).toBeLessThan(40_000);
    expect(seen).toContain("read_result");
    expect(caught.cause).toBe(huge);
  }
});

test("an approval sees the tool's own arguments, and the filter outlasts the wait", async () => {
  const needsApproval = vi.fn(() => true);
  const execute = vi.fn(() => ROWS);
  const wrap = () =>
    wrapTools({
      rows: tool({ inputSchema: z.object({ n: z.number().default(3) }), needsApproval, execute }),
    });
  const { outcome } = await aiSdk.run(wrap(), [["rows", { jq_filter: "length" }]]);
  expect(needsApproval.mock.calls[0][0]).toEqual({ n: 3 });
  expect(execute).not.toHaveBeenCalled();

  const { approvalId } = outcome.content.find(({ type }) => type === "tool-approval-request");
  const messages = [
    { role: "user", content: "Go." },
    ...JSON.parse(JSON.stringify(outcome.response.messages)),
    { role: "tool", content: [{ type: "tool-approval-response", approvalId, approved: true }] },
  ];
  expect((await aiSdk.run(wrap(), [], { messages })).results).toEqual(["5000"]);
});

test("a chat's old result keeps its id while it is stored, and is stored again after that", async () => {
  const options = { store: createMemoryStore(), owner: "chat" };
  const { outcome, results } = await aiSdk.run(wrapTools({ rows }, options), [["rows"]]);
  const { toolCallId, output } = outcome.steps[0].toolResults[0];
  const part = { type: "tool-rows", state: "output-available", toolCallId, input: {}, output };
  async function nextRequest(tools) {
    const messages = await convertToModelMessages([{ role: "assistant", parts: [part] }], {
      tools,
    });
    const read = (last) => ["read_result", { id: idIn(last), jq_filter: "length" }];
    return (await aiSdk.run(tools, [read], { messages })).results;
  }
  expect(await nextRequest(wrapTools({ rows }, options))).toEqual([results[0], "5000"]);
  expect(await nextRequest(wrapTools({ rows }))).toEqual([
    expect.not.stringContaining(idIn(results[0])),
    "5000",
  ]);
});

test("a stream records the answers that it sent, and no other chat gets one that compares", async () => {
  const { model, requests } = scriptedModel([["rows"], ["rows"]]);
  const tools = wrapTools({ rows: tool({ inputSchema, execute: changingRows() }) });
  const stream = streamText({ model, tools, prompt: "Go.", stopWhen: stepCountIs(3) });
  await stream.consumeStream();
  const { messages } = await stream.response;
  const recorded = messages.flatMap(({ role, content }) => (role === "tool" ? content : []));
  expect(recorded.map(({ output }) => output.value)).toEqual(requests[2].results);
  expect(requests[2].results[1]).toContain("secret-1");

  const [{ toolCallId, output }] = (await stream.steps)[1].toolResults;
  const replayed = await tools.rows.toModelOutput({ toolCallId, input: {}, output });
  expect(replayed.value).not.toContain("secret-1");
});

test("a promise or a list of tools is refused, since its tools would be lost", () => {
  expect(() => wrapTools(Promise.resolve({ rows }))).toThrow("add await");
  expect(() => wrapTools([rows])).toThrow("maps names to tools");
});

test("a tool's own view for the model is what is bounded", async () => {
  const toModelOutput = ({ output }) => ({ type: "json", value: output.map(({ n }) => n) });
  const tools = wrapTools({ rows: { ...rows, toModelOutput } });
  const { results } = await aiSdk.run(tools, [["rows", { jq_filter: ".[-1]" }]]);
  expect(results).toEqual(["4999"]);
});

test("only a strict tool must be given a filter, and other kinds of tool get none", async () => {
  const provided = { type: "provider", id: "test.shell", args: {}, inputSchema };
  const either = jsonSchema({ type: "object", anyOf: [{ required: ["a"] }, { required: ["b"] }] });
  const wrapped = wrapTools({
    rows,
    ask: tool({ inputSchema }),
    either: { ...rows, inputSchema: either },
    provided,
  });
  const { tools } = await aiSdk.run(wrapped, []);
  expect(tools[0].schema.required).toBeUndefined();
  expect(
    tools.filter(({ schema }) => schema?.properties?.jq_filter).map(({ name }) => name),
  ).toEqual(["rows", "read_result"]);
  expect(tools.at(-1)).toMatchObject({ strict: false, schema: { required: ["id"] } });
  expect(wrapped.provided).toBe(provided);
});
