// sluice init, sluice check, the checks hook, and the flags of sluice commit.
import { spawnSync } from "node:child_process";
import { chmodSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Ajv } from "ajv";
import { expect, onTestFinished, test, vi } from "vitest";
import { FIX } from "../../../packages/tools-commit/test/generated.js";
import {
  config,
  folder,
  refusesBad,
  repository,
} from "../../../packages/tools-commit/test/repository.js";
import { CLI, launch, sluice } from "../../../test/cli.js";
import { errorOf, scratchFolder, texts } from "../../../test/helpers.js";

const SCHEMA = JSON.parse(readFileSync(new URL("../sluice.config.schema.json", import.meta.url)));
const SCRIPTS = { format: "prettier --write .", lint: "eslint .", test: "vitest run" };

const run = ({ root }, ...args) => sluice(args, { cwd: root });
const settingsOf = (project) => JSON.parse(project.read("sluice.config.json")).commit;

function install(project, programs) {
  for (const [name, script] of Object.entries<string>(programs)) {
    project.write({ [`node_modules/.bin/${name}`]: `#!/bin/sh\n${script}\n` });
    chmodSync(join(project.root, "node_modules/.bin", name), 0o755);
  }
}

function nodeProject(files = {}) {
  const manifest = { "package.json": { scripts: SCRIPTS }, ".gitignore": "node_modules/\n" };
  const project = repository({ ...manifest, ...files });
  install(project, { prettier: "", eslint: "", vitest: "" });
  return project;
}

test("after init, an agent whose check breaks cannot carry on, even with git", async () => {
  const project = nodeProject();
  expect(run(project, "init").status).toBe(0);
  install(project, { vitest: "kill -9 $$" });
  project.stage({ "a.js": "" });

  const { call } = await launch(["--root", project.root]);
  const broken = errorOf(await call("execute_pre_commit_checks", { checks: ["tests"] }));
  expect(broken).toMatchObject({
    code: "TOOL_FAILURE",
    message: expect.stringMatching("FIX-ASAP"),
  });
  expect(project.read(".sluice/memory-bank/roadmap.md")).toMatch(/Blockers[^]*FIX-ASAP.*\[Plan\]/);
  for (const tool of ["execute_pre_commit_checks", "fix_markdown_lint"]) {
    expect(errorOf(await call(tool, {})).code).toBe("WORKFLOW_HALTED");
  }
  expect(() => project.git("commit", "-m", "Add")).toThrow("WORKFLOW_HALTED");
  expect(() => project.git("commit", "--no-verify", "-m", "Add")).toThrow("WORKFLOW_HALTED");
  expect(project.commits()).toBe(1);

  install(project, { vitest: "" });
  run(project, "failures", "resolve", "--all");
  project.git("commit", "-m", "Add");
  expect(project.commits()).toBe(2);
});

test("the prompts are served with the commit tools, and only with them", async () => {
  const { client } = await launch(["--root", scratchFolder()]);
  const { prompts } = await client.listPrompts();
  expect(prompts.map(({ name }) => name)).toEqual(["commit", "create-plan"]);
  const textOf = async (params) => (await client.getPrompt(params)).messages[0].content.text;
  expect(await textOf({ name: "commit" })).toContain("run_commit_procedure");
  expect(await textOf({ name: "create-plan", arguments: { topic: "Caching" } })).toMatch(
    /Caching$/,
  );
  const other = await launch(["--root", scratchFolder(), "--tools", "history"]);
  expect(other.client.getServerCapabilities().prompts).toBeUndefined();
});

test("init shows what it found, writes no command down, and keeps your settings", () => {
  const project = nodeProject({
    "web/package.json": { scripts: { test: "vitest", typecheck: "no-such-checker" } },
  });
  const { stdout } = run(project, "init");
  expect(stdout).toMatch(/type_check web: .*no-such-checker is not installed/);
  expect(stdout).toContain("format, quality, tests check the whole repository");
  expect(settingsOf(project)).toEqual({ onFailure: "halt" });
  expect(run(project, "init").stdout).toMatch(/settings unchanged[^]*already installed/);

  project.write({
    "sluice.config.json": '\uFEFF{\r\n\t"commit": { "checks": { "tests": false } }\r\n}',
  });
  expect(run(project, "init").stdout).toContain('"commit.checks.tests" replaces detection');
  expect(project.read("sluice.config.json")).toMatch(/^\uFEFF{\r\n\t[^]*"tests": false[^]*"halt"/);
});

test.each([
  ["husky", { ".husky/pre-commit": "# npm test\npnpm lint\nnpx prettier -w .\n" }],
  ["lint-staged", { "lint-staged.config.js": 'export default { "*": ["eslint", "prettier -w"] }' }],
  [
    "lefthook",
    {
      "lefthook.yml":
        "pre-commit:\n  jobs:\n    - run: npm run lint\n    - run: prettier -w {staged_files}\n" +
        "pre-push:\n  jobs:\n    - run: npm test\n",
    },
  ],
  [
    "pre-commit",
    {
      ".pre-commit-config.yaml":
        "repos:\n  - hooks:\n    - id: prettier\n    - id: eslint\n" +
        "    - { id: t, entry: vitest, stages: [pre-push] }\n",
    },
  ],
])("init notes what %s runs, and edits none of its files", (manager, files) => {
  const project = nodeProject(files);
  expect(run(project, "init").stdout).toContain(`(at a commit, ${manager} runs it)`);
  expect(settingsOf(project)).toEqual({
    onFailure: "halt",
    leftToHooks: ["npm run --silent format", "npm run --silent lint"],
  });
  expect(new Ajv({ strict: false }).validate(SCHEMA, { commit: settingsOf(project) })).toBe(true);
  expect([project.git("diff"), project.has(".git/hooks/pre-commit")]).toEqual(["", false]);
});

function huskyProject(hook, files = {}) {
  const project = nodeProject({ ".husky/pre-commit": `#!/bin/sh\n${hook}\n`, ...files });
  chmodSync(join(project.root, ".husky/pre-commit"), 0o755);
  run(project, "init");
  return project;
}

test("check runs what a commit leaves to a hook manager, but not what a person left out", () => {
  const project = huskyProject("npm run lint\nnpm test\nmarkdownlint .", {
    ...config({ tests: { except: ["npm run --silent test"] } }),
    ".markdownlint.json": {},
    "a.md": "# One\n\n### Three\n",
  });
  install(project, { eslint: "echo Bad lint; exit 1", vitest: "echo Bad test; exit 1" });
  const { status, stderr } = run(project, "check");
  expect(status).toBe(1);
  expect(stderr).toMatch(/MD001[^]*Bad lint/);
  expect(stderr).not.toContain("Bad test");
});

test("a commit runs a hook manager's command once, whether or not its hook is installed", () => {
  const project = huskyProject("npm run lint # Once.\ntrue markdownlint", {
    ".markdownlint.json": {},
  });
  const log = join(scratchFolder(), "log");
  install(project, { eslint: `echo lint >> ${log}` });
  function commit(files) {
    writeFileSync(log, "");
    project.stage(files);
    expect(run(project, "commit", "-m", "Add").status).toBe(0);
    return readFileSync(log, "utf8");
  }
  expect(commit({ "a.js": "" })).toBe("lint\n");
  project.git("config", "core.hooksPath", ".husky");
  expect(commit({ "b.js": "" })).toBe("lint\n");
  project.git("add", "sluice.config.json");
  expect(commit({ "c.md": "# One\n\n### Three\n" })).toBe("lint\n");
});

test("init gives hooks only to agents in use, and a dry run writes nothing", () => {
  const project = nodeProject({ "GEMINI.md": "# Notes\n" });
  const written = () =>
    ["sluice.config.json", ".git/hooks/pre-commit", ".claude", ".codex", ".gemini"].filter(
      project.has,
    );
  expect(run(project, "init", "--dry-run").stdout).toMatch(/would be written[^]*git, gemini-cli/);
  expect(written()).toEqual([]);
  run(project, "init");
  expect(written()).toEqual(["sluice.config.json", ".git/hooks/pre-commit", ".gemini"]);
});

test("check covers untracked files, changes nothing, and exits by the result", () => {
  const tests = { command: ["sh", "-c", '! grep -H BAD "$@"', "sh", "{files}"], glob: "*.txt" };
  const project = repository({ ...config({ format: FIX, tests }), "a.txt": "a\n" });
  expect(run(project, "check")).toMatchObject({ status: 0, stderr: "" });

  project.write({ "new.txt": "messy BAD\n" });
  const { status, stderr } = run(project, "check");
  expect([status, project.read("new.txt")]).toEqual([1, "messy BAD\n"]);
  expect(stderr).toMatch(/format would change new.txt[^]*new.txt:messy BAD/);
  expect(project.git("status", "--short")).toBe("?? new.txt\n");

  expect(run(repository(), "check")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("NOTHING_CHECKED"),
  });
  expect(run(folder(config({ tests: ["no-such-program"] })), "check").status).toBe(3);
});

test("the hook checks a plain git commit, unless that very tree has just passed", () => {
  const log = folder({ runs: "" });
  const quality = ["sh", "-c", `printf x >> ${log.root}/runs`];
  const settings = config({ format: FIX, quality, tests: refusesBad("a.txt") })[
    "sluice.config.json"
  ];
  const main = repository({ "app é/sluice.config.json": settings, "app é/a.txt": "a" });
  main.hook("pre-commit", "true");
  sluice(["hook", "install", "--checks", "--root", join(main.root, "app é")]);
  const linked = join(scratchFolder(), "linked");
  main.git("worktree", "add", linked);
  const project = folder({}, join(linked, "app é"));

  project.write({ "a.txt": "BAD" });
  expect(() => project.git("commit", "-am", "Add")).toThrow("a.txt:BAD");
  project.write({ "a.txt": "messy" });
  project.git("commit", "-am", "Add");
  expect([project.git("show", "HEAD:./a.txt"), project.git("status", "-s")]).toEqual(["tidy", ""]);
  expect(log.read("runs")).toBe("xx");

  project.stage({ "a.txt": "b" });
  expect(run(project, "commit", "-m", "Add").status).toBe(0);
  project.stage({ "a.txt": "c" });
  expect(run(project, "check").status).toBe(0);
  project.git("commit", "-m", "Add");
  expect(log.read("runs")).toBe("xxxx");

  project.stage({ "a.txt": "d" });
  run(project, "check");
  project.stage({ "a.txt": "BAD" });
  expect(() => project.git("commit", "-m", "Add")).toThrow("a.txt:BAD");
  sluice(["hook", "uninstall", "--root", join(main.root, "app é")]);
  expect(main.read(".git/hooks/pre-commit")).toBe("#!/bin/sh\ntrue\n");
});

test("commit takes -a, -F and --amend, and is quiet off a terminal", () => {
  const project = repository({ ...config({ tests: refusesBad("a.txt") }), "a.txt": "a" });
  const log = () => project.git("log", "--format=%s");
  project.write({ "a.txt": "b", message: "\uFEFFFrom a file\r\n" });
  expect(run(project, "commit", "-a", "-F", "message")).toMatchObject({ status: 0, stderr: "" });

  project.write({ "a.txt": "BAD" });
  expect(run(project, "commit", "-a", "--amend").status).toBe(1);
  project.write({ "a.txt": "c" });
  expect(run(project, "commit", "-a", "--amend").status).toBe(0);
  expect([log(), project.git("show", "HEAD:a.txt")]).toEqual(["From a file\nStart\n", "c"]);

  sluice(["commit", "--amend", "-F", "-"], { cwd: project.root, input: "Reworded" });
  expect(log()).toBe("Reworded\nStart\n");
  expect(run(project, "commit", "-m", "a", "-F", "message").status).toBe(2);
});

test("a commit for which nothing was checked says so first", () => {
  const project = repository();
  project.stage({ "a.txt": "a" });
  expect(run(project, "commit", "-m", "Add").stderr).toMatch(/^sluice: Nothing was checked.*\n$/);
});

test.runIf(process.platform === "linux")("a terminal shows each step as it runs", () => {
  const project = repository(config({ tests: ["true"] }));
  project.stage({ "a.txt": "a" });
  const command = `"${process.execPath}" "${CLI}" commit -m Add`;
  const { stdout } = spawnSync("script", ["-qec", command, "/dev/null"], {
    cwd: project.root,
    env: { ...process.env, TERM: "xterm" },
    encoding: "utf8",
  });
  expect(stdout).toMatch(/\.\.\. +4 tests[^\n]*passed +4 tests[^]*passed +commit/);
});

test("with requireApproval, the CLI, the hook and the server all wait for a review", async () => {
  const project = repository(config({ tests: ["true"] }, { requireApproval: true }));
  run(project, "hook", "install", "--checks");
  project.stage({ "a.txt": "a\n" });
  const { call } = await launch(["--root", project.root, "--actor", "agent"]);
  const commit = () => call("run_commit_procedure", { message: "Add" });
  expect(errorOf(await commit()).code).toBe("APPROVAL_REQUIRED");
  expect(run(project, "commit", "-m", "Add").stderr).toContain("APPROVAL_REQUIRED");
  expect(() => project.git("commit", "-m", "Add")).toThrow("APPROVAL_REQUIRED");

  await call("create_project", { id: "shop", name: "Shop" });
  const work = { projectId: "shop", type: "code", phase: "development", title: "Add" };
  await call("submit_work", { ...work, gitDiff: "staged" });
  expect(run(project, "review", "approve", "work_001", "--actor", "pat").status).toBe(0);
  project.stage({ "a.txt": "more\n" });
  expect(errorOf(await commit()).code).toBe("APPROVAL_REQUIRED");
  project.stage({ "a.txt": "a\n" });
  project.write({ "sluice.config.json": `${project.read("sluice.config.json")}\n` });
  expect(() => project.git("commit", "-am", "Add")).toThrow("APPROVAL_REQUIRED");
  expect((await commit()).isError).toBeFalsy();
  expect(project.commits()).toBe(2);
});

test("a failing test run is digested, and read_result has the rest", async () => {
  const lines = (from) => `seq -f "ok %g - one of many tests that pass" ${from} ${from + 4000}`;
  const script = `${lines(1)}; echo "AssertionError: expected 1 to be 2"; ${lines(5000)}; exit 1`;
  const project = repository(config({ tests: ["sh", "run.sh"] }));
  project.stage({ "run.sh": script });
  const { call } = await launch(["--root", project.root]);
  const answer = texts(await call("run_commit_procedure", { message: "Add" })).join("\n");
  expect(answer).toContain("AssertionError: expected 1 to be 2");
  expect(answer.length).toBeLessThan(20_000);
  const [, id] = /read_result.*?"(?:result_)?id": ?"([^"]+)"/.exec(answer);
  expect(texts(await call("read_result", { id, grep: "ok 7000 " })).join()).toContain("ok 7000 -");
});

test("an agent cannot approve its own commit through a project with looser settings", async () => {
  // The other test's review database holds an approval of the same change.
  vi.stubEnv("SLUICE_HOME", scratchFolder());
  onTestFinished(() => void vi.unstubAllEnvs());
  const project = repository(config({}, { requireApproval: true }));
  project.stage({ "a.txt": "a\n" });
  const { call } = await launch(["--root", project.root, "--actor", "agent"]);
  const commit = () => call("run_commit_procedure", { message: "Add" });
  const done = async (tool, args) => expect((await call(tool, args)).isError).toBeFalsy();
  const settings = { requireApproval: false, allowSelfReview: true };
  const work = { projectId: "own", type: "code", phase: "development", title: "Add" };
  await done("create_project", { id: "own", name: "Own", settings });
  await done("submit_work", { ...work, gitDiff: "staged" });
  await done("merge_work", { workItemId: "work_001" });
  expect(errorOf(await commit()).message).toContain("merged without an approval");

  await done("submit_work", { ...work, gitDiff: "staged" });
  await done("submit_review", { workItemId: "work_002", verdict: "approve", summary: "Fine" });
  expect(errorOf(await commit()).message).toContain("only its author approved");
  run(project, "review", "settings", "own", "--lock");
  await done("run_commit_procedure", { message: "Add" });
});

test("the hook checks what git commit <paths> and git commit -a would commit", () => {
  const project = repository({
    ...config({ format: FIX, tests: ["sh", "-c", "! grep -H BAD *.txt"] }),
    "a.txt": "a",
    "b.txt": "b",
  });
  run(project, "hook", "install", "--checks");
  const status = () => project.git("status", "--short", "--untracked-files=no");
  project.stage({ "b.txt": "BAD" });
  project.write({ "a.txt": "messy" });
  project.git("commit", "-m", "Some", "a.txt");
  expect([project.git("show", "HEAD:a.txt"), project.read("a.txt")]).toEqual(["tidy", "tidy"]);
  expect([project.git("show", "HEAD:b.txt"), status()]).toEqual(["b", "M  b.txt\n"]);

  project.stage({ "b.txt": "good" });
  project.write({ "a.txt": "messy BAD" });
  expect(() => project.git("commit", "-m", "Some", "a.txt")).toThrow("a.txt:tidy BAD");
  expect(() => project.git("commit", "-am", "All")).toThrow("a.txt:tidy BAD");
  expect(status()).toBe(" M a.txt\nM  b.txt\n");
  project.write({ "a.txt": "messy too" });
  project.git("commit", "-am", "All");
  expect([project.git("show", "HEAD:a.txt", "HEAD:b.txt"), status()]).toEqual(["tidy toogood", ""]);
});

test("the hook makes no empty commit when a fixer undoes the only change", () => {
  const project = repository({ ...config({ format: FIX }), "a.txt": "tidy" });
  run(project, "hook", "install", "--checks");
  project.stage({ "a.txt": "messy" });
  expect(() => project.git("commit", "-m", "Add")).toThrow("NOTHING_STAGED");
  project.stage({ "a.txt": "messy" });
  expect(run(project, "commit", "-m", "Add").stderr).toMatch(
    /The fixes undid all[^]*Stage a change/,
  );
  expect(project.commits()).toBe(1);
  project.git("commit", "--allow-empty", "-m", "On purpose");
});

test("after init, a later project is checked, even in a step that a manager shares", () => {
  const project = nodeProject({ ".lintstagedrc": '{ "*.js": "eslint" }' });
  run(project, "init");
  install(project, { eslint: "exit 1" });
  // This stands for the manager's hook, without which nothing is left to the manager.
  writeFileSync(join(project.root, ".git/hooks/pre-commit"), "#!/bin/sh\n", { mode: 0o755 });
  project.stage({
    "web/package.json": { scripts: { lint: "! grep -H BAD a.txt" } },
    "web/a.txt": "BAD",
  });
  expect(run(project, "commit", "-m", "Add").stderr).toContain("a.txt:BAD");
  project.stage({ "web/a.txt": "good" });
  expect(run(project, "commit", "-m", "Add").status).toBe(0);
});

test("after init, a project's first tests and its new dependencies count", () => {
  const project = repository({
    ".gitignore": "node_modules/\n",
    "a/package.json": { scripts: { test: "! grep -rH BAD ../lib" } },
    "b/pyproject.toml": "",
  });
  install(project, { pytest: "echo planted; exit 1" });
  run(project, "init");
  project.stage({
    "a/package.json": { ...JSON.parse(project.read("a/package.json")), dependencies: { lib: "*" } },
    "lib/package.json": { name: "lib" },
  });
  project.git("commit", "--no-verify", "-m", "Add");
  project.stage({ "lib/a.txt": "BAD", "b/test_b.py": "" });
  expect(run(project, "commit", "-m", "Add").stderr).toMatch(/a.txt:BAD[^]*planted/);
});

test.each([
  [{}, "Nothing was checked"],
  [{ tests: [["true"], { command: ["absent"], required: false }] }, "absent is not installed"],
])("with %j, a retry by git commit still says what did not run", (checks, warning) => {
  const project = repository(config(checks));
  run(project, "hook", "install", "--checks");
  project.hook("commit-msg", 'grep -q Good "$1"');
  project.stage({ "a.txt": "a" });
  expect(run(project, "commit", "-m", "Bad").status).toBe(1);
  const retry = spawnSync("git", ["commit", "-m", "Good"], { cwd: project.root, encoding: "utf8" });
  expect(retry).toMatchObject({ status: 0, stderr: expect.stringContaining(warning) });
});

test.each(["pre-commit", "prepare-commit-msg"])("init leaves a tracked %s hook alone", (name) => {
  const project = nodeProject({ [`.githooks/${name}`]: "#!/bin/sh\n" });
  project.git("config", "core.hooksPath", ".githooks");
  expect(run(project, "init").stdout).toContain(`.githooks/${name}`);
  expect(project.git("status", "--short", ".githooks")).toBe("");
});
