import {
  Agent,
  RunState,
  run,
  ToolGuardrailFunctionOutputFactory as verdicts,
} from "@openai/agents";
import { expect, test, vi } from "vitest";
import { z } from "zod";
import { wrapTools } from "../src/openai-agents.js";
import { scriptedModel } from "./fixtures/openai-agents.mjs";
import { readWith } from "./fixtures/script.mjs";
import { openAiAgents, ROWS } from "./frameworks.js";

const NONE = z.object({});
const rowsWith = (more, parameters = NONE) =>
  openAiAgents.tool("rows", parameters, () => ROWS, more);
const COUNT = readWith({ jq_filter: "length" });

/** Runs until an approval is asked for, saves the run as text, and goes on with it approved. */
async function approved(tools, steps) {
  const { model, requests } = scriptedModel(steps);
  const agent = new Agent({ name: "test", model, tools: wrapTools(tools) });
  const state = await RunState.fromString(agent, (await run(agent, "Go.")).state.toString());
  expect(state.getInterruptions()).toHaveLength(1);
  state.approve(state.getInterruptions()[0]);
  const outcome = await run(agent, state);
  await RunState.fromString(agent, outcome.state.toString());
  return { outcome, results: requests.at(-1).results };
}

test("a call waits for its approval, and keeps its filter", async () => {
  const steps = [["rows", { jq_filter: "length" }]];
  expect((await approved([rowsWith({ needsApproval: true })], steps)).results).toEqual(["5000"]);
});

test("a function that decides on approval gets the arguments that the tool runs with", async () => {
  const needsApproval = async (_, { path }) => path.startsWith("/etc");
  const rows = rowsWith({ needsApproval }, z.object({ path: z.string().trim() }));
  const { results, outcome } = await approved([rows], [["rows", { path: " /etc/x" }], COUNT]);
  expect(results[1]).toBe("5000");
  expect(outcome.newItems.find((item) => item.customData).customData.wholeOutput).toEqual(ROWS);
});

test("an approval inside an agent that is a tool can be saved and given", async () => {
  const { model } = scriptedModel([["remove"]]);
  const remove = openAiAgents.tool("remove", NONE, () => "Removed.", { needsApproval: true });
  const helper = new Agent({ name: "helper", model, tools: [remove] }).asTool({
    toolName: "helper",
  });
  expect((await approved([helper], [["helper", { input: "Go." }]])).results).toEqual(["Removed."]);
});

test("an output guardrail judges the whole value, and what it rejects is not stored", async () => {
  const store = { put: vi.fn(), get: vi.fn() };
  const judge = async ({ output }) =>
    output.at(-1).n === 4999 ? verdicts.rejectContent("Secret.") : verdicts.allow();
  const tools = wrapTools([rowsWith({ outputGuardrails: [{ name: "secrets", run: judge }] })], {
    store,
  });
  expect((await openAiAgents.run(tools, [["rows"]])).results).toEqual(["Secret."]);
  expect(store.put).not.toHaveBeenCalled();
});

test("a tool's own custom data is made from the whole value", async () => {
  const rows = rowsWith({ customDataExtractor: ({ output }) => ({ count: output.length }) });
  const { outcome } = await openAiAgents.run(wrapTools([rows]), [["rows"]]);
  expect(outcome.newItems[1].customData).toEqual({ count: 5000, wholeOutput: ROWS });
});

test.each(["stop_on_first_tool", { stopAtToolNames: ["rows"] }])(
  "a result that ends the run by %j is whole",
  async (toolUseBehavior) => {
    const { outcome } = await openAiAgents.run(wrapTools([rowsWith({})]), [["rows"]], {
      toolUseBehavior,
    });
    expect(JSON.parse(outcome.finalOutput)).toEqual(ROWS);
  },
);

test("a tool with an output schema is bounded, and its value is still checked", async () => {
  const outputSchema = z.object({ rows: z.array(z.object({ n: z.number() })) });
  const giving = (rows) =>
    wrapTools([openAiAgents.tool("rows", NONE, () => ({ rows }), { outputSchema })]);
  const steps = [["rows"], readWith({ jq_filter: ".rows | length" })];
  expect((await openAiAgents.run(giving(ROWS), steps)).results[1]).toBe("5000");
  await expect(openAiAgents.run(giving("none"), steps)).rejects.toThrow("Invalid output");
});

test("rows whose type is file are data", async () => {
  const files = openAiAgents.tool("rows", NONE, () =>
    ROWS.map((row) => ({ ...row, type: "file" })),
  );
  expect((await openAiAgents.run(wrapTools([files]), [["rows"], COUNT])).results[1]).toBe("5000");
});
