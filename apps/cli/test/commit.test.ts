import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test, vi } from "vitest";
import {
  config,
  folder,
  isRunning,
  repository,
} from "../../../packages/tools-commit/test/repository.js";
import { CLI, launch, sluice } from "../../../test/cli.js";
import { errorOf } from "../../../test/helpers.js";

const TSC = fileURLToPath(new URL("../../../node_modules/typescript/bin/tsc", import.meta.url));
const FAULT = new URL("fixtures/commit-fault.mjs", import.meta.url).href;
const ROADMAP = ".sluice/memory-bank/roadmap.md";
const STEPS = { type_check: "2 type check", tests: "4 tests", roadmap: "6 roadmap update" };
const KINDS = ["crash", "timeout", "connection", "malformed_json", "bad_response"];

function run({ root }, ...args) {
  return sluice(args, { cwd: root });
}

function incidents(project) {
  return JSON.parse(run(project, "failures", "list", "--json").stdout).incidents;
}

function start({ root }, args, env = {}) {
  const child = spawn(process.execPath, [CLI, ...args], {
    cwd: root,
    env: { ...process.env, ...env },
  });
  const stderr = child.stderr.setEncoding("utf8").toArray();
  const ended = once(child, "close").then(async ([status]) => ({
    status,
    stderr: (await stderr).join(""),
  }));
  return { child, ended };
}

test("a type error fails with exit 1 and no incident; once fixed, the commit is made", () => {
  const project = repository(
    config({ type_check: [process.execPath, TSC, "--noEmit", "--lib", "es5", "a.ts"] }),
  );
  project.stage({ "a.ts": 'const connectionTimeout: number = "JSON";\n' });
  const failed = run(project, "commit", "-m", "Add a");
  expect(failed).toMatchObject({ status: 1, stdout: "" });
  expect(failed.stderr.match(/a\.ts.*TS2322/g)).toHaveLength(1);
  expect([incidents(project), project.commits(), project.has(".sluice")]).toEqual([[], 1, false]);

  project.stage({ "a.ts": "const connectionTimeout: number = 1;\n" });
  const made = sluice(["commit", "--root", project.root, "-m", "Add a", "-m", "Why."]);
  expect(made).toMatchObject({ status: 0, stdout: project.git("rev-parse", "HEAD") });
  expect(project.git("log", "-1", "--format=%B")).toBe("Add a\n\nWhy.\n\n");
  expect(run(project, "commit").status).toBe(2);
});

const CASES = KINDS.flatMap((kind) => Object.keys(STEPS).map((step) => [kind, step]));

test.concurrent.for(CASES)(
  "%s at %s halts, with a plan and a blocker",
  async ([kind, step], { expect }) => {
    const real = {
      crash: ["sh", "-c", "kill -9 $$"],
      timeout: { command: ["sleep", "60"], timeoutMs: 50 },
    };
    const command = step === "roadmap" ? undefined : real[kind];
    const checks = {
      type_check: ["true"],
      quality: ["true"],
      tests: ["true"],
      ...(command && { [step]: command }),
    };
    const limits = kind === "timeout" && !command ? { stepTimeoutMs: 6000 } : {};
    const project = repository(
      config(checks, { markdownLint: false, ...limits }, { memoryBank: {} }),
    );
    project.stage({ "a.txt": "a" });

    const args = ["commit", "-m", "Add a", "--add-entry", "Next"];
    const env = command ? {} : { NODE_OPTIONS: `--import=${FAULT}`, FAULT: `${kind} ${step}` };
    const first = await start(project, args, env).ended;
    // When Sluice itself is killed, it is the next run that reports it.
    const last = kind === "crash" && !command ? await start(project, args).ended : first;

    expect(last.status).toBe(3);
    expect(last.stderr).toContain("FIX-ASAP");
    expect(last.stderr).toContain(STEPS[step]);
    expect(project.commits()).toBe(1);
    expect(readdirSync(join(project.root, ".sluice/plans"))).toHaveLength(1);
    expect(project.read(ROADMAP).match(/FIX-ASAP.*/g)).toEqual([
      expect.stringContaining(`${STEPS[step]} (${kind})`),
    ]);
  },
);

test("a halt holds for other processes and for git, until it is resolved", async () => {
  const project = repository(config({ tests: ["no-such-program"] }, {}, { memoryBank: {} }));
  project.stage({ "a.txt": "a" });
  run(project, "hook", "install");
  expect(run(project, "commit", "-m", "Add a").status).toBe(3);

  project.stage(config({ tests: ["true"] }, {}, { memoryBank: {} }));
  const refused = run(project, "commit", "-m", "Add a");
  expect(refused.status).toBe(3);
  expect(refused.stderr).toMatch(/^sluice: WORKFLOW_HALTED/);
  const { call } = await launch(["--root", project.root, "--tools", "commit"]);
  expect(errorOf(await call("run_commit_procedure", { message: "x" })).code).toBe(
    "WORKFLOW_HALTED",
  );
  expect(() => project.git("commit", "--no-verify", "-m", "Add a")).toThrow(/halt/i);
  expect(incidents(project)[0].violations).toHaveLength(3);

  run(project, "failures", "resolve", "--all");
  expect((await call("run_commit_procedure", { message: "Add a" })).isError).toBeFalsy();
  expect(project.git("show", "--name-only", "--format=")).toBe("a.txt\nsluice.config.json\n");
  expect(project.read(ROADMAP)).toMatch(/- \[x\] FIX-ASAP.*plans\/archive\//);
});

test.each([
  ["SIGINT", 130, []],
  ["SIGKILL", null, [{ kind: "crash", step: "1 format" }]],
])("%s in the middle of a fixer loses no work", async (signal, status, expected) => {
  const outside = folder();
  const script = `: > a.txt; echo $$ > ${outside.root}/pid; exec sleep 60`;
  const project = repository(config({ format: ["sh", "-c", script] }));
  project.stage({ "a.txt": "staged" });
  project.write({ "a.txt": "unstaged" });
  const { child, ended } = start(project, ["commit", "-m", "Add a"], { TMPDIR: outside.root });
  await vi.waitFor(() => expect(outside.read("pid")).toMatch(/\d\n/), 20_000);
  const fixer = Number(outside.read("pid"));
  child.kill(signal);

  expect((await ended).status).toBe(status);
  if (signal === "SIGKILL") process.kill(fixer);
  else expect([isRunning(fixer), readdirSync(outside.root)]).toEqual([false, ["pid"]]);
  expect([project.git("show", ":a.txt"), project.read("a.txt")]).toEqual(["staged", "unstaged"]);
  expect(incidents(project)).toMatchObject(expected);
});
