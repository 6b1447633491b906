import { execFileSync } from "node:child_process";
import { realpathSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { errorOf, scratchFolder } from "../../../test/helpers.js";
import { project, serve, use, user } from "./fixtures.js";

const sessionIn = (cwd, id) => ({
  [`../${cwd.replace(/[^a-z\d]/gi, "-")}/${id}.jsonl`]: [use(id, "Bash", {}, { cwd })],
});
const files = () => ({
  ...sessionIn("/w/app", "main"),
  ...sessionIn("/w/app/src", "below"),
  ...sessionIn("/w/app/.claude/worktrees/x", "worktree"),
  ...sessionIn("/w/app-2", "other"),
});

test("a repository has its subfolders and worktrees, and a note says what a project lacks", async () => {
  const history = await project(files());
  expect(await history.ids()).toEqual(["main"]);
  expect(await history.notes()).toMatch(/2 claude-code sessions in .* scope: "repository"/);
  expect(await history.ids({ scope: "repository" })).toEqual(["worktree", "below", "main"]);
  expect(await history.notes("query_tools", { scope: "repository" })).toBe("");
  expect(await history.ids({ session_id: "work" })).toEqual(["worktree"]);
});

test("git's worktrees are found wherever they lie, from any of them", async () => {
  const top = realpathSync(scratchFolder());
  const [main, linked] = [join(top, "main"), join(top, "linked")];
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=a", "-c", "user.email=a@b.c", ...args]);
  git("init", "-q", main);
  git("-C", main, "commit", "-q", "--allow-empty", "-m", "first");
  git("-C", main, "worktree", "add", "-q", linked);
  const all = { ...sessionIn(main, "a"), ...sessionIn(linked, "b"), ...sessionIn(top, "c") };
  for (const root of [main, linked, join(main, "src")]) {
    expect(await (await project(all, { root })).ids({ scope: "repository" })).toEqual(["b", "a"]);
  }
});

test("other projects need the option, by any way of asking", async () => {
  const history = await project(files());
  const { configDir } = history;
  const refusal = errorOf(await history.call("query_tools", { scope: "all" }));
  expect(refusal.suggestion).toContain("--history-all-projects");
  expect(errorOf(await history.call("query_tools", { session_id: "other" })).code).toBe(
    "NOT_FOUND",
  );
  for (const root of ["/", process.env.HOME]) {
    const wide = await serve({ root, configDir });
    expect(errorOf(await wide.call("query_tools", { scope: "repository" })).code).toBe(
      "VALIDATION_ERROR",
    );
  }
  const allowed = await serve({ root: "/w/app", configDir, allProjects: true });
  expect(await allowed.ids({ scope: "all" })).toHaveLength(4);
  expect(await allowed.ids()).toEqual(["main"]);
});

test("several config folders are read as one", async () => {
  const [a, b] = [
    await project({ "a.jsonl": [use("a")] }),
    await project({ "b.jsonl": [use("b")] }),
  ];
  const history = await serve({ root: "/w/app", configDir: `${a.configDir}, ${b.configDir}` });
  expect(await history.ids()).toEqual(["b", "a"]);
});

test("the start of a session's id will do, unless it is that of several", async () => {
  const history = await project({ "abcd-1.jsonl": [use("a")], "abcd-22.jsonl": [use("b")] });
  expect(await history.ids({ session_id: "ABCD-2" })).toEqual(["b"]);
  expect(errorOf(await history.call("query_tools", { session_id: "abcd" })).suggestion).toContain(
    "abcd-22",
  );
});

test("the project's state names a real session, and an orphan's id can still be passed on", async () => {
  const history = await project({
    "s.jsonl": [user("go")],
    "agent-1.jsonl": [user("Warmup", { sessionId: "never-begun" }), use("a")],
  });
  expect((await history.rows("query_project_state"))[0].session_id).toBe("s");
  expect(await history.ids({ session_id: "never-begun" })).toEqual(["a"]);
});

test("since and until take a day, an instant or an age, and turns keep their numbers", async () => {
  const at = (id, timestamp) => use(id, "Bash", {}, { timestamp });
  const history = await project({
    "old.jsonl": [at("a", "2020-03-01T10:00:00Z"), at("b", "2020-03-02T23:59:59Z")],
    "new.jsonl": [at("c", new Date().toISOString())],
  });
  expect(await history.calls({ since: "2020-03-02", until: "2020-03-02" })).toMatchObject([
    { Turn: 2 },
  ]);
  expect(await history.ids({ until: "2020-03-01T11:00+01:00" })).toEqual(["a"]);
  expect(await history.stats({ since: "7d" })).toMatchObject({ SessionCount: 1, ToolCallCount: 1 });
  for (const args of [
    { since: "last week" },
    { until: "2020-02-30" },
    { since: "1d", until: "2d" },
  ]) {
    expect(errorOf(await history.call("query_tools", args)).code).toBe("VALIDATION_ERROR");
  }
});
