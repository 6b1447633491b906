// The published memory server connects itself on import, so the class that it uses is wrapped first.
import { wrapServer } from "@mcp-sluice/proxy";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";

wrapServer(Server);
await import("@modelcontextprotocol/server-memory/dist/index.js");
