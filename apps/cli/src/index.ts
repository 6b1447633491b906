#!/usr/bin/env node
// An agent runs its hook twice for every tool call. So this file is built alone, as CommonJS, and
// ends the usual event before Node has started its loader of ES modules.
import { fstatSync, readSync } from "node:fs";
import { AGENT_NAMES, eventToAnswer } from "@mcp-sluice/failure/private-hooks";
import { tryParse } from "@mcp-sluice/internal/json";

async function start(args: string[]): Promise<void> {
  const [command, name, ...others] = args;
  const agent = AGENT_NAMES.find((each) => each === name);
  if (command !== "hook" || !agent || others.length > 0 || fstatSync(0).isCharacterDevice()) {
    return (await import("./main.js")).runProgram(args);
  }
  const event = tryParse(
    Buffer.concat(await readStdin())
      .toString()
      .trim(),
  );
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
