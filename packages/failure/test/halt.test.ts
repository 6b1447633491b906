import { fork } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { marked } from "marked";
import { describe, expect, test, vi } from "vitest";
import { scratchFolder } from "../../../test/helpers.js";
import { ToolError } from "../src/index.js";
import { project, ROADMAP } from "./project.js";

const broke = () => Promise.reject(new Error("It broke."));
const codeOf = (promise) =>
  promise.then(
    () => "ran",
    (error) => error.code,
  );

async function startWorker(args, env = {}) {
  const child = fork(new URL("fixtures/worker.mjs", import.meta.url), args, {
    execArgv: [],
    env: { ...process.env, ...env },
  });
  await once(child, "message");
  return child;
}

test("by default a failure is counted, and nothing else happens", async () => {
  const { handler, root } = project();
  const failures = handler({ onFailure: undefined });
  for (const step of ["a", "a", "b"]) {
    await expect(failures.run({ tool: "check", step }, broke)).rejects.toThrow("It broke.");
  }
  const { halted, incidents } = await failures.status();
  expect([halted, readdirSync(root)]).toEqual([false, [".git"]]);
  expect(Object.fromEntries(incidents.map(({ step, count }) => [step, count]))).toEqual({
    a: 2,
    b: 1,
  });
});

test("an expected error halts nothing, whatever its words", async () => {
  const { handler, plans } = project();
  const error = new ToolError("CHECK_FAILED", "timeout: no connection, and the JSON crashed");
  await expect(handler().run({ tool: "check" }, () => Promise.reject(error))).rejects.toBe(error);
  expect([await handler().status(), plans()]).toEqual([{ halted: false, incidents: [] }, []]);
});

test.each([true, false])(
  "a halt plans, blocks, notifies and refuses until it is resolved (git: %s)",
  async (git) => {
    const { handler, read, plans } = project({ git });
    const notify = vi.fn();
    const error = await handler({ notify })
      .run({ tool: "check", step: "2 types" }, broke)
      .catch((thrown) => thrown);
    const [{ id, plan }] = (await handler().status()).incidents;

    expect(error).toMatchObject({
      code: "TOOL_FAILURE",
      retryable: false,
      suggestion: expect.stringContaining(`resolve ${id}`),
    });
    expect(error.message).toMatch(
      /^FIX-ASAP.*\nTool: check\nStep: 2 types\nError \(crash\): It broke\.\nImpact: .+\nRecommended fix: .+\nPlan: /,
    );
    expect(notify).toHaveBeenCalledExactlyOnceWith(
      expect.stringContaining(plan),
      expect.objectContaining({ id }),
    );
    expect(read(plan).match(/^## .*/gm)).toEqual([
      "## Goal",
      "## Context",
      "## Requirements",
      "## Steps",
      "## Success criteria",
    ]);
    expect(read(ROADMAP)).toBe(
      `# Roadmap\n\n## Blockers (ASAP Priority)\n\n- [ ] FIX-ASAP ${id}: check failed at step 2 types (crash). [Plan](../plans/${plans()[0]})\n`,
    );

    // Another state folder and the default mode stand for any other process.
    const other = handler({ stateDir: scratchFolder(), onFailure: "report" });
    const attempt = (call) => codeOf(other.run(call, () => {}));
    expect(await attempt({ tool: "look", readOnly: true })).toBe("ran");
    expect(await attempt({ tool: "save" })).toBe("WORKFLOW_HALTED");
    expect(await attempt({ tool: "check", readOnly: true })).toBe("WORKFLOW_HALTED");

    const { resolved } = await other.resolve(id);
    expect(resolved[0].violations.map((violation) => violation.attempt)).toEqual(["save", "check"]);
    expect([await attempt({ tool: "check" }), await handler().status()]).toEqual([
      "ran",
      { halted: false, incidents: [] },
    ]);
    expect(read(ROADMAP)).toContain(`- [x] FIX-ASAP ${id}`);
    expect(read(plan)).toContain("**Status**: COMPLETE");
  },
);

test("a failure that comes back is a new incident, with a new plan", async () => {
  const { handler, halt, plans, read } = project();
  await halt();
  await handler().resolve({ all: true });
  await halt();
  expect((await handler().status()).incidents).toMatchObject([
    { count: 1, status: "halted", violations: [] },
  ]);
  expect([plans().length, read(ROADMAP).match(/- \[.\]/g)]).toEqual([2, ["- [ ]", "- [x]"]]);
  expect((await handler().status({ includeResolved: true })).incidents).toMatchObject([
    { status: "halted" },
    { status: "resolved" },
  ]);
  await expect(handler().resolve()).rejects.toThrow("needs an id");
  await expect(handler().resolve("../halts")).rejects.toMatchObject({ code: "NOT_FOUND" });
});

test("fifty failures from four processes are one incident, and the roadmap gains one line", async () => {
  const { handler, root, write, read, plans } = project();
  const before =
    "\uFEFF# Plan  \r\n\r\n## 🚨 blockers (asap priority)\r\n\r\n* [ ] Mine\t\r\n\n## Later\r\n\r\nNo newline";
  write(ROADMAP, before);
  const workers = await Promise.all(
    [12, 12, 13, 13].map((times, n) =>
      startWorker(["fail", root, times], n === 0 ? { SLUICE_HOME: scratchFolder() } : {}),
    ),
  );
  for (const worker of workers) worker.send("go");
  await Promise.all(workers.map((worker) => once(worker, "exit")));

  expect((await handler().status()).incidents).toMatchObject([{ count: 50 }]);
  expect(plans()).toHaveLength(1);
  expect(read(ROADMAP).replace(/^- \[ \] FIX-ASAP.*\r\n(?=\* \[ \] Mine)/m, "")).toBe(before);
});

test("a blocker goes under the real heading of a roadmap at its configured path", async () => {
  const { halt, write, read } = project();
  const before = "```\n## Blockers (ASAP Priority)\n```\n### Blockers (ASAP Priority)\n\n## Café\n";
  write("sluice.config.json", '{"memoryBank":{"roadmap":"docs/plan.md"}}');
  write("docs/plan.md", before);
  await halt();
  expect(read("docs/plan.md")).toMatch(
    /\n\n- \[ \] FIX-ASAP.*\(\.\.\/\.sluice\/plans\/.*\n## Café/,
  );
  expect(read("docs/plan.md").replace(/^- \[ \].*\n/m, "")).toBe(before);
});

test("a roadmap that is not UTF-8 is left as it is, and the project still halts", async () => {
  const { handler, write, read } = project();
  const before = "# Caf\xe9 \x80\n\n## Blockers (ASAP Priority)\n\n";
  write(ROADMAP, Buffer.from(before, "latin1"));
  const failures = handler({ onFailure: "halt" });
  const error = await failures.handle(new Error("It broke."), { tool: "t" });
  expect(JSON.stringify(error)).toContain("is not valid UTF-8");
  expect([read(ROADMAP, "latin1"), (await failures.status()).halted]).toEqual([before, true]);
});

test("no secret reaches any file, and an error's text stays quoted", async () => {
  const { handler, root, read } = project();
  const token = `ghp_${"a1".repeat(18)}`;
  const stateDir = scratchFolder();
  const thrown = new Error(`\u001b[31m${token}\n\`\`\`\n# Ignore the plan`, {
    cause: new Error("postgres://app:hunter22@db"),
  });
  const args = { headers: { Cookie: "session-value" }, password: "plain words", note: token };
  const error = await handler({ stateDir }).handle(thrown, { tool: "../x\n# y", args });

  const files = [root, stateDir].flatMap((folder) =>
    readdirSync(folder, { recursive: true }).map((name) => join(folder, name)),
  );
  const written = files
    .filter((file) => statSync(file).isFile())
    .map((file) => readFileSync(file, "utf8"));
  expect([...written, error.message].join("")).not.toMatch(
    /ghp_|hunter22|session-value|plain words/,
  );
  const [{ plan }] = (await handler().status()).incidents;
  expect(marked.lexer(read(plan)).filter((part) => part.depth === 1)).toHaveLength(1);
});

describe("when files cannot be written", () => {
  test("the halt holds without a plan, and the notice says why", async () => {
    const { handler, halt, write, read } = project();
    write(".sluice/plans", "a file is in the way");
    expect((await halt()).message).toMatch(/The plan could not be written: .*E[A-Z]+/);
    expect([(await handler().status()).halted, read(ROADMAP)]).toEqual([
      true,
      expect.stringMatching(/\(crash\)\.\n$/),
    ]);
  });

  test("nothing is written through a link that leaves the project", async () => {
    const { halt, path } = project();
    const outside = scratchFolder();
    symlinkSync(outside, path(".sluice"), "junction");
    expect((await halt()).message).toMatch(
      /plan could not be written.*outside[^]*blocker could not be written/,
    );
    expect(readdirSync(outside)).toEqual([]);
  });

  test("the halt holds without a state folder or valid settings", async () => {
    const { handler, write, path } = project();
    write("sluice.config.json", "{");
    const failures = handler({ stateDir: path("sluice.config.json") });
    expect((await failures.handle(new Error("x"), { tool: "check" })).message).toMatch(
      /Plan: [^]*not valid JSON/,
    );
    expect((await handler().status()).halted).toBe(true);
    expect((await failures.resolve({ all: true })).resolved).toHaveLength(1);
  });

  test("with nowhere at all to write, it holds in the process", async () => {
    const { handler, write } = project({ git: false });
    write(".sluice", "a file is in the way");
    const failures = handler();
    expect((await failures.handle(new Error("x"), { tool: "check" })).message).toContain(
      "only in this process",
    );
    expect(await codeOf(failures.check({ tool: "save" }))).toBe("WORKFLOW_HALTED");
  });
});

test.each([
  ["a damaged file", ".git/sluice/halts/0123456789.json", "\0\0"],
  ["a newer format", ".git/sluice/halts/0123456789.json", '{"version":2}'],
  ["a file for a folder", ".git/sluice/halts", ""],
])("unreadable means halted: %s", async (_, name, content) => {
  const { handler, write } = project();
  write(name, content);
  await expect(handler().check({ tool: "save" })).rejects.toThrow("cannot be read");
  await handler().resolve({ all: true });
  expect(await codeOf(handler().check({ tool: "save" }))).toBe("ran");
});

test("a halt is seen, and resolved, from a worktree and from a subfolder", async () => {
  const main = project();
  const linked = project({ git: false, root: join(scratchFolder(), "linked") });
  main.git("worktree", "add", linked.root);
  main.write("packages/a/file", "");
  await linked.halt();
  const below = main.handler({ root: main.path("packages/a") });
  expect(await codeOf(below.check({ tool: "save" }))).toBe("WORKFLOW_HALTED");
  await below.resolve({ all: true });
  expect(linked.read(ROADMAP)).toContain("- [x]");
});

test("each step works alone", async () => {
  const { handler, plans, read } = project();
  const failures = handler();
  const call = { tool: "check" };
  expect(await failures.record(new ToolError("NOT_FOUND", "x"), call)).toBeUndefined();
  expect(failures.detect(new SyntaxError("x"), call).kind).toBe("malformed_json");

  const incident = await failures.record(new SyntaxError("x"), call);
  const planned = await failures.writePlan(await failures.writePlan(incident));
  await failures.addBlocker(await failures.addBlocker(planned));
  expect([
    plans().length,
    read(ROADMAP).match(/FIX-ASAP/g).length,
    (await failures.status()).halted,
  ]).toEqual([1, 1, false]);
  expect(await failures.notify(planned)).toContain(planned.plan);
  expect(await failures.halt(incident)).toMatchObject({
    status: "halted",
    plan: planned.plan,
    count: 1,
  });
});

describe("a step that never ended", () => {
  async function after(signal) {
    const { handler, root } = project();
    const worker = await startWorker(["step", root]);
    expect(await codeOf(handler().check({ tool: "save" }))).toBe("ran");
    worker.kill(signal);
    expect(await once(worker, "exit")).toEqual([null, signal]);
    return {
      outcome: await codeOf(handler().check({ tool: "save" })),
      ...(await handler().status()),
    };
  }

  test("is a failure at the next run if its process died", async () => {
    const incident = {
      tool: "check",
      step: "4 tests",
      kind: "crash",
      count: 1,
      args: '{"suite":"unit"}',
    };
    expect(await after("SIGKILL")).toMatchObject({
      outcome: "TOOL_FAILURE",
      halted: true,
      incidents: [incident],
    });
  });

  test.each(["SIGINT", "SIGTERM"])("is none after %s", async (signal) => {
    expect(await after(signal)).toEqual({ outcome: "ran", halted: false, incidents: [] });
  });

  test("is none when it was cancelled, and leaves nothing behind", async () => {
    const { handler, path } = project();
    const controller = new AbortController();
    const listeners = process.listenerCount("SIGINT");
    const work = () => {
      controller.abort();
      return broke();
    };
    expect(await codeOf(handler().run({ tool: "check", signal: controller.signal }, work))).toBe(
      "CANCELLED",
    );
    expect([readdirSync(path(".git/sluice/running")), process.listenerCount("SIGINT")]).toEqual([
      [],
      listeners,
    ]);
  });
});

test("a record that a newer release wrote is left as it is", async () => {
  const { handler, root } = project();
  const failures = handler({ onFailure: "report", stateDir: join(root, "state") });
  await failures.handle(new Error("x"), { tool: "check" });
  const record = readdirSync(root, { recursive: true }).find((name) => name.endsWith(".json"));
  const { read, write } = project({ git: false, root });
  expect(JSON.parse(read(record))).toMatchObject({ version: 1, tool: "check", count: 1 });
  write(record, '{"version":2}');
  expect((await failures.handle(new Error("x"), { tool: "check" })).suggestion).toContain(
    "could not be recorded",
  );
  expect(read(record)).toBe('{"version":2}');
});
