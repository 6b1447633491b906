import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const CALL_TIMEOUT_MS = 600_000;

export const { resolve: resolveModule } = createRequire(import.meta.url);
export const SLUICE = resolveModule("mcp-sluice/dist/index.js");

/** The built file of one of the programs in `peers/`. */
export function peerScript(name: string): string {
  return fileURLToPath(new URL(`../dist/${name}.js`, import.meta.url));
}

export interface Running {
  client: Client;
  pid: number;
  /** The text blocks of a call's result. An error result throws. */
  call: (name: string, args?: Record<string, unknown>) => Promise<string[]>;
}

/** The SDK's client on a process, by default Node, over stdio, with `home` for every folder that it may use. */
export async function startServer(
  args: string[],
  home: string,
  env = {},
  command = process.execPath,
): Promise<Running> {
  const client = new Client({ name: "bench", version: "0" });
  const transport = new StdioClientTransport({
    command,
    args,
    env: { HOME: home, SLUICE_HOME: home, CLAUDE_CONFIG_DIR: home, ...env },
    cwd: home,
    stderr: "ignore",
  });
  await client.connect(transport);
  await client.listTools();

  return {
    client,
    pid: transport.pid ?? Number.NaN,
    async call(name, toolArgs = {}) {
      const result = await client.callTool({ name, arguments: toolArgs }, undefined, {
        timeout: CALL_TIMEOUT_MS,
      });
      const blocks: { text?: string }[] = Array.isArray(result.content) ? result.content : [];
      const texts = blocks.flatMap((block) => block.text ?? []);
      if (result.isError) throw new Error(`${name} failed: ${texts.join("\n")}`);
      return texts;
    },
  };
}

/** A CLI's proxy before a server whose tool `get` answers with the recorded results in `folder`. */
export function proxyBeforeReplay(
  cli: string,
  folder: string,
  home: string,
  env = {},
  ...flags: string[]
): Promise<Running> {
  return startServer(
    [cli, "proxy", "--", process.execPath, peerScript("replay-server"), folder, ...flags],
    home,
    env,
  );
}
