import { readdirSync } from "node:fs";
import { join } from "node:path";
import { createFailureHandler } from "@mcp-sluice/failure";
import { expect, test } from "vitest";
import { runCommitProcedure } from "../src/index.js";
import { config, node, repository } from "./repository.js";
import { serve } from "./serve.js";

const ROADMAP = ".sluice/memory-bank/roadmap.md";
const BANK = { memoryBank: {} };

const commit = ({ root }, options = {}) =>
  runCommitProcedure({ root, message: "Change", ...options });
const through = (client) => (params, options) => client.callTool(params, undefined, options);

test("the tool runs every step in order, and commits the note, the entries and the archive", async () => {
  const project = repository({
    ...config({ tests: ["true"] }, {}, BANK),
    [ROADMAP]: "# Roadmap\n\n## Planned\n\n- [ ] Ship [it](../plans/ship%20it.md#goal)\n",
    ".sluice/plans/ship it.md": "# Ship\n\n**Status:** Complete\n\nSee [next](next.md).\n",
    ".sluice/plans/archive/ship it.md": "# An older one\n",
    ".sluice/plans/next.md": "# Next\n\n**Status**: OPEN\n",
  });
  project.stage({ "a.txt": "a" });
  const { data } = await serve(project.root);
  const args = { message: "Ship", note: "Shipped\nit", add_entry: "Rest", complete_entry: "ship" };
  const { steps } = await data("run_commit_procedure", args);

  expect(steps.map(({ step, status }) => `${step.split(" ")[0]} ${status}`).join()).toBe(
    "0 skipped,1 skipped,1.5 skipped,2 skipped,3 skipped,4 passed,5 passed,6 passed," +
      "7 passed,8 passed,9 passed,10 passed,commit passed",
  );
  expect(project.git("status", "--short")).toBe("");
  expect(project.read(ROADMAP)).toBe(
    "# Roadmap\n\n## Planned\n\n- [ ] Rest\n- [x] Ship [it](../plans/archive/ship%20it-2.md#goal)\n",
  );
  expect(project.read(".sluice/plans/archive/ship it-2.md")).toContain("[next](../next.md)");
  expect(project.read(".sluice/memory-bank/progress.md")).toMatch(
    /^- \d{4}-\d\d-\d\d: Shipped it\n$/,
  );
});

test("the staged memory bank is validated, and a second run repeats no edit", async () => {
  const project = repository(config({}, {}, BANK));
  project.stage({ [ROADMAP]: "# Roadmap\n\nDue 2026-02-30\n" });
  project.write({ [ROADMAP]: "# Roadmap\n\nDue 2026-02-28\n" });
  const options = { note: "Once", addEntry: "Also once" };
  await expect(commit(project, options)).rejects.toThrow("2026-02-30 is an impossible date");
  expect(project.git("show", `:${ROADMAP}`)).not.toContain("once");

  project.git("add", ROADMAP);
  await commit(project, options);
  expect(project.git("grep", "-ic", "once", "HEAD")).toMatch(/progress.md:1\n.*roadmap.md:1\n$/);
});

test("an open plan in the archive fails, but only with a configured memory bank", async () => {
  const project = repository({ ".sluice/plans/archive/a.md": "Status: IN PROGRESS\n" });
  project.stage({ "a.txt": "a" });
  await commit(project);
  project.stage(config({}, {}, BANK));
  await expect(commit(project)).rejects.toThrow('Step "8 check archive" failed');
});

test("our plan and blocker fail no later commit, and the link follows the plan", async () => {
  const project = repository({
    ...config({ tests: ["no-such-program", "2026/13/45", "src/gone.ts"] }, {}, BANK),
    [ROADMAP]: "# Roadmap\n\n## Blockers (ASAP Priority)\n\n* One\n",
  });
  project.stage({ "a.txt": "a" });
  await expect(commit(project)).rejects.toMatchObject({ code: "TOOL_FAILURE" });
  const { data, error } = await serve(project.root);
  expect((await error("run_commit_procedure", { message: "x" })).code).toBe("WORKFLOW_HALTED");
  expect(await data("get_failure_status")).toMatchObject({
    halted: true,
    incidents: [{ step: "4 tests", violations: [{ attempt: "run_commit_procedure" }] }],
  });

  await createFailureHandler({ root: project.root }).resolve({ all: true });
  project.write(config({}, {}, BANK));
  project.git("add", "--all");
  await commit(project);
  const [plan] = readdirSync(join(project.root, ".sluice/plans/archive"));
  expect(project.git("show", `HEAD:${ROADMAP}`)).toContain(`(../plans/archive/${plan})\n* One\n`);
  expect(project.git("status", "--short")).toBe("");
});

test.each([false, true])(
  "steps go to a server (structured: %s), whose cut replies still count",
  async (structured) => {
    const noisy = (code) =>
      node(`console.log("a line\\n".repeat(1e5)); process.exitCode = ${code}`);
    const project = repository(config({ quality: noisy(0), tests: noisy(1) }, {}, BANK));
    project.stage({ "a.txt": "a" });
    const callTool = through((await serve(project.root, { structured })).client);
    await expect(commit(project, { callTool })).rejects.toThrow('Step "4 tests" failed');

    project.stage(config({}, {}, BANK));
    await expect(commit(project, { callTool, completeEntry: "timeout" })).rejects.toMatchObject({
      code: "NOT_FOUND",
    });
    await commit(project, { callTool, addEntry: "Next" });
    expect(project.git("show", `HEAD:${ROADMAP}`)).toContain("- [ ] Next");
  },
);

const answer = (text, isError = false) => ({ isError, content: [{ type: "text", text }] });
const passed = {
  status: "passed",
  warnings: [],
  checks: [{ check: "fix_errors", status: "passed" }],
};

test.each([
  ["crash", () => answer('{"error":{"code":"TOOL_FAILURE","message":"broken"}}', true)],
  ["connection", (client, params) => client.callTool(params)],
  ["malformed_json", () => answer('{"status":"pas')],
  ["bad_response", () => ({ content: [] })],
  ["bad_response", () => answer(JSON.stringify(passed))],
])("a server's %s halts the project", async (kind, fault) => {
  const project = repository();
  project.stage({ "a.txt": "a" });
  const { client } = await serve(project.root);
  async function callTool(params) {
    const reply = fault(client, params);
    await client.close();
    return reply;
  }
  await expect(commit(project, { callTool })).rejects.toMatchObject({ code: "TOOL_FAILURE" });
  expect(await createFailureHandler({ root: project.root }).status()).toMatchObject({
    halted: true,
    incidents: [{ kind, step: "0 fix errors" }],
  });
  expect(project.commits()).toBe(0);
});
