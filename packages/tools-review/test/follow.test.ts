import { rmSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { SEED } from "../../../test/helpers.js";
import { DIALECTS } from "../../storage/test/databases.js";
import { reviewTools } from "../src/index.js";
import { openDesk } from "../src/private.js";
import { newRepository, numbered } from "./repository.js";
import { idea, revision, teamOn, verdict, WORK, work } from "./team.js";

const ID = WORK.workItemId;

/** Submits what `prepare` stages, with a suggestion at each of the locations. */
async function reviewed(base, prepare, locations, dialect = "sqlite") {
  const repo = newRepository(base);
  const { storage, ann, rob } = await teamOn(dialect);
  const tools = reviewTools({ storage, actor: "ann", root: repo.root });
  const fromGit = (name, args) =>
    tools
      .find((tool) => tool.name === name)
      .call({ ...args, content: undefined, gitDiff: "staged" });
  prepare(repo);
  await fromGit("submit_work", work());
  const suggestions = locations.map((location) => idea({ location }));
  await rob.ok("submit_review", verdict("comment", { suggestions }));
  const update = async (files, removed = []) => {
    for (const path of removed) rmSync(join(repo.root, path));
    repo.stage(files);
    await fromGit("update_work", revision());
    return (await ann.ok("get_review_feedback", WORK)).reviews[0].suggestions;
  };
  return { repo, ann, rob, update, pat: await openDesk(storage, "pat") };
}

test("a comment stands on the same text in each later version, or is outdated and quotes it", async () => {
  const { ann, rob, submit } = await teamOn("sqlite");
  const line = fc.constantFrom("", "}", "return a;", "a\r", "let b;", "call(c);", "é");
  const edit = fc.tuple(fc.nat(20), fc.nat(3), fc.array(line, { maxLength: 3 }));
  const textOf = (lines) => `${["top", ...lines].join("\n")}\n`;
  const seen = { kept: 0, outdated: 0 };
  const property = fc.asyncProperty(
    fc.array(line, { minLength: 3, maxLength: 20, size: "max" }),
    fc.array(fc.array(edit, { maxLength: 3 }), { minLength: 1, maxLength: 3 }),
    async (first, updates) => {
      const item = { workItemId: (await submit({ content: textOf(first) })).id };
      const spans = first.map((_, n) => [n + 2, Math.min(first.length + 1, n + 2 + (n % 3))]);
      const suggestions = spans.map(([startLine, endLine]) =>
        idea({ location: { startLine, endLine } }),
      );
      await rob.ok("submit_review", verdict("comment", { ...item, suggestions }));
      const lines = [...first];
      for (const edits of updates) {
        for (const [at, removed, added] of edits) lines.splice(at, removed, ...added);
        await ann.ok("update_work", revision({ ...item, content: textOf(lines) }));
        const { reviews } = await ann.ok("get_review_feedback", item);
        for (const [n, { location, outdated, originalCode }] of reviews[0].suggestions.entries()) {
          const then = first.slice(spans[n][0] - 2, spans[n][1] - 1);
          seen[outdated ? "outdated" : "kept"]++;
          if (outdated) expect([location, originalCode]).toEqual([{}, then.join("\n")]);
          else expect(lines.slice(location.startLine - 2, location.endLine - 1)).toEqual(then);
        }
      }
    },
  );
  await fc.assert(property, { seed: SEED, numRuns: 40 });
  expect(seen.kept).toBeGreaterThan(seen.outdated);
  expect(seen.outdated).toBeGreaterThan(0);
});

test("a line that is like no other is found wherever it goes, while it lasts", async () => {
  const { ann, rob, submit } = await teamOn("sqlite");
  const lines = numbered(12).trim().split("\n");
  const property = fc.asyncProperty(fc.shuffledSubarray([...lines, "new"]), async (later) => {
    const item = { workItemId: (await submit({ content: numbered(12) })).id };
    const suggestions = lines.map((_, n) => idea({ location: { startLine: n + 1 } }));
    await rob.ok("submit_review", verdict("comment", { ...item, suggestions }));
    await ann.ok("update_work", revision({ ...item, content: ["top", ...later].join("\n") }));
    const { reviews } = await ann.ok("get_review_feedback", item);
    expect(reviews[0].suggestions.map(({ location }) => location.startLine)).toEqual(
      lines.map((line) => (later.includes(line) ? later.indexOf(line) + 2 : undefined)),
    );
  });
  await fc.assert(property, { seed: SEED, numRuns: 20 });
});

describe.each(DIALECTS)("on %s", (dialect) => {
  test("comments follow edits and renames, on both sides", async () => {
    const { update, pat } = await reviewed(
      { "a.ts": numbered(30) },
      (repo) =>
        repo.stage({ "a.ts": numbered(30).replace("line 5\n", ""), "new.ts": numbered(9, "new") }),
      [
        { file: "a.ts", startLine: 9, endLine: 10 },
        { file: "a.ts", startLine: 5, side: "old" },
        { file: "a.ts", startLine: 19 },
        { file: "new.ts", startLine: 3 },
        { file: "new.ts" },
      ],
      dialect,
    );
    const edited = numbered(30).replace("line 5\n", "").replace("line 20\n", "twenty\n");
    const found = await update(
      { "b.ts": `one\ntwo\n${edited}`, "newer.ts": `top\n${numbered(9, "new")}` },
      ["a.ts", "new.ts"],
    );
    expect(found.map(({ location }) => location)).toEqual([
      { file: "b.ts", startLine: 11, endLine: 12 },
      { file: "b.ts", startLine: 5, side: "old" },
      { file: "b.ts" },
      { file: "newer.ts", startLine: 4 },
      { file: "newer.ts" },
    ]);
    expect(found[2]).toMatchObject({
      outdated: true,
      originalCode: "line 20",
      originalLocation: { file: "a.ts", startLine: 19 },
    });
    const since = await pat.view(ID, { from: 1 });
    expect(since.suggestions[2].near).toBe(21);
    expect(since.files).toMatchObject([
      { oldPath: "a.ts", path: "b.ts", additions: 3, deletions: 1 },
      { oldPath: "new.ts", path: "newer.ts", additions: 1, deletions: 0 },
    ]);
    const first = await pat.view(ID, { version: 1 });
    expect(first.suggestions[2].location).toEqual({ file: "a.ts", startLine: 19 });
  });
});

test("a comment stays with a file that is put back, and is outdated with one that goes", async () => {
  const { update } = await reviewed(
    { "a.ts": numbered(5) },
    (repo) => repo.stage({ "a.ts": `top\n${numbered(5)}`, "b.ts": "b\n" }),
    [{ file: "a.ts", startLine: 3 }, { file: "b.ts", startLine: 1 }, { file: "b.ts" }],
  );
  const found = await update({ "a.ts": numbered(5), "c.ts": "c\n" }, ["b.ts"]);
  expect(found.map(({ location, outdated }) => [location, outdated])).toEqual([
    [{ file: "a.ts", startLine: 2 }, undefined],
    [{ file: "b.ts" }, true],
    [{ file: "b.ts" }, true],
  ]);
});

test("on a new base, a comment follows its line, and one on a file that left is outdated", async () => {
  const { repo, update } = await reviewed(
    { "a.ts": numbered(5) },
    (repo) => repo.stage({ "a.ts": numbered(4), "b.ts": "b\n" }),
    [
      { file: "a.ts", startLine: 2 },
      { file: "a.ts", startLine: 5, side: "old" },
      { file: "b.ts", startLine: 1 },
    ],
  );
  repo.commit({ "a.ts": `top\n${numbered(5)}` });
  expect(await update({ "a.ts": `top\n${numbered(4)}` })).toMatchObject([
    { location: { startLine: 3 } },
    { location: { startLine: 6, side: "old" } },
    { outdated: true, originalCode: "b" },
  ]);
});

test("in a change of one file, a line with no file is a line of that file", async () => {
  const stage = (repo) => repo.stage({ "a.ts": numbered(6) });
  const { rob, pat, update } = await reviewed({ "a.ts": numbered(5) }, stage, [{ startLine: 6 }]);
  const location = { startLine: 7 };
  const tooFar = verdict("comment", { suggestions: [idea({ location })] });
  expect((await rob.refused("submit_review", tooFar)).message).toContain("a.ts has 6 lines");
  await expect(pat.comment(ID, { version: 1, message: "M", location })).rejects.toThrow("6 lines");
  expect(await update({ "a.ts": `top\n${numbered(6)}` })).toMatchObject([
    { location: { file: "a.ts", startLine: 7 } },
  ]);
});

test("a comparison shows a byte order mark that was added", async () => {
  const stage = (repo) => repo.stage({ "a.ts": "b\n" });
  const { pat, update } = await reviewed({ "a.ts": "a\n" }, stage, []);
  await update({ "a.ts": "\ufeffb\n" });
  expect((await pat.view(ID, { from: 1 })).files[0].patch).toContain("-b\n+\ufeffb\n");
});

test("a comparison says when it may miss a change among bytes that are not UTF-8", async () => {
  const latin = (text) => ({ "a.txt": Buffer.from(text, "latin1") });
  const { update, pat } = await reviewed({ b: "b\n" }, (repo) => repo.stage(latin("é\n")), []);
  await update(latin("è\nmore\n"));
  expect((await pat.view(ID, { from: 1 })).notes).toEqual([expect.stringMatching(/UTF-8.*a\.txt/)]);
});

test("a file that was put back takes comments, and they follow it", async () => {
  const base = { "a.txt": numbered(5), "b.txt": "b\n" };
  const edit = (repo) => repo.stage({ "a.txt": "gone\n", "b.txt": "c\n" });
  const { repo, update, pat } = await reviewed(base, edit, []);
  await update({ "a.txt": numbered(5) });
  const say = (startLine) =>
    pat.comment(ID, { version: 2, message: "Why?", location: { file: "a.txt", startLine } });
  await expect(say(6)).rejects.toThrow("has 5 lines");
  await say(2);
  await update({ "a.txt": `top\n${numbered(5)}` });
  repo.commit({});
  await update({ "b.txt": "d\n" });
  const at = async (version) => (await pat.view(ID, { version })).suggestions[0];
  expect(await at(2)).toMatchObject({ location: { startLine: 2 }, originalCode: "line 2" });
  expect(await at(3)).toMatchObject({ location: { file: "a.txt", startLine: 3 } });
  expect(await at(4)).toMatchObject({ outdated: true, originalCode: "line 2" });
});

test("a person can answer a suggestion that gave a line but none of several files", async () => {
  const location = { startLine: 1 };
  const edit = (repo) => repo.stage({ a: "a\n", b: "b\n" });
  const { pat } = await reviewed({ c: "c\n" }, edit, [location]);
  await pat.comment(ID, { version: 1, message: "Which file?", location });
  expect((await pat.view(ID, {})).suggestions[1]).toMatchObject({ explanation: "Which file?" });
});
