// The gate never passes what it did not check.
import { chmodSync, mkdirSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished, test, vi } from "vitest";
import { runCommitProcedure } from "../src/index.js";
import { checkWorkingTree } from "../src/private.js";
import { config, repository } from "./repository.js";

const commit = ({ root }, options = {}) =>
  runCommitProcedure({ root, message: "Change", ...options });

const NO_RUNNER = { scripts: { test: "no-such-runner" } };
const NOT_INSTALLED = { scripts: { test: "exit 1" }, dependencies: { "no-such-package": "1" } };

test.each([
  ["a missing runner", { "package.json": NO_RUNNER }, 'add "npm run --silent test" to'],
  ["a missing runner in a subfolder", { "web/package.json": NO_RUNNER }, "is not installed"],
  [
    "a missing runner in a project that uses the change",
    { "web/package.json": {}, "app/package.json": { ...NO_RUNNER, main: "../web" } },
    "is not installed",
  ],
  ["a misspelt folder", config({ tests: { command: ["true"], cwd: "wbe" } }), "wbe, is missing"],
])("%s stops the commit", async (_, files, hint) => {
  const project = repository(files);
  project.stage({ "web/a.js": "" });
  await expect(commit(project)).rejects.toMatchObject({
    code: "CHECK_FAILED",
    message: expect.stringContaining(hint),
  });
  expect(project.commits()).toBe(1);
});

test("examples and untouched projects that are not installed are left out, and named", async () => {
  const project = repository();
  project.stage({
    "package.json": { scripts: { test: "true" } },
    "examples/shop/package.json": NO_RUNNER,
    "benchmarks/package.json": NOT_INSTALLED,
  });
  expect((await commit(project)).warnings).toEqual([
    expect.stringContaining("no-such-package is not installed"),
    expect.stringContaining("no-such-runner is not installed"),
  ]);

  const other = repository({ "site/package.json": NOT_INSTALLED });
  other.stage({ "renovate.json": {} });
  expect((await commit(other)).warnings.join()).toContain("no-such-package is not installed");
  other.stage({ "site/a.js": "" });
  await expect(commit(other)).rejects.toMatchObject({ code: "CHECK_FAILED" });
});

test("an example that is installed is checked", async () => {
  const project = repository();
  project.stage({ "examples/shop/package.json": { scripts: { test: "exit 1" } } });
  await expect(commit(project)).rejects.toThrow('Step "4 tests" failed');
});

function useRealTsc() {
  const bin = fileURLToPath(new URL("../../../node_modules/.bin", import.meta.url));
  vi.stubEnv("PATH", `${bin}${delimiter}${process.env.PATH}`);
  onTestFinished(() => void vi.unstubAllEnvs());
}

const SMALL = { lib: ["es5"], types: [], skipLibCheck: true };

test.each([{}, { typecheck: "tsc --noEmit" }])(
  "a type error behind project references is caught, with the scripts %j",
  async (scripts) => {
    useRealTsc();
    const project = repository();
    project.stage({
      "package.json": { scripts },
      "tsconfig.json": '{ "files": [], // None.\n "references": [{ "path": "./app.json" },] }',
      "app.json": { compilerOptions: { ...SMALL, noEmit: true }, include: ["src"] },
      "src/a.ts": "export const a: number = 1;",
    });
    await commit(project);
    project.stage({ "src/a.ts": 'export const a: number = "1";' });
    await expect(commit(project)).rejects.toThrow("TS2322");
  },
);

test("a workspace's tests load a build of what is staged", async () => {
  useRealTsc();
  const project = repository();
  project.stage({
    ".gitignore": "dist/\nnode_modules/\n*.tsbuildinfo\n",
    "package.json": {},
    "pnpm-workspace.yaml": "packages: ['*']",
    "tsconfig.json": { files: [], references: [{ path: "lib" }] },
    "lib/package.json": { name: "lib", type: "module", exports: "./dist/index.js" },
    "lib/tsconfig.json": { compilerOptions: { ...SMALL, composite: true, outDir: "dist" } },
    "lib/index.ts": "export const a = 1;",
    "app/package.json": { dependencies: { lib: "workspace:*" }, scripts: { test: "node t.mjs" } },
    "app/t.mjs": 'import { a } from "lib"; if (a !== 1) throw new Error(`a is ${a}`);',
  });
  mkdirSync(join(project.root, "app/node_modules"));
  symlinkSync("../../lib", join(project.root, "app/node_modules/lib"));
  await commit(project);

  project.write({ "lib/dist/index.js": "export const a = 1;" });
  project.stage({ "lib/index.ts": "export const a = 2;" });
  await expect(commit(project)).rejects.toThrow("a is 2");
});

test("a workspace's references are built in a copy, and a member outside them is checked", async () => {
  useRealTsc();
  const member = (name, code, references = []) => ({
    [`${name}/package.json`]: { name },
    [`${name}/tsconfig.json`]: { compilerOptions: { ...SMALL, composite: true }, references },
    [`${name}/index.ts`]: code,
  });
  const project = repository();
  project.stage({
    "package.json": {},
    "pnpm-workspace.yaml": "packages: ['*']",
    "tsconfig.json": { files: [], references: [{ path: "lib" }, { path: "app" }] },
    ...member("lib", "export const a = 1;"),
    ...member("app", 'import { a } from "../lib/index.js"; export const b: number = a;', [
      { path: "../lib" },
    ]),
    ...member("other", "export const c: number = 1;"),
  });
  await commit(project);
  const { steps } = await checkWorkingTree({ root: project.root });
  expect(steps).toContainEqual({ step: "2 type check", status: "passed", detail: "" });
  expect(project.git("status", "--short")).toBe("");

  project.stage({ "lib/index.ts": 'export const a = "1";' });
  await expect(commit(project)).rejects.toThrow(/app.index.ts.*TS2322/);
  project.git("reset", "--hard");
  project.stage({ "other/index.ts": 'export const c: number = "1";' });
  await expect(commit(project)).rejects.toThrow("TS2322");
});

test("a script that fixes the format is preferred to one that only checks it", async () => {
  const scripts = { format: "exit 1", "format:fix": "echo tidy > a.txt" };
  const project = repository({ "package.json": { scripts } });
  project.stage({ "a.txt": "messy" });
  await commit(project);
  expect(project.read("a.txt")).toBe("tidy\n");
});

const utf16 = (value) => Buffer.from(`\uFEFF${JSON.stringify(value)}`, "utf16le");

test.each([
  ["an edit", JSON.stringify({ commit: { checks: { tests: false } } })],
  ["emptying the file", ""],
])("%s turns no check off until it is staged", async (_, text) => {
  const project = repository({
    "sluice.config.json": utf16({ commit: { checks: { tests: ["false"] } } }),
  });
  project.stage({ "a.txt": "" });
  project.write({ "sluice.config.json": text });
  await expect(commit(project)).rejects.toThrow(/4 tests.*until they are staged/);
  await commit(project, { all: true });
  expect(project.commits()).toBe(2);
});

test("a broken check says that its repair is not staged", async () => {
  const project = repository(config({ tests: ["no-such-program"] }));
  project.stage({ "a.txt": "" });
  project.write(config({ tests: ["true"] }));
  await expect(commit(project)).rejects.toThrow(/was not found[^]*until they are staged/);
});

test("untracked settings add checks, and take one away only if git ignores them", async () => {
  const project = repository({ "package.json": { scripts: { test: "exit 1" } } });
  project.stage({ "a.txt": "" });
  project.write(config({ tests: false, quality: ["false"] }));
  await expect(commit(project)).rejects.toThrow('Step "3 quality" failed');
  project.write(config({ tests: false }));
  await expect(commit(project)).rejects.toThrow(/4 tests.*until it is staged/);
  project.stage({ ".gitignore": "sluice.config.json" });
  await commit(project);
  expect(project.commits()).toBe(2);
});

test("requireApproval holds in committed settings that are in UTF-16", async () => {
  const project = repository({
    "sluice.config.json": utf16({ commit: { requireApproval: true } }),
  });
  project.stage(config({}));
  const stagedApproval = async () => ({ approved: false, reason: "No." });
  await expect(commit(project, { stagedApproval })).rejects.toMatchObject({
    code: "APPROVAL_REQUIRED",
  });
});

test.each([
  [{ "package.json": { scripts: { lint: "eslint ." } } }, 2, "TOOL_FAILURE"],
  [config({ quality: ["node_modules/.bin/eslint", "."] }), 2, "TOOL_FAILURE"],
  [{ "package.json": { scripts: { lint: "eslint ." } } }, 1, "CHECK_FAILED"],
  [{ "package.json": { scripts: { lint: "eslint . && exit 2" } } }, 0, "CHECK_FAILED"],
])("with %j, ESLint's exit code %i is a %s", async (files, exit, code) => {
  const project = repository({ ...files, ".gitignore": "node_modules/" });
  project.write({ "node_modules/.bin/eslint": `#!/bin/sh\nexit ${exit}\n` });
  chmodSync(join(project.root, "node_modules/.bin/eslint"), 0o755);
  project.stage({ "a.js": "" });
  await expect(commit(project)).rejects.toMatchObject({ code });
});

test("a new file outside a sparse checkout is checked with the rest", async () => {
  const format = ["sh", "-c", "test -e b/x && echo tidy > c/new"];
  const project = repository({ ...config({ format }), "a/x": "", "b/x": "" });
  project.git("sparse-checkout", "set", "a");
  project.write({ "c/new": "messy" });
  const { steps } = await checkWorkingTree({ root: project.root });
  expect(steps[1].detail).toContain("would change c/new");
});
