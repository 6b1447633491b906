// test/release/agents.test.ts runs the examples of the frameworks.
import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { expect, onTestFinished, test } from "vitest";
import { callsIn, texts } from "../../../test/helpers.js";
import { connect } from "../src/agent-client.js";

test("the client example reads a cut result back", async () => {
  const server = new McpServer({ name: "numbers", version: "0" });
  const text = JSON.stringify(Array.from({ length: 50_000 }, (_, n) => n));
  server.registerTool("list", {}, () => ({ content: [{ type: "text", text }] }));
  const [clientSide, serverSide] = InMemoryTransport.createLinkedPair();
  await server.connect(serverSide);
  const client = await connect(clientSide);
  onTestFinished(() => client.close());
  const { id } = callsIn(await client.callTool({ name: "list" })).at(-1);
  const read = await client.callTool({ name: "read_result", arguments: { id, jq_filter: "max" } });
  expect(texts(read)).toEqual(["49999"]);
});
