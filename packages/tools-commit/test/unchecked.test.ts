// The gate never passes what it did not check.
import { expect, test } from "vitest";
import { runCommitProcedure } from "../src/index.js";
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
