#!/usr/bin/env node
import { setSluiceCommand } from "@mcp-sluice/internal/project";
import { OWN_PATH } from "./own-path.js";

setSluiceCommand([process.execPath, OWN_PATH]);

const args = process.argv.slice(2);
const [command, agent, ...others] = args;
const isAgent = agent === "claude" || agent === "codex" || agent === "gemini";

// An agent runs its hook twice for every tool call, so that does without the parser of arguments.
if (command === "hook" && isAgent && others.length === 0 && !(await import("node:tty")).isatty(0)) {
  await (await import("./answer-event.js")).answerEvent(agent);
} else {
  await (await import("./program.js")).runProgram(args);
}
