import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type Running, startServer } from "../servers.js";

/** The rival before a server that it knows as `up`, once it lists a tool with `toolName` in its name. */
export async function startMyCoolProxy(
  program: string,
  args: string[],
  scratch: string,
  env: Record<string, string>,
  toolName: string,
): Promise<Running> {
  const path = join(scratch, "my-cool-proxy.json");
  const up = { type: "stdio", command: process.execPath, args, env };
  writeFileSync(path, JSON.stringify({ transport: "stdio", mcpClients: { up } }));
  const server = await startServer([program], scratch, { CONFIG_PATH: path, QUIET_LOGS: "1" });
  // It answers before its upstream is connected.
  for (let tries = 0; tries < 100; tries++) {
    const [listing] = await server
      .call("list-server-tools", { luaServerName: "up" })
      .catch(() => []);
    if (listing?.includes(toolName)) break;
    await sleep(200);
  }
  return server;
}
