// The two ways in which the model of a trial gets at a large result.
import { spawnSync } from "node:child_process";
import { copyFileSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { proxyBeforeReplay, SLUICE } from "../servers.js";

// These are the limits of Claude Code, on the preview of a saved result and on a command's output.
const PREVIEW_LENGTH = 2000;
const MAX_COMMAND_OUTPUT = 30_000;
const COMMAND_TIMEOUT_MS = 60_000;

export type Args = Record<string, string>;

export interface Arm {
  /** What `tools/list` would give the model. */
  tools: unknown[];
  call(tool: string, args: Args): Promise<string>;
  close(): Promise<void>;
}

/** Each takes the folder that `writeResults` has filled. */
export const ARMS: Record<string, (folder: string) => Promise<Arm>> = { sluice, shell };

async function sluice(folder: string): Promise<Arm> {
  const { client } = await proxyBeforeReplay(SLUICE, join(folder, "sent"), folder);
  return {
    tools: (await client.listTools()).tools.map(({ name, description, inputSchema }) => ({
      name,
      description,
      parameters: inputSchema.properties,
    })),
    async call(name, args) {
      const { content } = await client.callTool({ name, arguments: args });
      const blocks: { text?: string }[] = Array.isArray(content) ? content : [];
      return blocks.flatMap(({ text }) => text ?? []).join("\n");
    },
    close: () => client.close(),
  };
}

async function shell(folder: string): Promise<Arm> {
  const work = join(folder, "work");
  mkdirSync(work);
  const get = (file: string): string => {
    copyFileSync(join(folder, "saved", file), join(work, file));
    const text = readFileSync(join(work, file), "utf8");
    const size = `${Math.round(Buffer.byteLength(text) / 1024)}KB`;
    return `Output too large (${size}). Saved to ./${file}\nPreview (first 2KB):\n${text.slice(0, PREVIEW_LENGTH)}`;
  };
  const bash = (command: string): string => {
    const { stdout, stderr } = spawnSync("bash", ["-c", command], {
      cwd: work,
      encoding: "utf8",
      timeout: COMMAND_TIMEOUT_MS,
    });
    return (stdout + stderr).slice(0, MAX_COMMAND_OUTPUT);
  };
  const text = { type: "string" };
  return {
    tools: [
      { name: "get", parameters: { file: text } },
      {
        name: "bash",
        description:
          "Runs a command beside the saved files. It has jq, grep, sed, awk and python3.",
        parameters: { command: text },
      },
    ],
    async call(tool, { file, command }) {
      if (tool === "get" && file) return get(file);
      if (tool === "bash" && command) return bash(command);
      throw new Error("The tools are get, with file, and bash, with command.");
    },
    close: async () => undefined,
  };
}
