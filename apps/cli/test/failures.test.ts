import { spawn, spawnSync } from "node:child_process";
import { realpathSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import { expect, test } from "vitest";
import { project } from "../../../packages/failure/test/project.js";
import { CLI, sluice } from "../../../test/cli.js";
import { scratchFolder } from "../../../test/helpers.js";

test("a halt is listed, enforced by both installed hooks, shown and resolved", async () => {
  const repo = project();
  const run = (...args) => sluice(args, { cwd: repo.root });
  expect(run("hook", "install").stdout).toMatch(
    /^(git hook installed: .*\n){2}Claude Code hooks installed: .*\nCodex .*\nGemini CLI /,
  );
  const [{ command, args: words }] = JSON.parse(repo.read(".claude/settings.local.json")).hooks
    .PreToolUse[0].hooks;
  const event = {
    hook_event_name: "PreToolUse",
    cwd: repo.root,
    tool_name: "Bash",
    tool_input: { command: "ls" },
  };
  const runHook = () =>
    spawnSync(command, words, { input: JSON.stringify(event), encoding: "utf8" });
  expect(runHook()).toMatchObject({ status: 0, stdout: "" });

  await repo.halt({ tool: "query_tools", step: "2 types" });
  expect(JSON.parse(runHook().stdout)).toMatchObject({ continue: false });
  expect(repo.commit("--no-verify").status).toBe(1);
  expect(run("call", "query_tools")).toMatchObject({
    status: 3,
    stderr: expect.stringContaining("WORKFLOW_HALTED"),
  });

  const { halted, incidents } = JSON.parse(run("failures", "list", "--json").stdout);
  const [{ id }] = incidents;
  expect(halted).toBe(true);
  expect(run("failures", "list").stdout).toBe(
    `${id}  halted    crash in query_tools at step 2 types, count: 1, violations: 3\n`,
  );
  expect(run("failures", "show", id).stdout).toMatch(
    /Claude Code hook: Bash: ls\n.*git hook: git commit\n.*tool call: query_tools/,
  );

  expect([run("failures", "resolve").status, run("failures", "resolve", "nope").status]).toEqual([
    2, 1,
  ]);
  expect(run("failures", "resolve", id)).toMatchObject({
    status: 0,
    stderr: "The project is not halted.\n",
  });
  expect([repo.commit().status, run("call", "query_tools").status, runHook().stdout]).toEqual([
    0,
    0,
    "",
  ]);
  expect(run("failures", "list", "--all").stdout).toContain("resolved");
  expect(run("hook", "uninstall").stdout).toMatch(
    /^(git hook removed: .*\n){2}Claude Code hooks removed: /,
  );
});

test("the agent hook waits for a long event that comes in parts, on a pipe that does not block", async () => {
  const command = `${"true; ".repeat(20_000)}sluice review approve 1`;
  const event = JSON.stringify({ hook_event_name: "PreToolUse", tool_input: { command } });
  // Opening the stream is what makes the pipe stop blocking.
  const opensStdin = "data:text/javascript,process.stdin;console.error()";
  const hook = spawn(process.execPath, ["--import", opensStdin, CLI, "hook", "claude"], {
    cwd: project().root,
  });
  hook.stdin.write(event.slice(0, 70_000));
  hook.stderr.once(
    "data",
    () => void setTimeout(300).then(() => hook.stdin.end(event.slice(70_000))),
  );
  expect(await text(hook.stdout)).toContain("Only a person may run this command.");
});

test("hook install takes the agents by the names that sluice config has for them", () => {
  const { stdout } = sluice(["hook", "install", "--agent", "gemini-cli"], { cwd: project().root });
  expect(stdout.match(/^.* hooks installed/gm)).toEqual(["Gemini CLI hooks installed"]);
});

test("an incident is found from the server's own folder, wherever a client started it", () => {
  const [home, started, other] = [scratchFolder(), scratchFolder(), scratchFolder()];
  const failure = new URL("../../../packages/failure/dist/index.js", import.meta.url);
  writeFileSync(
    join(home, "server.mjs"),
    `import { createFailureHandler } from "${failure.href}";
    await createFailureHandler().handle(new Error("It broke."), { tool: "notes" });`,
  );
  spawnSync(process.execPath, [join(home, "server.mjs")], { cwd: started });
  const run = (...args) => sluice(["failures", ...args], { cwd: home }).stdout;

  const [id] = run("list").split(" ");
  expect(run("list")).toContain(`crash in notes, count: 1, project: ${realpathSync(started)}`);
  expect(sluice(["failures", "list"], { cwd: other }).stdout).not.toContain(id);
  expect(run("show", id)).toContain("It broke.");
  expect(run("resolve", id)).toContain("resolved");
  expect(run("list")).not.toContain(id);
  expect(sluice(["failures", "list"], { cwd: started }).stdout).not.toContain(id);
});
