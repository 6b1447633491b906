import { rmSync } from "node:fs";
import { join, posix } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { SEED } from "../../../test/helpers.js";
import { git, project, serve, write } from "./serve.js";

const PATHS = ["a.ts", "app/[id]/p.tsx", "lib/a.h", "lib/b.PY", "src/a.ts", "src/deep/b.js"];
const withNeedles = (paths) => project(Object.fromEntries(paths.map((path) => [path, "needle"])));

test.each([
  [{ glob: "*.ts" }, ["a.ts", "src/a.ts"]],
  [{ glob: "/*.ts" }, ["a.ts"]],
  [{ glob: "./src/*" }, ["src/a.ts", "src/deep/b.js"]],
  [{ glob: "src/**/*.ts" }, ["src/a.ts"]],
  [{ glob: "**/b.{js,p?}" }, ["lib/b.PY", "src/deep/b.js"]],
  [{ glob: "deep/" }, ["src/deep/b.js"]],
  [{ glob: "!{src,lib,app}" }, ["a.ts"]],
  [{ glob: "lib/[!b-c].*" }, ["lib/a.h"]],
  [{ glob: "app/[id]/*" }, ["app/[id]/p.tsx"]],
  [{ glob: "deep/*.js", path: "src" }, ["src/deep/b.js"]],
  [{ language: "TypeScript" }, ["a.ts", "app/[id]/p.tsx", "src/a.ts"]],
  [{ language: "py" }, ["lib/b.PY"]],
  [{ language: "cpp" }, ["lib/a.h"]],
  [{ language: "typescript", glob: "!src" }, ["a.ts", "app/[id]/p.tsx"]],
])("%j limits a search", async (limits, expected) => {
  const { files } = await serve(withNeedles(PATHS));
  expect((await files("needle", limits)).sort()).toEqual(expected);
  expect((await files("needle", { ...limits, find: "uses" })).sort()).toEqual(expected);
});

test("a file that is known by its whole name has its language", async () => {
  const { files } = await serve(withNeedles(["Makefile", "a/CMakeLists.txt", "b.txt", "run"]));
  expect(await files("needle", { language: "make" })).toEqual(["Makefile"]);
  expect(await files("needle", { language: "cmake" })).toEqual(["a/CMakeLists.txt"]);
  expect(await files("needle", { language: "text" })).toEqual(["b.txt"]);
});

test("a path that can never be indexed is not blamed on git", async () => {
  const { index } = await serve(withNeedles([".env", "a.js"]));
  expect((await index({ path: ".env" })).note).toContain("marks it as secret");
});

test("a limit that is wrong, or leaves nothing, says so", async () => {
  const { search, error } = await serve(withNeedles(PATHS));
  expect((await search("needle", { language: "go" })).note).toContain("No indexed file has");
  expect(await error("search_code", { query: "x", language: "cobol" })).toMatchObject({
    code: "VALIDATION_ERROR",
    suggestion: expect.stringContaining("python"),
  });
  expect((await error("search_code", { query: "x", glob: "*.{a" })).message).toContain('no "}"');
});

test("a glob that would make a backtracking engine hang is answered", async () => {
  const { files } = await serve(withNeedles([`${"a".repeat(80)}.js`]));
  expect(await files("needle", { glob: `${"*a".repeat(40)}b` })).toEqual([]);
});

test("a glob picks the files that git's ignore rules would", async () => {
  const paths = ["a/a/b.x", "a/ab", "a/b/a.y", "b/a/b/ba", "b/b.x", "ba.x"];
  const root = withNeedles(paths);
  git(root, "init");
  const { files } = await serve(root);
  const name = fc.constantFrom("a", "b", "*", "**", "?", "*.x", "a*", "[ab]a*", "[!a]*");
  const globs = fc.array(name, { minLength: 1, maxLength: 3 }).map((all) => posix.join(...all));
  const property = fc.asyncProperty(globs, async (glob) => {
    const byGit = git(root, "ls-files", "--others", "--ignored", `--exclude=${glob}`);
    expect((await files("needle", { glob })).sort()).toEqual(byGit.split("\n").filter(Boolean));
  });
  await fc.assert(property, { seed: SEED, numRuns: 40, endOnFailure: true });
});

test("index_code reads only its path, and says what is left", async () => {
  const root = withNeedles(["a/1.js", "a/2.js", "ab/3.js", "out/4.js"]);
  const { index, error, files } = await serve(write(root, { ".gitignore": "out" }));
  expect(await index({ path: "a" })).toMatchObject({ state: "outdated", files: 2, pending: 2 });
  expect(await files("needle")).toHaveLength(3);

  rmSync(join(root, "a/2.js"));
  expect(await index({ path: join(root, "a"), force: true })).toMatchObject({
    state: "ready",
    last_update: { read: 1, removed: 1 },
  });
  expect((await index({ path: "out" })).note).toContain("use index_code's include");
  expect(await index({ path: "out", include: ["out"] })).toMatchObject({ files: 4, note: "" });
  expect((await error("index_code", { path: ".." })).code).toBe("PATH_REFUSED");
  expect((await error("index_code", { path: "b" })).code).toBe("NOT_FOUND");
});
