import { wrapClient } from "@mcp-sluice/proxy";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";

export async function connect(transport: Transport): Promise<Client> {
  const client = wrapClient(new Client({ name: "my-agent", version: "1.0.0" }));
  await client.connect(transport);
  return client;
}
