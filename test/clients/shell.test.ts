// `sluice wrap --shell` on each app's own shell tool.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { CLAUDE_CODE, GEMINI_CLI, OPENCODE } from "./harness/apps.js";
import { newProject, numbered } from "./project.js";

const ERROR = "src/pay.ts(41,7): error TS2322: Type 'string' is not assignable to type 'number'.";
const LOG = numbered(5000, (n) =>
  n === 2500 ? ERROR : `[${n}/5000] Compiling module src/components/widget-${n}.ts ... ok`,
);
// opencode itself may miss what a command prints in its first or its last moment.
const build = (status) => `sleep 0.3; cat build.log; sleep 0.3; exit ${status}`;
const savedIn = (text) => /The output is saved in (.+)\. Search/.exec(text)[1];

function writeIn(folder, name, text) {
  mkdirSync(dirname(join(folder, name)), { recursive: true });
  writeFileSync(join(folder, name), text);
}

const geminiRule = (home, rule) =>
  writeIn(
    home,
    ".gemini/policies/own.toml",
    `[[rule]]\n${rule}\ndecision = "deny"\npriority = 900`,
  );

const SHELLS = [
  {
    ...CLAUDE_CODE,
    denyRemoval: ({ home }) =>
      writeIn(home, ".claude/settings.json", '{ "permissions": { "deny": ["Bash(rm:*)"] } }'),
    read: (file_path) => ({ name: "Read", input: { file_path, offset: 1234, limit: 3 } }),
  },
  {
    ...GEMINI_CLI,
    denyRemoval: ({ home }) =>
      geminiRule(home, 'toolName = "run_shell_command"\ncommandPrefix = "rm"'),
    read: (file_path) => ({
      name: "read_file",
      input: { file_path, start_line: 1234, end_line: 1236 },
    }),
  },
  {
    ...OPENCODE,
    denyRemoval: ({ project }) =>
      writeIn(project, "opencode.json", '{ "permission": { "bash": { "rm *": "deny" } } }'),
    read: (filePath) => ({ name: "read", input: { filePath, offset: 1234, limit: 3 } }),
  },
];

test.for(SHELLS)("in $name, the one error in 300 KB reaches the model", async (app) => {
  const place = newProject(app, { files: { "build.log": LOG } });
  app.denyRemoval(place);
  place.sluice("wrap", app.name, "--shell", "--yes");

  const { finished, output } = await place.session(function* () {
    const failed = yield app.shell(build(3));
    expect(failed.text).toContain(ERROR);
    expect(failed.text).toMatch(/^Exit code:? 3$/im);
    expect(failed.text.length).toBeLessThan(8000);
    expect(readFileSync(savedIn(failed.text), "utf8").trimEnd()).toBe(LOG);
    expect((yield app.read(savedIn(failed.text))).text).toContain("widget-1234.ts");

    // Claude Code would cut the middle out of a failure of this size.
    const shorter = yield app.shell("sleep 0.3; sed -n 2350,2650p build.log; sleep 0.3; exit 2");
    expect(shorter.text).toContain(ERROR);

    const passed = yield app.shell(build(0));
    expect(passed).toEqual({ isError: false, text: expect.stringContaining(ERROR) });

    expect((yield app.shell("rm rows.ts")).isError).toBe(true);
  });
  expect(finished, output).toBe(true);
  expect(existsSync(join(place.project, "rows.ts"))).toBe(true);
});

test.for(SHELLS)("in $name, all else is as it is without Sluice", async (app) => {
  const place = newProject(app, { files: { "build.log": LOG } });
  app.denyRemoval(place);
  const commands = [
    "sleep 0.3; echo small; sleep 0.3",
    "sleep 0.3; set -eux; head -n 50 build.log >/dev/null; sleep 0.3; (exit 7)",
    "sleep 0.3; head -n 300 build.log | diff - <(sleep 0.3)",
    "rm rows.ts",
    "exec >mine.log; cat build.log; exit 1",
  ];
  async function results() {
    const told = [];
    await place.session(function* () {
      for (const command of commands) told.push(yield app.shell(command));
    });
    // Gemini CLI names the process, and traces a file of its own under `set -x`.
    return JSON.stringify(told).replace(/PGID: \d+|gemini-shell-\w+/g, "");
  }
  const before = await results();
  place.sluice("wrap", app.name, "--shell", "--yes");
  expect(before).toContain("small");
  expect(await results()).toBe(before);
  expect(readFileSync(join(place.project, "mine.log"), "utf8")).toBe(LOG);
});

test("where Gemini CLI may not read files, the output stays as it is", async () => {
  const place = newProject(GEMINI_CLI, { files: { "build.log": LOG } });
  geminiRule(place.home, 'toolName = "read_file"');
  place.sluice("wrap", "gemini-cli", "--shell", "--yes");
  const { finished, output } = await place.session(function* () {
    expect((yield GEMINI_CLI.shell(build(3))).text).toMatch(/widget-4999[^]*Exit Code: 3/);
  });
  expect(finished, output).toBe(true);
});
