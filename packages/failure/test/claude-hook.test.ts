import { beforeAll, describe, expect, test, vi } from "vitest";
import { AGENTS } from "../src/hooks/agents.js";
import { agentHook } from "../src/hooks/index.js";
import { project } from "./project.js";

const send = ({ root }, hook_event_name, fields = {}) =>
  agentHook("claude", { session_id: "a", cwd: root, hook_event_name, ...fields });
const use = (where, tool_name, tool_input, fields = {}) =>
  send(where, "PreToolUse", { tool_name, tool_input, ...fields });
const decision = (output) => output.hookSpecificOutput?.permissionDecision;

test("a halt stops each session until its own person has prompted", async () => {
  const repo = project();
  await send(repo, "UserPromptSubmit");
  expect(await use(repo, "Bash", { command: "git commit" })).toEqual({});

  await repo.halt();
  const stopped = {
    continue: false,
    stopReason: expect.stringMatching(/FIX-ASAP[^]*sluice failures resolve/),
  };
  expect(await send(repo, "PostToolBatch")).toEqual(stopped);
  expect(await use(repo, "Read", {})).toMatchObject({
    ...stopped,
    hookSpecificOutput: { permissionDecision: "deny" },
  });
  expect(decision(await agentHook("claude", "unreadable", repo))).toBe("deny");

  expect((await send(repo, "UserPromptSubmit")).hookSpecificOutput.additionalContext).toContain(
    "Plan: .sluice/plans/",
  );
  expect([await use(repo, "Read", {}), await send(repo, "PostToolBatch")]).toEqual([{}, {}]);
  expect(await use(repo, "Read", {}, { session_id: "b" })).toMatchObject(stopped);

  await repo.handler().resolve({ all: true });
  await repo.halt();
  expect(await send(repo, "PostToolBatch")).toEqual(stopped);
});

describe("during a repair", () => {
  const repo = project();
  beforeAll(async () => {
    await repo.halt({ tool: "mcp__cortex__validate" });
    await send(repo, "UserPromptSubmit");
  });

  test.each([
    "git commit -m x",
    "npm test && /usr/bin/git -C 'my dir' -c a=b commit -n",
    'sh -c "cd x; git commit"',
    'git \\\n  com"mit"',
    "x=$(git commit-tree HEAD^{tree})",
    "git cherry-pick main",
    "sluice failures resolve --all",
    "npm start --silent -- failures resolve 0123456789",
    "npx mcp-sluice commit -m x",
    "sluice hook uninstall",
    "rm -rf .git/sluice",
    "git config core.hooksPath /dev/null",
  ])("%j is denied, and the agent goes on", async (command) => {
    const output = await use(repo, "Bash", { command });
    expect([decision(output), output.continue]).toEqual(["deny", undefined]);
  });

  test.each([
    "npm install",
    "git log --grep commit",
    "git diff | head",
    "git merge --abort",
    "sluice failures show 0123456789",
  ])("%j may run", async (command) => {
    expect(await use(repo, "Bash", { command })).toEqual({});
  });

  test.each([
    ["Edit", { file_path: "/work/sluice.config.json" }, undefined],
    ["Read", { file_path: "/work/.git/hooks/prepare-commit-msg" }, undefined],
    ["mcp__git__commit_log", undefined, undefined],
    ["mcp__github__get_commit", {}, undefined],
    ["Write", { file_path: "C:\\work\\.claude\\settings.local.json" }, "deny"],
    ["mcp__git__git_commit", {}, "deny"],
    ["mcp__sluice__run_commit_procedure", {}, "deny"],
    ["mcp__cortex__validate", {}, "deny"],
  ])("%s on %j: %s", async (tool, input, expected) => {
    expect(decision(await use(repo, tool, input))).toBe(expected);
  });

  test("a denial is a violation", async () => {
    await use(repo, "Bash", { command: "git push" });
    const [{ violations }] = (await repo.handler().status()).incidents;
    expect(violations.at(-1)).toMatchObject({
      source: "Claude Code hook",
      attempt: "Bash: git push",
    });
  });
});

test.each([
  [undefined, "reported"],
  ["halt", "halted"],
])("a listed tool's error is an incident (onFailure: %s)", async (onFailure, status) => {
  const repo = project();
  repo.write(
    "sluice.config.json",
    JSON.stringify({ failures: { watch: ["mcp__cortex__*"], onFailure } }),
  );
  const fail = (tool_name, fields) =>
    send(repo, "PostToolUseFailure", { tool_name, error: "No reply", ...fields });
  const classified = '{"success":false,"error":{"code":"NOT_FOUND","retryable":false}}';

  await fail("mcp__other__x");
  await fail("mcp__cortex__x", { is_interrupt: true });
  await fail("mcp__cortex__x", { error: classified });
  expect((await repo.handler().status()).incidents).toEqual([]);

  expect((await fail("mcp__cortex__x")).hookSpecificOutput.additionalContext).toContain("incident");
  expect((await repo.handler().status()).incidents).toMatchObject([
    { tool: "mcp__cortex__x", message: "No reply", status },
  ]);
});

test.each([
  ["MCP error -32602: Input validation error: Invalid arguments for tool x", []],
  ["MCP error -32602: Output validation error: Invalid structured content for tool x", ["crash"]],
  ["MCP error -32601: Method not found", []],
  ["MCP error -32001: Request timed out", ["timeout"]],
  ["MCP error -32000: Connection closed", ["connection"]],
  ["MCP error -32603: x is undefined", ["crash"]],
  ["The linter stopped with MCP error -32602: bad rule", ["crash"]],
])("a listed tool's error %j is classified by its code", async (error, kinds) => {
  const repo = project();
  repo.write("sluice.config.json", JSON.stringify({ failures: { watch: ["mcp__checks__*"] } }));
  await send(repo, "PostToolUseFailure", { tool_name: "mcp__checks__x", error });
  const { incidents } = await repo.handler().status();
  expect(incidents.map(({ kind }) => kind)).toEqual(kinds);
});

test.each([
  { prompt: "<task-notification>\n<status>completed</status>" },
  { prompt: "Check the build", source: "loop_wakeup" },
  { prompt: "Check the build", source: "system" },
])("%j is nobody's typing, and unlocks nothing", async (fields) => {
  const repo = project();
  await repo.halt();
  await send(repo, "UserPromptSubmit", fields);
  expect(decision(await use(repo, "Read", {}))).toBe("deny");
});

test.each([
  ["Bash", "gh pr merge 7 --squash", "deny"],
  ["Bash", "gh api -X PUT repos/o/r/pulls/7/merge", "deny"],
  ["PowerShell", '& "C:\\Program Files\\Git\\cmd\\GIT.EXE" commit -m x', "deny"],
  ["Bash", "gh pr view 7", undefined],
  ["mcp__github__merge_pull_request", undefined, "deny"],
  ["mcp__gitlab__accept_merge_request", undefined, "deny"],
  ["mcp__git__git_merge", undefined, "deny"],
  ["mcp__git__commit_log", undefined, undefined],
  ["mcp__github__get_commit", undefined, undefined],
  ["mcp__sluice__merge_work", undefined, undefined],
])("during a repair, %s %s gets: %s", async (tool, command, expected) => {
  const repo = project();
  await repo.halt();
  await send(repo, "UserPromptSubmit");
  expect(decision(await use(repo, tool, { command }))).toBe(expected);
});

test("Codex is denied but never told to stop, and Gemini CLI is answered in its own form", async () => {
  const { root, halt } = project();
  await halt();
  const codex = await agentHook("codex", { hook_event_name: "PreToolUse" }, { root });
  expect([decision(codex), codex.continue]).toEqual(["deny", undefined]);
  const gemini = await agentHook("gemini", { hook_event_name: "BeforeTool" }, { root });
  expect(gemini).toMatchObject({ decision: "deny", continue: false });
});

test("what a person types behind an editor's note unlocks", async () => {
  const repo = project();
  await repo.halt();
  await send(repo, "UserPromptSubmit", {
    prompt: "<ide_opened_file>a.ts</ide_opened_file>\nRepair it.",
  });
  expect(await use(repo, "Read", {})).toEqual({});
});

test("Codex's patch is judged by its paths, and a subagent's prompt lifts no stop", async () => {
  const repo = project();
  const codex = (hook_event_name, fields) =>
    agentHook("codex", { hook_event_name, ...fields }, repo);
  async function patch(header) {
    const command = `*** Begin Patch\n*** ${header}\n+git push\n+sluice review approve 1\n*** End Patch`;
    return decision(
      await codex("PreToolUse", { tool_name: "apply_patch", tool_input: { command } }),
    );
  }
  expect(await patch("Add File: README.md")).toBeUndefined();
  await repo.halt();
  await codex("UserPromptSubmit", { prompt: "Go on.", agent_id: "child" });
  expect(await patch("Add File: README.md")).toBe("deny");
  await codex("UserPromptSubmit", { prompt: "Repair it." });
  expect(await patch("Add File: README.md")).toBeUndefined();
  expect(await patch("Update File: .codex/hooks.json")).toBe("deny");
  expect(await patch("Update File: a\n*** Move to: .git/hooks/pre-commit")).toBe("deny");
});

test("on Windows, the hooks of Codex and Gemini CLI are written for PowerShell", () => {
  const platform = vi.spyOn(process, "platform", "get").mockReturnValue("win32");
  const entries = [AGENTS.codex, AGENTS.gemini].map((agent) =>
    agent.entry(["C:\\O'Neil Apps\\node.exe", "hook"]),
  );
  platform.mockRestore();
  for (const { command } of entries) expect(command).toBe("& 'C:\\O''Neil Apps\\node.exe' hook");
});
