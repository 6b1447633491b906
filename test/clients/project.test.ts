import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CLAUDE_CODE, CODEX } from "./harness/apps.js";
import { newProject } from "./project.js";
import { typing } from "./typing.js";

function twoRepositories(...flags) {
  const first = newProject(CODEX);
  const second = newProject(CODEX, { home: first.home });
  first.configure(...flags.map((flag) => flag.replace("FIRST", first.project)));
  second.entries.push(...first.entries);
  for (const place of [first, second]) {
    place.write("change.txt", "new\n");
    place.git("add", "change.txt");
  }
  const subjects = () => [first, second].map((place) => place.git("log", "-1", "--format=%s"));
  return { first, second, subjects };
}
const commit = (app) => app.call("sluice", "run_commit_procedure", { message: "Change" });

test("Codex commits where it works, though the entry was printed elsewhere", async () => {
  const { second, subjects } = twoRepositories();
  await second.session(function* () {
    expect((yield commit(CODEX)).text).toMatch(new RegExp(`${second.project}[^]*main`));
  });
  expect(subjects()).toEqual(["First", "Change"]);
});

test("an entry that pins another repository commits only if it says that it may", async () => {
  const pinned = twoRepositories("--root=FIRST");
  const { finished } = await pinned.second.session(function* () {
    expect((yield commit(CODEX)).text).toContain("ROOT_REFUSED");
  });
  expect([finished, ...pinned.subjects()]).toEqual([true, "First", "First"]);

  const allowed = twoRepositories("--root=FIRST", "--allow-other-repository");
  await allowed.second.session(function* () {
    yield commit(CODEX);
  });
  expect(allowed.subjects()).toEqual(["Change", "First"]);
});

test("search, history and commits follow Claude Code into a worktree", async () => {
  const place = newProject(CLAUDE_CODE);
  place.configure();
  const call = (tool, args = {}) => CLAUDE_CODE.call("sluice", tool, args);
  const { finished, output } = await place.session(function* () {
    expect((yield call("search_code", { query: "fitRows" })).text).toContain("rows.ts");
    yield { name: "EnterWorktree", input: { name: "side" } };
    writeFileSync(
      join(place.project, ".claude/worktrees/side/cart.ts"),
      "export function addToCart() {}\n",
    );
    yield CLAUDE_CODE.shell("git add cart.ts");
    expect((yield call("search_code", { query: "addToCart" })).text).toContain("cart.ts");
    expect((yield call("query_tools", { scope: "session" })).text).toContain("EnterWorktree");
    expect((yield commit(CLAUDE_CODE)).text).toContain("worktree-side");
  });
  expect(finished, output).toBe(true);
  expect(place.git("log", "-1", "--format=%s", "worktree-side")).toBe("Change");
});

test("just after /clear, the current session is not the one before", async () => {
  const place = newProject(CLAUDE_CODE);
  place.configure();
  const script = function* () {
    yield CLAUDE_CODE.shell("echo before-the-clear");
    yield "Done.";
    const calls = (scope) => CLAUDE_CODE.call("sluice", "query_tools", { scope });
    expect(yield calls("session")).toEqual({
      isError: false,
      text: expect.not.stringContaining("before-the-clear"),
    });
    expect((yield calls("project")).text).toContain("before-the-clear");
  };
  const interactive = typing(["First.", "/clear", "Second."]);
  const { finished, output } = await place.session(script, { interactive });
  expect(finished, output).toBe(true);
});
