// A commit runs what its change needs, and says what did not run.
import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { runCommitProcedure } from "../src/index.js";
import { config, folder, node, repository } from "./repository.js";
import { serve } from "./serve.js";

const ECHO = [...node("console.log(JSON.stringify(process.argv.slice(1)))"), "{files}"];

const commit = ({ root }, options = {}) =>
  runCommitProcedure({ root, message: "Change", ...options });

async function rows(project, check = "tests") {
  const { data } = await serve(project.root);
  return (await data("execute_pre_commit_checks", { checks: [check], staged: true })).checks;
}

test("odd names stay arguments, and deleted files and links are not passed", async () => {
  const names = ["--fix.ts", "@a.ts", "$(id) 'x'.ts", "a\nb/é*.ts", ".hidden/{files}.ts"];
  const project = repository({ ...config({ tests: { command: ECHO, glob: "*.ts" } }), "o.ts": "" });
  project.write(Object.fromEntries([...names, "a.js"].map((name) => [name, ""])));
  symlinkSync("a.js", join(project.root, "link.ts"));
  project.git("rm", "o.ts");
  project.git("add", "--all");
  expect(JSON.parse((await rows(project))[0].output).sort()).toEqual(
    ["./--fix.ts", "./@a.ts", "./$(id) 'x'.ts", "a\nb/é*.ts", ".hidden/{files}.ts"].sort(),
  );
});

test("more files than a command line holds are all passed, and any failure counts", async () => {
  const command = ["sh", "-c", 'echo $#; ! grep -l BAD "$@"', "sh", "{files}"];
  const project = repository(config({ tests: { command, glob: "*" } }));
  const name = (n) => `${"d".repeat(200)}/${"f".repeat(200)}${n}`;
  project.write(
    Object.fromEntries(Array.from({ length: 600 }, (_, n) => [name(n), n ? "" : "BAD"])),
  );
  project.git("add", "--all");
  const [{ status, output }] = await rows(project);
  const counts = output.match(/^\d+$/gm).map(Number);
  expect([status, counts.length, counts.reduce((a, b) => a + b)]).toEqual(["failed", 3, 600]);
});

test.each([
  [{ glob: "*.ts" }, ["a.ts", "lib/c.ts", "web/gen/b.ts", "web/w.ts"]],
  [{ glob: "/*.{ts,md}" }, ["a.ts"]],
  [{ glob: ["*.ts", "!gen/", "!lib/**"] }, ["a.ts", "web/w.ts"]],
  [{ glob: "*.ts", cwd: "./web/" }, ["gen/b.ts", "w.ts"]],
  [{ glob: ["w.ts", "../lib/**"], cwd: "web" }, ["../lib/c.ts", "w.ts"]],
])("%j chooses its files", async (scope, expected) => {
  const project = repository(config({ tests: { command: ECHO, ...scope } }));
  project.stage({ "a.ts": "", "web/w.ts": "", "web/gen/b.ts": "", "lib/c.ts": "" });
  expect(JSON.parse((await rows(project))[0].output)).toEqual(expected);
});

test("a released command means what it meant, with a note on its {files}", async () => {
  const project = repository(config({ tests: ["echo", "{files}"] }));
  project.stage({ "a.txt": "" });
  expect((await rows(project))[0].output).toBe("{files}");
  expect((await commit(project)).steps[5].detail).toContain('no "glob"');
});

test("the checks of a step run side by side, and its fixers in turn", async () => {
  const { root } = folder();
  const meet = (own, other) => ({
    command: [
      "sh",
      "-c",
      `touch ${root}/${own}; until [ -e ${root}/${other} ]; do sleep 0.05; done`,
    ],
    timeoutMs: 30_000,
  });
  const append = (word, wait) => ["sh", "-c", `sleep ${wait}; echo ${word} >> a.txt`];
  const project = repository(
    config({
      own: { step: "quality", ...meet("c", "a") },
      quality: [meet("a", "b"), meet("b", "c")],
      format: [append("one", 0.2), append("two", 0)],
    }),
  );
  project.stage({ "a.txt": "" });
  await commit(project);
  expect(project.git("show", "HEAD:a.txt")).toBe("one\ntwo\n");
});

test("a broken check stops the one beside it", async () => {
  const project = repository(config({ tests: [["sleep", "600"], ["no-such-program"]] }));
  project.stage({ "a.txt": "" });
  await expect(commit(project)).rejects.toThrow("no-such-program, was not found");
});

test("a required check cannot be skipped, and a commit with no check says so first", async () => {
  const project = repository({
    "package.json": { scripts: { test: "no-such-runner" } },
    ...config({ tests: { required: false } }),
  });
  project.stage({ "a.txt": "" });
  expect(JSON.stringify(await commit(project))).toMatch(
    /^{"warnings":\["Nothing was checked.*no-such-runner is not installed/,
  );
  project.stage({ "a.md": "# A\n", "b.txt": "" });
  expect((await commit(project)).warnings[0]).toMatch(/^Only Markdown was checked/);

  for (const step of ["tests", "quality"]) {
    project.stage(config({ [step]: { required: true } }));
    await expect(commit(project)).rejects.toMatchObject({
      code: "CHECK_FAILED",
      message: expect.stringContaining("This check is required"),
    });
  }
  const optional = { command: ["no-such-program"], required: false };
  project.stage(config({ tests: [optional, ["true"], { ...optional, cwd: "typo" }] }));
  const { warnings, steps } = await commit(project);
  expect(warnings).toEqual([
    expect.stringContaining("no-such-program is not installed"),
    expect.stringMatching(/typo, is missing.*remove the check.*commit.checks.tests/),
  ]);
  expect(steps[5]).toMatchObject({ status: "passed", detail: "" });
});

function twoPackages() {
  const manifest = { scripts: { test: "true" } };
  return repository({ "a/package.json": manifest, "b/package.json": manifest, "x.json": "1" });
}

test.each([
  ["deleted", ({ root }) => rmSync(join(root, "b"), { recursive: true }), undefined],
  [
    "outside a sparse checkout",
    ({ git }) => git("sparse-checkout", "set", "a"),
    [expect.stringContaining("Its folder, b, is not on disk")],
  ],
])("a project that is %s breaks nothing", async (_, remove, warnings) => {
  const project = twoPackages();
  remove(project);
  const { data } = await serve(project.root);
  const { checks } = await data("execute_pre_commit_checks", { checks: ["tests"] });
  expect(checks).toMatchObject([{ cwd: "a", status: "passed" }]);
  project.stage({ "x.json": "2" });
  const result = await commit(project);
  expect([result.steps[5].status, result.warnings]).toEqual(["passed", warnings]);
});

test.each(["--skip-worktree", "--assume-unchanged"])(
  "a manifest hidden by %s cannot switch the tests off",
  async (flag) => {
    const project = repository({ "package.json": '\uFEFF{"scripts":{"test":"exit 1"}}' });
    project.git("update-index", flag, "package.json");
    project.write({ "package.json": {} });
    project.stage({ "a.txt": "" });
    await expect(commit(project)).rejects.toThrow('Step "4 tests" failed');
  },
);

test("a manifest that git stores through a filter is read as it is checked out", async () => {
  const project = repository({ ".gitattributes": "package.json filter=turn\n" });
  for (const way of ["clean", "smudge"]) {
    project.git("config", `filter.turn.${way}`, "tr a-z n-za-m");
  }
  project.stage({ "a é/package.json": { scripts: { test: "exit 1" } } });
  await expect(commit(project)).rejects.toThrow('Step "4 tests" failed');
});

test("in a workspace, a change runs its package and those that use it", async () => {
  const member = (name, dependencies) => ({
    [`packages/${name}/package.json`]: {
      name,
      dependencies,
      scripts: { test: "true", lint: "true" },
    },
  });
  const project = repository({
    "package.json": {
      workspaces: ["packages/*"],
      scripts: { test: "npm run test --workspaces --if-present", lint: "true" },
    },
    ...member("lib"),
    ...member("mid", { lib: "*" }),
    ...member("app", { mid: "*" }),
    ...member("other"),
    "tools/broken/package.json": "{",
    "packages/lib/fixtures/a/package.json": { scripts: { test: "false" } },
  });
  project.stage({ "packages/lib/fixtures/a/a.js": "" });
  expect((await rows(project)).map(({ cwd, status }) => `${cwd} ${status}`)).toEqual(
    ["app", "lib", "mid"].map((name) => `packages/${name} passed`),
  );
  expect((await rows(project, "quality")).map(({ cwd }) => cwd)).toEqual([undefined]);
});

test("removing a project's folder is no failure", async () => {
  const project = repository({
    ...config({ tests: { command: ["false"], cwd: "old" } }),
    "old/a": "",
  });
  project.git("rm", "-r", "old");
  expect((await commit(project)).steps[5].status).toBe("skipped");
});

test("with no markdownlint settings, only touched lines count, even after a rename", async () => {
  const old = "#  Title\n\n### Deep\n\n* one\n- two\n\nSome  words here.\n\nThe end.\n";
  const project = repository({ "a.md": old });
  project.git("mv", "a.md", "b.md");
  project.stage({ "b.md": old.replace("here.", "there. ") });
  await commit(project);
  expect(project.read("b.md")).toBe(old.replace("here.", "there."));

  project.stage({ "b.md": `${old}\n##### Deeper\n` });
  await expect(commit(project)).rejects.toThrow(/committed\.\nb\.md:12: MD001[^\n]*$/);
  project.stage({ "b.md": old, ".markdownlint.json": "{}" });
  await expect(commit(project)).rejects.toThrow("b.md:3: MD001");
});

test.each([
  ["v1.10", "## v11.0\n\n## v1.10\n\n"],
  ["C#", "## C++\n\n## C\n\n## **C#** ##\n\n"],
  ["in progress", "## 🚧 In-Progress:\n\n"],
  ["Next", "---\n# Next\ntitle: a\n---\n<!--\n## Next\n-->\n`<!--`\n\n## Next <!-- b -->\n\n"],
])("an entry for %s goes under that heading", async (section, roadmap) => {
  const path = ".sluice/memory-bank/roadmap.md";
  const project = folder({ [path]: roadmap });
  const { data } = await serve(project.root);
  await data("manage_file", { request: { action: "add_entry", entry: "New", section } });
  expect(project.read(path)).toBe(`${roadmap}- [ ] New\n`);
});

test("no edit of the settings, and no other root, turns requireApproval off unapproved", async () => {
  const project = repository(config({}, { requireApproval: true }));
  const stagedApproval = async () => ({ approved: false, reason: "No." });
  const refused = (where) =>
    expect(commit(where, { stagedApproval })).rejects.toMatchObject({ code: "APPROVAL_REQUIRED" });
  project.stage({ "sub/a.txt": "a" });
  await refused({ root: `${project.root}/sub` });
  project.write(config({}));
  await refused(project);
  project.stage(config({}));
  await refused(project);

  const fresh = repository();
  fresh.stage(config({}, { requireApproval: true }));
  fresh.write(config({}));
  await refused(fresh);
});

test("with requireApproval, only an approval of what is committed lets it through", async () => {
  const format = ["sh", "-c", "echo fixed > a.txt"];
  const project = repository(config({ format }, { requireApproval: true }));
  project.stage({ "a.txt": "a" });
  await expect(commit(project)).rejects.toMatchObject({ code: "CONFIG_ERROR" });

  let approved;
  const stagedApproval = async () =>
    project.git("write-tree") === approved
      ? { approved: true, workItemId: "w1" }
      : { approved: false, reason: "It is not approved." };
  const refusal = () => commit(project, { stagedApproval }).catch((e) => `${e.code} ${e.message}`);
  expect(await refusal()).toBe("APPROVAL_REQUIRED It is not approved.");
  approved = project.git("write-tree");
  expect(await refusal()).toMatch(/^APPROVAL_REQUIRED The steps changed what is staged/);
  expect(project.commits()).toBe(1);

  approved = project.git("write-tree");
  const { steps } = await commit(project, { stagedApproval });
  expect(steps[0]).toEqual({ step: "approval", status: "passed", detail: "By w1." });
});
