// Claude Code lets a hook replace the output of a command that succeeded, but not of one that
// failed. For those, a trap in the command's own shell rewrites the file that is its stdout.
import { randomUUID } from "node:crypto";
import { appendFileSync, readlinkSync, statSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { writeFileAtomic } from "@mcp-sluice/internal/fs";
import { type Fields, fieldsOf } from "@mcp-sluice/internal/json";
import { shellLine, sluiceCommand } from "@mcp-sluice/internal/project";
import { countShell, firstAnswer, readOutput } from "./first-answer.js";

const SHOWN_OF_SUCCESS = 2000;
const SHOWN_OF_FAILURE = 10_000;
const SHOWN_WHOLE = 30_000;
const TRAP_EVENT = "CommandFailed";

// To Claude Code, status 1 from one of these is no failure, so it shows as much as of a success.
const ANSWERS_WITH_STATUS = /\b(?:diff|grep|rg|find)\b|[;&|]\s*(?:test|\[) /;

// After `exec >build.log`, the shell's stdout is a file of the person's, which must not be touched.
const OWN_OUTPUT_FILE = /\/claude-[^/]+\/.*\/tasks\/[\w-]+\.output$/;

export async function answerClaudeCode(event: Fields): Promise<string | undefined> {
  if (event.hook_event_name === "PostToolUse") return answerSuccess(event);
  if (event.hook_event_name === "SessionStart") setTrap(event);
  if (event.hook_event_name === TRAP_EVENT) await rewriteFailure(event);
  return undefined;
}

async function answerSuccess(event: Fields): Promise<string | undefined> {
  const { persistedOutputPath, stderr, interrupted, isImage } = fieldsOf(event.tool_response);
  if (typeof persistedOutputPath !== "string" || isImage) return undefined;
  const output = await readOutput(persistedOutputPath);
  const answer = await firstAnswer(output, persistedOutputPath);
  countShell("claude-code", { output, answer, clientWouldShow: output.slice(0, SHOWN_OF_SUCCESS) });
  const updatedToolOutput = { stdout: answer, stderr, interrupted, isImage };
  return JSON.stringify({
    hookSpecificOutput: { hookEventName: "PostToolUse", updatedToolOutput },
  });
}

/** Claude Code runs the lines of this file before each command. */
function setTrap({ transcript_path: transcript }: Fields): void {
  const { CLAUDE_ENV_FILE } = process.env;
  if (!CLAUDE_ENV_FILE || typeof transcript !== "string" || process.platform !== "linux") return;
  // The model may read this folder without asking.
  const folder = join(transcript.replace(/\.jsonl$/, ""), "tool-results");
  const event = shellLine([JSON.stringify({ hook_event_name: TRAP_EVENT, folder })]);
  // The braces hide the trap from `set -x`, and `|| :` keeps `set -e` from changing the status.
  const trap = [
    `{ [ $? -ne 0 ] && [ -f /proc/$$/fd/1 ]`,
    `[ "$(stat -L -c %s /proc/$$/fd/1)" -gt ${SHOWN_OF_FAILURE} ]`,
    `printf %s ${event} | NODE_OPTIONS= ${sluiceCommand()} hook shell claude-code || :; } 2>/dev/null`,
  ].join(" && ");
  // A trap that another hook has set stays.
  const line = `case "$(trap)" in *EXIT*) ;; *) trap ${shellLine([trap])} EXIT ;; esac`;
  appendFileSync(CLAUDE_ENV_FILE, `\n${line}\n`);
}

async function rewriteFailure({ folder }: Fields): Promise<void> {
  const path = readlinkSync("/proc/self/fd/1");
  if (typeof folder !== "string" || !OWN_OUTPUT_FILE.test(path)) return;
  const { size } = statSync(path);
  const output = await readOutput(path);
  const script = await readFile(`/proc/${process.ppid}/cmdline`, "utf8");
  // The model's command comes after Claude Code's own preamble, which holds the trap.
  const command = script.slice(script.indexOf(" && eval ") + 1);
  if (output.length <= (ANSWERS_WITH_STATUS.test(command) ? SHOWN_WHOLE : SHOWN_OF_FAILURE)) return;
  const original = join(folder, `sluice-${randomUUID().slice(0, 8)}.txt`);
  const answer = await firstAnswer(output, original);
  await writeFileAtomic(original, await readFile(path), { private: true });
  // A process that the command left running is still writing, and its lines would be lost.
  if (statSync(path).size !== size) return;
  writeFileSync(path, `${answer}\n`);
  countShell("claude-code", { output, answer, clientWouldShow: output.slice(0, SHOWN_OF_FAILURE) });
}
