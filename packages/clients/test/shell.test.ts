// The shell's hooks without their clients, which test/clients runs.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { sluice } from "../../../test/cli.js";
import { answerShellEvent } from "../src/shell/answer.js";
import { readUsage } from "../src/usage.js";
import { newMachine } from "./machine.js";

const ERROR = "src/pay.ts(41,7): error TS2322: Type 'string' is not assignable to type 'number'.";
const LOG = Array.from({ length: 2000 }, (_, n) =>
  n === 900 ? `\u001b[31m${ERROR}\u001b[0m` : `[${n}/2000] Compiling src/widget-${n}.ts ... ok`,
).join("\n");

const answer = (client, event) => answerShellEvent(client, event, () => {});
const savedIn = (text) => /It is saved in (.+)\. Search/.exec(text)[1];

test("Claude Code's long success names its own file, offers no read_result, and is counted", async () => {
  const persistedOutputPath = newMachine().write("out.txt", LOG);
  const tool_response = { stdout: "…", stderr: "moved", interrupted: false, persistedOutputPath };
  const printed = await answer("claude-code", { hook_event_name: "PostToolUse", tool_response });
  const { stdout, ...rest } = JSON.parse(printed).hookSpecificOutput.updatedToolOutput;
  expect(rest).toEqual({ stderr: "moved", interrupted: false });
  expect(stdout).toContain(ERROR);
  expect(stdout).not.toMatch(/read_result|sluice-keeps/);
  expect(savedIn(stdout)).toBe(persistedOutputPath);
  expect(await readUsage()).toMatchObject([{ server: "shell", tools: [{ tool: "claude-code" }] }]);
});

test("Gemini CLI's answer keeps the wrapper and the exit code, unless reading may be refused", async () => {
  const { home, root, write } = newMachine();
  const ending = "\nExit Code: 2\nProcess Group PGID: 7\n</untrusted_context>";
  const event = {
    cwd: root,
    transcript_path: join(home, ".gemini/tmp/shop/chats/session.json"),
    tool_response: { llmContent: `<untrusted_context>\nOutput: ${LOG}${ending}` },
  };
  const { args } = JSON.parse(await answer("gemini-cli", event)).hookSpecificOutput
    .tailToolCallRequest;
  const text = readFileSync(args.file_path, "utf8");
  expect(text).toContain(ERROR);
  expect([text.startsWith("<untrusted_context>\n"), text.endsWith(ending)]).toEqual([true, true]);
  expect(readFileSync(savedIn(text), "utf8")).toBe(LOG);

  write("project/.gemini/settings.json", { tools: { exclude: ["read_file"] } });
  expect(await answer("gemini-cli", event)).toBe("");
});

test("opencode's answer keeps its remarks, and is not given from a file that lacks the end", async () => {
  const { write } = newMachine();
  const remarks = "\n\n<shell_metadata>\nUser aborted the command\n</shell_metadata>";
  const event = { outputPath: write("out", LOG), exit: null, output: LOG.slice(-900) + remarks };
  expect((await answer("opencode", event)).endsWith(`by lines.${remarks}`)).toBe(true);
  write("out", LOG.slice(0, -100));
  expect(await answer("opencode", event)).toBe("");
});

test.for([
  ["claude-code", '{"hook_event_name":"PostToolUse","tool_response":{"stdout":"small"}}'],
  [
    "claude-code",
    '{"hook_event_name":"PostToolUse","tool_response":{"persistedOutputPath":"gone"}}',
  ],
  ["gemini-cli", JSON.stringify({ tool_response: { llmContent: LOG } })],
  ["opencode", "not JSON"],
])("small output and faults print nothing, and succeed: %s %#", ([client, input]) => {
  expect(sluice(["hook", "shell", client], { input })).toMatchObject({ status: 0, stdout: "" });
});

describe.skipIf(process.platform !== "linux")("Claude Code's trap", () => {
  function shellWithTrap(before = "") {
    const { home, write, read } = newMachine();
    vi.stubEnv("CLAUDE_ENV_FILE", write("env.sh", before));
    const transcript_path = join(home, "it's here/session.jsonl");
    const input = JSON.stringify({ hook_event_name: "SessionStart", transcript_path });
    expect(sluice(["hook", "shell", "claude-code"], { input }).stdout).toBe("");
    write("build.log", LOG);
    return (command, name = "claude-0/shop/tasks/a1.output") => {
      const script = `exec >>'${write(name, "")}' 2>&1; . ./env.sh; ${command}`;
      return { status: spawnSync("bash", ["-c", script], { cwd: home }).status, text: read(name) };
    };
  }

  test("gives a long failure its answer, and keeps the status and the original", () => {
    const { status, text } = shellWithTrap()("set -eu; cat build.log; (exit 7)");
    expect([status, text.includes(ERROR), text.length < 8000]).toEqual([7, true, true]);
    expect(readFileSync(savedIn(text), "utf8")).toBe(LOG);
  });

  test("leaves alone a small failure, a person's own file and another hook's trap", () => {
    const run = shellWithTrap();
    expect(run("set -x; exit 3")).toEqual({ status: 3, text: "+ exit 3\n" });
    expect(run("cat build.log; exit 1", "mine.log").text).toBe(LOG);
    expect(shellWithTrap("trap 'echo bye' EXIT")("cat build.log; exit 1").text).toBe(`${LOG}bye\n`);
  });
});
