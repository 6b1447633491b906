// A server with one tool for each way in which a call can end, in both revisions of the protocol.
// Usage: node endings-server.mjs <kit|wrapServer|bare> <stdio|http> <options as JSON>
import { randomUUID } from "node:crypto";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import {
  createMcpHandler,
  inputRequired,
  isLegacyRequest,
  McpServer,
  Server,
  WebStandardStreamableHTTPServerTransport,
} from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { z } from "zod";

const [kind, transport, json = "{}"] = process.argv.slice(2);
const options = JSON.parse(json);
const INFO = { name: "endings", version: "0" };
const QUESTION = { message: "Sure?", requestedSchema: { type: "object", properties: {} } };
const SCHEMAS = {
  strict: { inputSchema: z.object({ id: z.number() }) },
  misfits: { outputSchema: z.object({ total: z.number() }) },
};

const says = (text, more) => ({ content: [{ type: "text", text }], ...more });
const throws = (message, fields) => () => {
  throw Object.assign(new Error(message), fields);
};

/** It reports that it has started, so that a caller can give up in the middle of the call. */
function waits(report) {
  void report();
  return new Promise(() => {});
}

const SHARED = {
  throws: throws("postgres://app:hunter2secret@db.internal/app is down"),
  disconnects: throws("The socket broke.", { code: "ECONNRESET" }),
  conflicts: throws("That email is taken.", { code: "23505" }),
  hangs: () => new Promise(() => {}),
  dies: () => process.kill(process.pid, "SIGKILL"),
};

const HANDLERS = {
  ...SHARED,
  succeeds: () => says("done"),
  strict: () => says("done"),
  refuses: () => says("No such order.", { isError: true }),
  misfits: () => says("{}", { structuredContent: { total: "many" } }),
  babbles: () => ({ content: "not a list" }),
  waits: ({ mcpReq }) =>
    waits(() =>
      mcpReq.notify({
        method: "notifications/progress",
        params: { progressToken: mcpReq._meta.progressToken, progress: 1 },
      }),
    ),
  asks: ({ mcpReq }) =>
    mcpReq.inputResponses
      ? says(mcpReq.inputResponses.sure.action)
      : inputRequired({ inputRequests: { sure: inputRequired.elicit(QUESTION) } }),
};

const MAKERS = {
  async kit() {
    const { createSluice, defineTool, ToolError } = await import("../packages/kit/dist/index.js");
    const runs = {
      ...SHARED,
      succeeds: () => "done",
      strict: () => "done",
      refuses: () => Promise.reject(new ToolError("NOT_FOUND", "No such order.")),
      misfits: () => ({ total: "many" }),
      waits: (_, { progress }) => waits(() => progress(1)),
      asks: async (_, { elicit }) => (await elicit(QUESTION)).action,
    };
    const tools = Object.entries(runs).map(([name, run]) => {
      const { inputSchema: input, outputSchema: output } = SCHEMAS[name] ?? {};
      return defineTool({ name, description: name, effect: "write", input, output, run });
    });
    const sluice = createSluice(options);
    return () => {
      const server = new McpServer(INFO);
      sluice.register(server, tools);
      return server;
    };
  },

  async wrapServer() {
    const { wrapServer } = await import("../packages/proxy/dist/index.js");
    return () => {
      const server = new McpServer(INFO);
      for (const [name, run] of Object.entries(HANDLERS)) {
        server.registerTool(name, SCHEMAS[name] ?? {}, (...args) => run(args.at(-1)));
      }
      return wrapServer(server, options);
    };
  },

  // Only a low-level server lets a proxy see a throw.
  bare: () => () => {
    const server = new Server(INFO, { capabilities: { tools: {} } });
    const tools = Object.keys(HANDLERS).map((name) => ({ name, inputSchema: { type: "object" } }));
    server.setRequestHandler("tools/list", () => ({ tools }));
    server.setRequestHandler("tools/call", ({ params: { name } }, context) => {
      const isRefused = name === "strict" || !(name in HANDLERS);
      return isRefused ? throws("Invalid call.", { code: -32602 })() : HANDLERS[name](context);
    });
    return server;
  },
};

/** Prints its address. The older revision gets sessions, without which it could ask nothing. */
function serveHttp(make) {
  const stateless = createMcpHandler(make);
  const sessions = new Map();
  async function newSession() {
    const session = new WebStandardStreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (id) => void sessions.set(id, session),
    });
    await make().connect(session);
    return session;
  }
  async function answer(request) {
    if (!(await isLegacyRequest(request))) return stateless.fetch(request);
    const session = sessions.get(request.headers.get("mcp-session-id")) ?? (await newSession());
    return session.handleRequest(request);
  }
  async function respond(incoming, outgoing) {
    const { method, headers } = incoming;
    const body = method === "POST" ? await buffer(incoming) : undefined;
    const gone = new AbortController();
    outgoing.on("close", () => outgoing.writableFinished || gone.abort());
    const init = { method, headers, body, signal: gone.signal };
    const response = await answer(new Request("http://127.0.0.1/mcp", init));
    outgoing.writeHead(response.status, Object.fromEntries(response.headers)).flushHeaders();
    await pipeline(response.body ?? [], outgoing).catch(() => {});
  }
  const server = createServer((incoming, outgoing) => void respond(incoming, outgoing));
  server.listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}/mcp`));
}

const make = await MAKERS[kind]();
if (transport === "http") serveHttp(make);
else serveStdio(make);
