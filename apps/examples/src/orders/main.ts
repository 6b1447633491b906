// Starts the desk and a mock of its API on loopback. PORT chooses the desk's port.
import { serve } from "@hono/node-server";
import type { AuthInfo } from "@modelcontextprotocol/server";
import type { Hono } from "hono";
import { createApp } from "./app.js";
import { mockApi } from "./mock-api.js";

const DEMO_USERS = new Map([
  ["lead-token", { sub: "lead", scopes: ["orders:cancel"] }],
  ["trainee-token", { sub: "trainee", scopes: [] }],
]);

async function verify(token: string): Promise<AuthInfo | undefined> {
  const user = DEMO_USERS.get(token);
  return user && { token, clientId: "desk", scopes: user.scopes, extra: { sub: user.sub } };
}

function listen(app: Hono, port: number): Promise<string> {
  return new Promise((resolve) => {
    serve({ fetch: app.fetch, hostname: "127.0.0.1", port }, (address) =>
      resolve(`http://127.0.0.1:${address.port}`),
    );
  });
}

const apiUrl = await listen(mockApi(), 0);
const url = await listen(createApp(apiUrl, verify), Number(process.env.PORT ?? 3000));
process.stdout.write(`${url}/mcp\n`);
