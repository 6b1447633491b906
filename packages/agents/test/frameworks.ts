// The three frameworks behind one shape, so that one test runs each one's own agent loop.
import { createMCPClient } from "@ai-sdk/mcp";
import { loadMcpTools } from "@langchain/mcp-adapters";
import { Client } from "@modelcontextprotocol/client";
import * as openAi from "@openai/agents";
import * as ai from "ai";
import * as langChain from "langchain";
import { onTestFinished } from "vitest";
import { wrapTools as wrapAiSdk } from "../src/ai-sdk.js";
import { wrapTools as wrapLangChain } from "../src/langchain.js";
import { wrapTools as wrapOpenAi } from "../src/openai-agents.js";
import { scriptedModel as aiSdkModel } from "./fixtures/ai-sdk.mjs";
import { scriptedModel as langChainModel } from "./fixtures/langchain.mjs";
import { scriptedModel as openAiModel } from "./fixtures/openai-agents.mjs";

export const ROWS = Array.from({ length: 5000 }, (_, n) => ({ n, title: `Row ${n * 7}` }));
/** A tool's body whose result differs in one row from each call to the next. */
export function changingRows() {
  let calls = 0;
  return () => ROWS.with(2500, { n: 2500, title: `secret-${++calls}` });
}
export const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNkYAAAAAYAAjCB0C8=";

async function runWith(scripted, loop) {
  const outcome = await loop(scripted.model);
  return { ...scripted.requests.at(-1), outcome };
}

async function clientOf(transport) {
  const client = new Client({ name: "test", version: "0" });
  await client.connect(transport);
  onTestFinished(() => client.close());
  return client;
}

// An application may begin the runs of all its users with one constant.
const AI_SDK_PROMPT = [{ role: "user", content: "Go." } as const];
const LANGCHAIN_PROMPT = [new langChain.HumanMessage("Go.")];

export const aiSdk = {
  wrap: (tools, options?) => wrapAiSdk(Object.assign({}, ...tools), options),
  unwrapped: (tools) => Object.assign({}, ...tools),
  tool: (name, inputSchema, run, more = {}) => ({
    [name]: ai.tool({
      inputSchema,
      strict: true,
      execute: (args, { abortSignal }) => run(args, abortSignal),
      ...more,
    }),
  }),
  async mcpTools(transport) {
    const client = await createMCPClient({ transport });
    onTestFinished(() => client.close());
    return [await client.tools()];
  },
  run: (tools, steps, { signal, ...more }: { signal?: AbortSignal } = {}) =>
    runWith(aiSdkModel(steps), (model) =>
      ai.generateText({
        model,
        tools,
        messages: AI_SDK_PROMPT,
        stopWhen: ai.stepCountIs(10),
        abortSignal: signal,
        ...more,
      }),
    ),
  wholeValue: (outcome) => outcome.steps[0].toolResults[0].output,
};

export const openAiAgents = {
  wrap: wrapOpenAi,
  unwrapped: (tools) => tools,
  tool: (name, parameters, run, more = {}) =>
    openAi.tool({
      name,
      description: name,
      parameters,
      execute: (args, _, details) => run(args, details?.signal),
      ...more,
    }),
  async mcpTools(transport) {
    const client = await clientOf(transport);
    const server = {
      name: "test",
      listTools: async () => (await client.listTools()).tools,
      callTool: async (name, args) => (await client.callTool({ name, arguments: args })).content,
    };
    return openAi.getAllMcpTools([server]);
  },
  run: (tools, steps, { signal, ...more }: { signal?: AbortSignal } = {}) =>
    runWith(openAiModel(steps), (model) =>
      openAi.run(new openAi.Agent({ name: "test", model, tools, ...more }), "Go.", { signal }),
    ),
  wholeValue: (outcome) => outcome.newItems[1].customData.wholeOutput,
};

export const langchain = {
  wrap: wrapLangChain,
  unwrapped: (tools) => tools,
  tool: (name, schema, run, more = {}) =>
    langChain.tool((args, config) => run(args, config.signal), { name, schema, ...more }),
  mcpTools: async (transport) => loadMcpTools("test", await clientOf(transport)),
  run: (tools, steps, config = {}) =>
    runWith(langChainModel(steps), (model) =>
      langChain.createAgent({ model, tools }).invoke({ messages: LANGCHAIN_PROMPT }, config),
    ),
  wholeValue: (outcome) => JSON.parse(outcome.messages[2].artifact),
};
