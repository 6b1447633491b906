import { chmodSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { bytesOf, noticeOf } from "../../../test/helpers.js";
import { config, folder, isRunning, node } from "./repository.js";
import { serve } from "./serve.js";

const CHECKS = "execute_pre_commit_checks";
const TREE = ["sh", "-c", "trap '' TERM; sleep 60 & echo $! > pid; wait"];

async function check(files, checks = ["tests"]) {
  return (await serve(folder(files).root)).data(CHECKS, { checks });
}

test("the built package exports just its list", async () => {
  const built = await import(new URL("../dist/index.js", import.meta.url).href);
  expect(Object.keys(built).sort()).toEqual(["commitPrompts", "commitTools", "runCommitProcedure"]);
});

test("the listing is small, and says which tools only read", async () => {
  const { tools } = await serve(folder().root);
  const own = tools.filter(({ name }) => name !== "read_result");
  expect(own.map((tool) => [tool.name, tool.annotations.readOnlyHint])).toEqual([
    [CHECKS, false],
    ["fix_markdown_lint", false],
    ["manage_file", false],
    ["validate", true],
    ["run_commit_procedure", false],
    ["get_failure_status", true],
  ]);
  expect(own.filter((tool) => tool.description.length > 100)).toEqual([]);
  expect(JSON.stringify(own).length).toBeLessThan(6000);
});

test("checks run in order, with no shell, and a failed one is no incident", async () => {
  const project = folder(
    config({
      tests: ["echo", "$HOME; `id`"],
      type_check: ["sh", "-c", "echo timeout JSON connection >&2; exit 2"],
      quality: false,
    }),
  );
  const { data, error } = await serve(project.root, { onFailure: "halt" });
  expect(await data(CHECKS)).toMatchObject({
    status: "failed",
    checks: [
      {
        check: "fix_errors",
        status: "skipped",
        hint: expect.stringContaining("commit.checks.fix_errors"),
      },
      { check: "format", status: "skipped" },
      { check: "type_check", status: "failed", exit_code: 2, output: "timeout JSON connection" },
      { check: "quality", status: "skipped" },
      { check: "tests", status: "passed", output: "$HOME; `id`" },
    ],
  });
  expect((await data(CHECKS, { checks: ["quality"] })).status).toBe("skipped");
  expect((await error(CHECKS, { checks: ["speling"] })).code).toBe("VALIDATION_ERROR");
  expect((await error(CHECKS, { command: ["true"] })).code).toBe("VALIDATION_ERROR");
  expect(await data("get_failure_status")).toEqual({ halted: false, incidents: [] });
});

test.each([
  [{ checks: { tests: "npm test" } }, "commit.checks.tests"],
  [{ checks: { tests: [] } }, "commit.checks.tests"],
  [{ checks: { test: ["true"] } }, "commit.checks.test"],
  [{ checks: { tests: { command: [1] } } }, "commit.checks.tests.command"],
  [{ checks: { tests: { timeoutMs: 0 } } }, "commit.checks.tests.timeoutMs"],
  [{ checks: [] }, "commit.checks"],
  [{ checks: { tests: [["true"], { cwd: "a" }] } }, "commit.checks.tests[1].command"],
  [{ checks: { tests: { command: ["true"], cwd: "a/../.." } } }, "commit.checks.tests.cwd"],
  [{ checks: { tests: { command: ["true"], cwd: "/tmp" } } }, "commit.checks.tests.cwd"],
  [{ checks: { tests: { command: ["true"], glob: [] } } }, "commit.checks.tests.glob"],
  [{ checks: { tests: { required: "yes" } } }, "commit.checks.tests.required"],
  [{ checks: { own: { step: "lint", command: ["true"] } } }, "commit.checks.own.step"],
  [{ onFailure: "stop" }, "commit.onFailure"],
  [{ requireApproval: 1 }, "commit.requireApproval"],
  [{ markdownLint: "no" }, "commit.markdownLint"],
])("the settings %j are refused by their key", async (commit, key) => {
  const { error } = await serve(folder({ "sluice.config.json": { commit } }).root);
  expect(await error(CHECKS)).toMatchObject({
    code: "CONFIG_ERROR",
    message: expect.stringContaining(`"${key}"`),
  });
});

test.each([
  ["is missing", ["no-such-program"], "crash"],
  ["is killed", ["sh", "-c", "kill -9 $$"], "crash"],
  ["runs too long", { command: ["sleep", "60"], timeoutMs: 50 }, "timeout"],
])("a configured command that %s is a tool failure", async (_, tests, kind) => {
  const { error, data } = await serve(folder(config({ tests })).root);
  expect((await error(CHECKS)).code).toBe("TOOL_FAILURE");
  expect((await data("get_failure_status")).incidents).toMatchObject([{ tool: CHECKS, kind }]);
});

test("cancelling ends the whole process tree, even one that ignores SIGTERM", async () => {
  const project = folder(config({ tests: TREE }));
  const { call, data } = await serve(project.root);
  const stop = new AbortController();
  const onprogress = vi.fn();
  const running = call(CHECKS, { checks: ["tests"] }, { signal: stop.signal, onprogress });
  await vi.waitFor(() => expect(project.read("pid")).toMatch(/\d\n/), 10_000);
  stop.abort();
  await expect(running).rejects.toThrow(/abort/i);
  await vi.waitFor(() => expect(isRunning(Number(project.read("pid")))).toBe(false), 10_000);
  expect(onprogress).toHaveBeenCalledWith({ progress: 0, total: 1, message: "tests" });
  expect((await data("get_failure_status")).incidents).toEqual([]);
});

test("a process that a check leaves behind does not hang it", async () => {
  const { status } = await check(config({ tests: ["sh", "-c", "sleep 600 &"] }));
  expect(status).toBe("passed");
});

test("long output is masked, bounded and can be paged", async () => {
  const script = `for (let n = 0; n < 60000; n++) console.log(n, "\\x1b[31mghp_" + "a1".repeat(18), "x".repeat(60)); process.exitCode = 1`;
  const { call, data } = await serve(folder(config({ tests: node(script) })).root);
  const result = await call(CHECKS, { checks: ["tests"] });
  expect(bytesOf(result)).toBeLessThanOrEqual(51_200);
  expect(noticeOf(result)).toContain("read_result");
  const jq_filter = `.checks[0].output | [contains("a1a1"), contains("left out"), contains("59999 [REDACTED]")]`;
  expect(await data(CHECKS, { checks: ["tests"], jq_filter })).toEqual([false, true, true]);
});

test("a Node project's scripts are detected, and fail when their tool is missing", async () => {
  const scripts = {
    lint: "no-such-linter .",
    test: 'echo "Error: no test specified" && exit 1',
    typecheck: "checker",
  };
  const project = folder({
    "package.json": `\uFEFF${JSON.stringify({ scripts })}`,
    "node_modules/.bin/checker": "#!/bin/sh\necho wrong type; exit 1\n",
  });
  chmodSync(join(project.root, "node_modules/.bin/checker"), 0o755);
  const { data } = await serve(project.root);
  expect((await data(CHECKS, { checks: ["type_check", "quality", "tests"] })).checks).toMatchObject(
    [
      { status: "failed", output: "wrong type" },
      { status: "failed", hint: expect.stringContaining("no-such-linter is not installed") },
      { status: "skipped", hint: expect.stringContaining("No command") },
    ],
  );
});

test("Python, Go and Rust projects in one root each get their command", async () => {
  const programs = ["ruff", "go", "cargo"].map((name) => `.venv/bin/${name}`);
  const project = folder({
    "pyproject.toml": "[tool.ruff]\n",
    "go.mod": "module m\n",
    "Cargo.toml": "",
    ...Object.fromEntries(programs.map((path) => [path, '#!/bin/sh\ntest "$1" != fmt\n'])),
  });
  for (const path of programs) chmodSync(join(project.root, path), 0o755);
  const { checks } = await (await serve(project.root)).data(CHECKS, {
    checks: ["format", "quality"],
  });
  expect(checks.map((row) => [row.status, row.command ?? row.hint.split(".")[0]])).toEqual([
    ["passed", "ruff format ."],
    ["failed", "go fmt ./..."],
    ["failed", "This check is required"],
    ["passed", "ruff check --no-fix ."],
    ["passed", "go vet ./..."],
    ["passed", "cargo clippy --workspace"],
  ]);
});
