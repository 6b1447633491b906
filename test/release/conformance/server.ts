// A server with all the tools, resources and prompts that the conformance suite asks for.
import {
  acceptedContent,
  completable,
  type ContentBlock,
  fromJsonSchema,
  type GetPromptResult,
  inputRequired,
  McpServer,
  ResourceTemplate,
  type ServerNotifier,
} from "@modelcontextprotocol/server";
import { z } from "zod";
import { addTasks, TASKS } from "./tasks.js";
import { ABOUT, embedded, form, IMAGE, INPUTS, STATE, text, TOOLS } from "./tools.js";

const RESOURCES = {
  "test://static-text": { mimeType: "text/plain", text: "A note." },
  "test://static-binary": { mimeType: IMAGE.mimeType, blob: IMAGE.data },
};

export function fixtureServer(notify: ServerNotifier): McpServer {
  const server = new McpServer(
    { name: "fixture", version: "0" },
    {
      capabilities: { logging: {}, resources: { subscribe: true } },
      extensions: [TASKS],
      requestState: { verify: (state, context) => STATE.verify(state, context) },
    },
  );
  for (const [name, run] of Object.entries(TOOLS)) {
    const inputSchema = fromJsonSchema(INPUTS[name] ?? { type: "object" });
    server.registerTool(name, { ...ABOUT, inputSchema }, (_args, context) => run(context, notify));
  }
  addTasks(server);
  addResources(server);
  addPrompts(server);
  return server;
}

function addResources(server: McpServer): void {
  for (const [uri, body] of Object.entries(RESOURCES)) {
    server.registerResource(uri, uri, ABOUT, () => ({ contents: [{ uri, ...body }] }));
  }
  const template = new ResourceTemplate("test://template/{id}/data", { list: undefined });
  server.registerResource("record", template, ABOUT, ({ href }, variables) => ({
    contents: [{ uri: href, mimeType: "application/json", text: JSON.stringify(variables) }],
  }));
  server.server.setRequestHandler("resources/subscribe", () => ({}));
  server.server.setRequestHandler("resources/unsubscribe", () => ({}));
}

function addPrompts(server: McpServer): void {
  const prompt = (...blocks: ContentBlock[]): GetPromptResult => ({
    messages: blocks.map((content) => ({ role: "user", content })),
  });
  server.registerPrompt("test_simple_prompt", ABOUT, () => prompt(text("Begin.")));
  server.registerPrompt("test_prompt_with_image", ABOUT, () => prompt(IMAGE, text("Describe it.")));
  server.registerPrompt(
    "test_prompt_with_arguments",
    {
      ...ABOUT,
      argsSchema: z.object({ arg1: completable(z.string(), (start) => [start]), arg2: z.string() }),
    },
    (args) => prompt(text(JSON.stringify(args))),
  );
  server.registerPrompt(
    "test_prompt_with_embedded_resource",
    { ...ABOUT, argsSchema: z.object({ resourceUri: z.string() }) },
    ({ resourceUri }) => prompt(embedded(resourceUri), text("Sum it up.")),
  );
  server.registerPrompt("test_input_required_result_prompt", ABOUT, ({ mcpReq }) => {
    const given = acceptedContent(mcpReq.inputResponses, "user_context");
    const inputRequests = { user_context: form({ context: { type: "string" } }) };
    return given ? prompt(text(JSON.stringify(given))) : inputRequired({ inputRequests });
  });
}
