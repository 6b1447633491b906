#!/usr/bin/env node
// An agent runs a hook for every tool call. So this file is built alone, as CommonJS, and ends the
// usual event before Node has started its loader of ES modules.
import { fstatSync, readSync } from "node:fs";
import { needsAnswer } from "@mcp-sluice/clients/shell-event";
import type { AgentName } from "@mcp-sluice/failure/hooks";
import { AGENT_NAMES, eventToAnswer } from "@mcp-sluice/failure/private-hooks";
import { fieldsOf, tryParse } from "@mcp-sluice/internal/json";

async function start(args: string[]): Promise<void> {
  const [command, name, ...others] = args;
  const agent = AGENT_NAMES.find((each) => each === name);
  const client = name === "shell" ? others.shift() : undefined;
  const isHook = command === "hook" && others.length === 0 && !client?.startsWith("-");
  if (!isHook || !(agent ?? client) || fstatSync(0).isCharacterDevice()) {
    return (await import("./main.js")).runProgram(args);
  }
  const event = tryParse(
    Buffer.concat(await readStdin())
      .toString()
      .trim(),
  );
  if (agent) return answerAgent(agent, event);
  if (client && needsAnswer(client, fieldsOf(event))) {
    await (await import("./main.js")).answerShell(client, event);
  }
}

async function answerAgent(agent: AgentName, event: unknown): Promise<void> {
  try {
    if (!eventToAnswer(agent, event)) return;
  } catch {
    // The full answer meets the same fault, and reports it as every command does.
  }
  await (await import("./main.js")).answerEvent(agent, event);
}

/** Setting up `process.stdin` would take longer than all the rest. */
async function readStdin(): Promise<Buffer[]> {
  const chunks: Buffer[] = [];
  try {
    for (;;) {
      const chunk = Buffer.allocUnsafe(65_536);
      const length = readSync(0, chunk);
      if (length === 0) return chunks;
      chunks.push(chunk.subarray(0, length));
    }
  } catch {
    // A pipe that does not block refuses a read while it is empty, and only the stream can wait.
    return [...chunks, ...(await process.stdin.toArray())];
  }
}

void start(process.argv.slice(2));
