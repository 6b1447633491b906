import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { SEED, scratchFolder } from "../../../test/helpers.js";
import { DIALECTS } from "../../storage/test/databases.js";
import { exportReviews, importReviews, reviewTools, stagedApproval } from "../src/index.js";
import { newRepository, numbered } from "./repository.js";
import { idea, newStorage, revision, verdict, WORK, work } from "./team.js";

function callerOn(storage, actor, root?) {
  const tools = reviewTools({ storage, actor, root });
  return (name, args) => tools.find((tool) => tool.name === name).call(args);
}

async function teamAt(root, dialect = "sqlite") {
  const storage = await newStorage(dialect);
  const [ann, rob] = [callerOn(storage, "ann", root), callerOn(storage, "rob")];
  await ann("create_project", { id: "p", name: "P" });
  return {
    storage,
    ann,
    rob,
    submit: async (gitDiff) =>
      (await ann("submit_work", work({ content: undefined, gitDiff }))).workItem,
    update: (gitDiff) => ann("update_work", revision({ content: undefined, gitDiff })),
    read: async (args?) => (await rob("get_work_detail", { ...WORK, ...args })).workItem,
  };
}

const pathsOf = ({ files }) => files.map((file) => file.path);

test("an untracked secret stays out of a review until it is staged", async () => {
  const repo = newRepository({ "a.txt": "a\n" });
  repo.write({ ".env": "A=hunter\n", "b [1]/.env.local": "A=hunter\n" });
  const { submit, update, read, storage } = await teamAt(repo.root);
  await expect(submit("working")).rejects.toThrow(/holds no change.*left out.*\.env/);

  repo.write({ "a.txt": "b\n", ".env.example": "A=\n" });
  await submit("working");
  expect(pathsOf(await read())).toEqual([".env.example", "a.txt"]);
  expect(JSON.stringify(await exportReviews(storage))).not.toContain("hunter");

  repo.git("add", ".env");
  await update("working");
  expect(pathsOf(await read())).toEqual([".env", ".env.example", "a.txt"]);
});

test.each([[[]], [["--sparse-index"]]])(
  "a new file outside a sparse checkout %j is the only change",
  async (flags) => {
    const repo = newRepository({ "a/x": "", "b/x": "" });
    repo.git("sparse-checkout", "set", ...flags, "a");
    repo.write({ "c/new": "" });
    const { submit, read } = await teamAt(repo.root);
    await submit("working");
    expect(pathsOf(await read())).toEqual(["c/new"]);
  },
);

test("every kind of file is listed with its counts, and can be read alone", async () => {
  const odd = 'a b/"é"\ttab\nline.txt';
  const repo = newRepository({
    "edit.txt": numbered(9),
    "old.txt": numbered(20, "moved"),
    "gone.txt": "bye\n",
    link: "was a file\n",
    "run.sh": "true\n",
  });
  repo.git("mv", "old.txt", "new.txt");
  for (const name of ["gone.txt", "link"]) rmSync(join(repo.root, name));
  symlinkSync("edit.txt", join(repo.root, "link"));
  chmodSync(join(repo.root, "run.sh"), 0o755);
  repo.stage({
    "edit.txt": `${numbered(8)}diff --git a/x b/x\r\nend`,
    "image.png": Buffer.from([137, 0, 1, 2]),
    "latin.txt": Buffer.from("café\n", "latin1"),
    [odd]: "odd\n",
  });
  const { submit, read } = await teamAt(repo.root);
  const baseCommit = repo.git("rev-parse", "HEAD");
  expect((await submit("staged")).git).toMatchObject({
    baseCommit,
    branch: "main",
    filesChanged: 8,
  });

  const { files, content } = await read();
  expect(files).toEqual([
    { path: odd, status: "added", additions: 1, deletions: 0 },
    { path: "edit.txt", status: "modified", additions: 2, deletions: 1 },
    { path: "gone.txt", status: "deleted", additions: 0, deletions: 1 },
    { path: "image.png", status: "added", additions: 0, deletions: 0, binary: true },
    { path: "latin.txt", status: "added", additions: 1, deletions: 0 },
    { path: "link", status: "modified", additions: 1, deletions: 1 },
    { path: "new.txt", oldPath: "old.txt", status: "renamed", additions: 0, deletions: 0 },
    { path: "run.sh", status: "modified", additions: 0, deletions: 0 },
  ]);
  const parts = await Promise.all(
    files.map(async ({ path }) => (await read({ file: path })).content),
  );
  expect(parts.join("")).toBe(content);
  expect(parts[1]).toBe(`${repo.git("diff", "--cached", "edit.txt")}\n`);
  expect(parts[4]).toContain("+caf\uFFFD\n");
  expect(parts[7]).toMatch(/^diff --git a\/run.sh/);
  await expect(read({ file: "nope" })).rejects.toThrow("not a file of this diff");
});

test("working has new files but no ignored ones, and leaves the repository as it was", async () => {
  const repo = newRepository({ "a.txt": "a\n", ".gitignore": "secret\n" });
  repo.stage({ "staged.txt": "s\n" });
  repo.write({ "a.txt": "b\n", "deep/new.txt": "n\n", secret: "x\n" });
  const state = () => [
    readdirSync(join(repo.root, ".git"), { recursive: true }),
    readFileSync(join(repo.root, ".git/index")),
  ];
  const before = state();
  const { submit, read } = await teamAt(repo.root);
  await submit("working");
  expect(pathsOf(await read())).toEqual(["a.txt", "deep/new.txt", "staged.txt"]);
  expect(state()).toEqual(before);
});

test("a first commit, a range and a root below the top are read", async () => {
  const repo = newRepository();
  repo.write({ "a.txt": "a\n" });
  const { submit, update, read } = await teamAt(repo.root);
  expect((await submit("working")).git).toMatchObject({ baseCommit: null, branch: "main" });

  const fork = repo.commit({});
  repo.git("switch", "--quiet", "--create", "topic");
  repo.commit({ "topic.txt": "t\n" });
  repo.git("switch", "--quiet", "main");
  repo.commit({ "main.txt": "m\n" });
  await update("main...topic");
  expect(await read()).toMatchObject({
    git: { baseCommit: fork, branch: "topic" },
    files: [{ path: "topic.txt" }],
  });
  await update("main..topic");
  expect(pathsOf(await read())).toEqual(["main.txt", "topic.txt"]);

  repo.stage({ "app/in.txt": "i\n", "out.txt": "o\n" });
  const below = await teamAt(join(repo.root, "app"));
  await below.submit("staged");
  await below.rob("submit_review", verdict("approve"));
  expect(pathsOf(await below.read())).toEqual(["app/in.txt"]);
  expect((await stagedApproval(below.storage, join(repo.root, "app"))).approved).toBe(false);
  repo.git("rm", "--quiet", "--cached", "out.txt");
  expect((await stagedApproval(below.storage, join(repo.root, "app"))).approved).toBe(true);
});

test("a revision is never an option, and no diff program runs", async () => {
  const repo = newRepository({ "a.txt": "a\n", ".gitattributes": "*.txt diff=mine\n" });
  const mark = join(scratchFolder(), "mark");
  for (const key of ["diff.external", "diff.mine.command", "diff.mine.textconv"]) {
    repo.git("config", key, `touch ${mark};:`);
  }
  repo.git("config", "diff.noprefix", "true");
  repo.git("config", "color.ui", "always");
  repo.write({ "a.txt": "b\n" });
  const { submit, read } = await teamAt(repo.root);
  const option = `--output=${mark}`;
  for (const bad of [option, `${option}..HEAD`, `HEAD..${option}`, "HEAD", "^HEAD..", "a\0..b"]) {
    await expect(submit(bad), bad).rejects.toMatchObject({ code: "VALIDATION_ERROR" });
  }
  await submit("working");
  expect((await read()).content).toContain("--- a/a.txt\n+++ b/a.txt\n@@ -1 +1 @@\n-a\n+b\n");
  expect(existsSync(mark)).toBe(false);
});

test("no attribute hides the change of a text file, in a linked checkout or below the top", async () => {
  const repo = newRepository({ ".gitattributes": "*.js -diff\n", "[a]/b.js": "b\n", "a/c": "c\n" });
  const linked = join(scratchFolder(), "linked");
  repo.git("worktree", "add", "--quiet", linked);
  repo.commit({ "[a]/.gitattributes": "* binary\n", "[a]/b.js": "changed\n", "a/c": "other\n" });
  for (const [root, count] of [
    [repo.root, 3],
    [linked, 3],
    [join(repo.root, "[a]"), 2],
  ]) {
    const { submit, read } = await teamAt(root);
    await submit("main~1..main");
    const { content, files } = await read();
    expect(content).toContain("-b\n+changed\n");
    expect(files).toHaveLength(count);
  }
});

test("what cannot be read is refused with its cause", async () => {
  const { ann, rob, submit } = await teamAt(newRepository({ a: "a\n" }).root);
  await expect(submit("staged")).rejects.toThrow("holds no change");
  await expect(submit(undefined)).rejects.toThrow("either content or gitDiff");
  await expect(ann("submit_work", work({ gitDiff: "staged" }))).rejects.toThrow("either content");
  await expect(
    rob("submit_work", work({ content: undefined, gitDiff: "staged" })),
  ).rejects.toMatchObject({ code: "PERMISSION_DENIED" });
  await expect((await teamAt(scratchFolder())).submit("staged")).rejects.toMatchObject({
    code: "GIT_ERROR",
    suggestion: expect.stringContaining("--root"),
  });
});

test("past 4 MiB, the largest file keeps its counts and loses its lines", async () => {
  const repo = newRepository();
  repo.stage({ "big.txt": numbered(50_000, "x".repeat(90)), "small.txt": "s\n" });
  const { submit, read } = await teamAt(repo.root);
  await submit("staged");
  const { files, content } = await read();
  expect(files[0]).toMatchObject({ additions: 50_000, omitted: true });
  expect(content.length).toBeLessThan(500);
  expect((await read({ file: "small.txt" })).content).toMatch(/^diff --git a\/small.*\+s\n$/s);
});

test("the diff between two versions is one that git applies to the first", async () => {
  const text = fc
    .array(fc.constantFrom("a\n", "b\n", "-- c\n", "d\r\n", "e"), { minLength: 1, maxLength: 12 })
    .map((lines) => lines.join(""));
  const tree = fc.dictionary(fc.constantFrom("x", "y z", "dir/é"), text, { minKeys: 1 });
  const property = fc.asyncProperty(tree, tree, tree, async (base, first, second) => {
    const repo = newRepository(base);
    const stageOnly = (files) => {
      repo.git("rm", "-rfq", ".");
      repo.stage({ ...files, always: "new\n" });
      return repo.git("write-tree");
    };
    const { submit, update, read } = await teamAt(repo.root);
    const from = stageOnly(first);
    await submit("staged");
    const to = stageOnly(second);
    await update("staged");
    repo.git("read-tree", from);
    const { diff } = await read({ diffFromVersion: 1 });
    execFileSync("git", ["apply", "--cached", "--allow-empty", "--whitespace=nowarn"], {
      cwd: repo.root,
      input: diff,
    });
    expect(repo.git("write-tree")).toBe(to);
  });
  await fc.assert(property, { seed: SEED, numRuns: 10 });
});

test("a suggestion names a file and lines that the change has", async () => {
  const repo = newRepository({ "src/a.ts": numbered(9) });
  repo.stage({ "src/a.ts": numbered(5) });
  const { ann, rob, submit } = await teamAt(repo.root);
  await submit("staged");
  const at = (location) =>
    rob("submit_review", verdict("comment", { suggestions: [idea({ location })] }));
  await expect(at({ file: "a.ts" })).rejects.toMatchObject({
    suggestion: expect.stringContaining("src/a.ts"),
  });
  await expect(at({ file: "src/a.ts", startLine: 6 })).rejects.toThrow("has 5 lines");
  await expect(at({ startLine: 99_999, endLine: 5 })).rejects.toThrow("before startLine");
  await at({ file: "./src/a.ts", startLine: 6, endLine: 9, side: "old" });
  expect((await ann("get_review_feedback", WORK)).reviews).toMatchObject([
    { suggestions: [{ location: { file: "src/a.ts", startLine: 6, endLine: 9, side: "old" } }] },
  ]);
});

describe.each(DIALECTS)("on %s", (dialect) => {
  test("only the exact change of approved work counts as approved, also from a backup", async () => {
    const repo = newRepository({ "a.txt": numbered(20) });
    const { storage, ann, rob, submit, update, read } = await teamAt(repo.root, dialect);
    const reason = async () => (await stagedApproval(storage, repo.root)).reason;
    expect(await reason()).toBe("Nothing is staged.");
    repo.write({ "a.txt": numbered(21), "b.bin": Buffer.from([0, 1]) });
    await submit("working");
    repo.stage({});
    expect(await reason()).toContain("pending_review");
    await rob("submit_review", verdict("approve"));
    expect(await stagedApproval(storage, repo.root)).toEqual({ approved: true, ...WORK });

    repo.stage({ "a.txt": numbered(22), "b.bin": Buffer.from([0, 2]) });
    expect(await reason()).toContain("not exactly the change");
    await update("staged");
    const compared = await read({ diffFromVersion: 1 });
    expect(compared.diff).toContain(" line 21\n+line 22\n");
    expect(compared.files).toMatchObject([{ additions: 1, deletions: 0 }, { binary: true }]);
    await rob("submit_review", verdict("approve"));
    await ann("merge_work", WORK);

    const moved = await newStorage(dialect);
    await importReviews(moved, await exportReviews(storage));
    expect(await stagedApproval(moved, repo.root)).toEqual({ approved: true, ...WORK });
    const again = await callerOn(moved, "rob")("get_work_detail", { ...WORK, diffFromVersion: 1 });
    expect(again.workItem.diff).toBe(compared.diff);
    repo.stage({ "a.txt": numbered(21), "b.bin": Buffer.from([0, 1]) });
    expect(await reason()).toContain("is version 1 of work_001");
  });
});
