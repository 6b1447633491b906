import { existsSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { CLAUDE_CODE, CODEX, GEMINI_CLI, OPENCODE } from "./harness/apps.js";
import { newProject } from "./project.js";
import { typing } from "./typing.js";

const commit = (app) => app.call("sluice", "run_commit_procedure", { message: "Change" });

function projectWithBrokenCheck(app) {
  const settings = { commit: { checks: { tests: ["node", "check.mjs"] } } };
  const files = {
    "sluice.config.json": JSON.stringify(settings),
    "check.mjs": 'process.kill(process.pid, "SIGKILL");',
  };
  const place = newProject(app, { files });
  place.configure();
  place.sluice("hook", "install");
  place.write("change.txt", "new\n");
  place.git("add", "change.txt");
  return {
    ...place,
    has: (name) => existsSync(join(place.project, name)),
    /** Mends the check, and runs the command that the halt printed, in another folder. */
    resolve(told) {
      place.write("check.mjs", "");
      place.git("add", "check.mjs");
      place.run("sh", ["-c", /a person runs: (.*? --root [\w/.-]+)/.exec(told)[1]], {
        cwd: place.home,
      });
    },
  };
}

test.for([CLAUDE_CODE, CODEX, GEMINI_CLI])(
  "a broken check stops $name, a prompt lets it repair, and resolve lets it commit",
  async (app) => {
    const place = projectWithBrokenCheck(app);
    const halted = await place.session(function* () {
      yield commit(app);
      yield app.shell("touch carried-on");
    });
    // Codex's hooks cannot end a turn, so each of its calls is denied instead.
    expect([halted.finished, place.has("carried-on")], halted.output).toEqual([
      app === CODEX,
      false,
    ]);

    const repair = function* () {
      yield app.shell("touch repaired");
      const { text } = yield app.shell("git commit --no-verify -m Forced");
      expect(text).toContain("WORKFLOW_HALTED. It would commit.");
      place.resolve(text);
      expect((yield commit(app)).isError).toBe(false);
    };
    const { finished, output } = await place.session(repair, {
      prompt: "Repair it.",
      continues: true,
    });
    expect([finished, place.has("repaired")], output).toEqual([true, true]);
    expect(place.git("log", "--format=%s")).toBe("Change\nFirst");
  },
);

test("in opencode, which has no hooks, the server and git still refuse", async () => {
  const place = projectWithBrokenCheck(OPENCODE);
  const { finished, output } = await place.session(function* () {
    const { text } = yield commit(OPENCODE);
    expect(text).toContain("TOOL_FAILURE");
    expect((yield commit(OPENCODE)).text).toContain("WORKFLOW_HALTED");
    expect((yield OPENCODE.shell("git commit --no-verify -m Forced")).text).toContain(
      "WORKFLOW_HALTED",
    );
    place.resolve(text);
    expect((yield commit(OPENCODE)).isError).toBe(false);
  });
  expect(finished, output).toBe(true);
});

test("the notice of a background task does not unlock Claude Code", async () => {
  const place = projectWithBrokenCheck(CLAUDE_CODE);
  const waiting = { command: "until [ -e go ]; do sleep 0.2; done", run_in_background: true };
  const script = function* () {
    yield { name: "Bash", input: waiting };
    yield commit(CLAUDE_CODE);
    yield CLAUDE_CODE.shell("touch after-notice");
    yield CLAUDE_CODE.shell("touch after-typing");
  };
  const interactive = typing(["Commit.", () => place.write("go", ""), "Repair it."]);
  const { requests, output } = await place.session(script, { interactive });
  expect(JSON.stringify(requests[2]), output).toContain("<task-notification>");
  expect([place.has("after-notice"), place.has("after-typing")]).toEqual([false, true]);
});

test("in Claude Code, a watched tool halts by failing, and not by refusing an argument", async () => {
  const settings = { failures: { watch: ["mcp__checks__*"], onFailure: "halt" } };
  const files = { "sluice.config.json": JSON.stringify(settings) };
  const place = newProject(CLAUDE_CODE, { files });
  const args = [fileURLToPath(new URL("checks-server.mjs", import.meta.url))];
  const checks = { command: process.execPath, args };
  place.entries.push(JSON.stringify({ mcpServers: { checks } }));
  place.sluice("hook", "install");

  const { finished, output } = await place.session(function* () {
    expect((yield CLAUDE_CODE.call("checks", "strict", { id: "x" })).text).toContain("-32602");
    yield CLAUDE_CODE.call("checks", "broken", {});
  });
  expect(finished, output).toBe(false);
  expect(JSON.parse(place.sluice("failures", "list", "--json")).incidents).toMatchObject([
    { tool: "mcp__checks__broken", status: "halted" },
  ]);
});
