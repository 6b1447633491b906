import { rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { SEED, scratchFolder } from "../../../test/helpers.js";
import { git, project, serve, write } from "./serve.js";

const marked = (...paths) => Object.fromEntries(paths.map((path) => [path, "needle"]));
const found = async ({ files }) => (await files("needle", { limit: 50 })).sort();

test("takes the files that git would, whatever the rules", async () => {
  const paths = ["a.js", "A.log", "b/a.js", "b/c.log", "b/out/a.js", "out/a.js", "b/[c]/a.js"];
  const root = project(marked(...paths));
  git(root, "init");
  const server = await serve(root);
  const pattern = fc.constantFrom(
    ..."* */ *.log a.* /a.js out out/ /out b/ b/* **/out/* ?c?".split(" "),
  );
  const rules = fc
    .array(fc.tuple(fc.constantFrom("", "!"), pattern), { maxLength: 3 })
    .map((lines) => lines.map((line) => line.join("")).join("\n"));
  const property = fc.asyncProperty(rules, rules, rules, async (top, nested, exclude) => {
    write(root, { ".gitignore": top, "b/.gitignore": nested, ".git/info/exclude": exclude });
    const listed = git(root, "ls-files", "--others", "--exclude-standard").split("\n");
    expect(await found(server)).toEqual(paths.filter((path) => listed.includes(path)).sort());
  });
  const examples = [["out/", "!out/", ""]];
  await fc.assert(property, { seed: SEED, numRuns: 40, examples, endOnFailure: true });
});

test("follows the user's ignore file and those above the root, and keeps what git tracks", async () => {
  const top = project({
    ".gitignore": "*.log\n/app/out\n",
    ...marked("app/a.js", "app/a.log", "app/out/b.js", "app/out/c.js", "app/mine.txt"),
  });
  git(top, "init");
  git(top, "config", "core.excludesFile", join(project({ ignore: "mine.*" }), "ignore"));
  const server = await serve(join(top, "app"));
  expect(await found(server)).toEqual(["a.js"]);
  git(top, "add", "--force", "app/out/b.js");
  expect(await found(server)).toEqual(["a.js", "out/b.js"]);
  expect(await found(await serve(join(top, "app/out")))).toEqual(["b.js", "c.js"]);
});

test("a symbol in a nested worktree appears once, and a nested clone is searched", async () => {
  const root = project(marked("a.js"));
  git(root, "init");
  git(root, "add", ".");
  git(root, "commit", "-m", "Start");
  git(root, "worktree", "add", ".worktrees/x");
  git(write(join(root, "library"), marked("b.js")), "init");
  const server = await serve(root);
  expect(await found(server)).toEqual(["a.js", "library/b.js"]);
  expect((await server.status()).skipped).toEqual({ worktree: 1 });
  expect(await found(await serve(join(root, ".worktrees/x")))).toEqual(["a.js"]);
});

test("a .dockerignore hides nothing, an empty index is explained, and include adds a folder", async () => {
  expect(await found(await serve(project({ ".dockerignore": "*", "a.js": "needle" })))).toEqual([
    "a.js",
  ]);

  const root = project({ ".gitignore": "*", ...marked("out/a/b.js", "out/a/.env", "out/c.js") });
  const server = await serve(root);
  expect((await server.search("needle")).note).toMatch(/Nothing to index.*2 ignored.*include/);
  expect(await server.index({ include: ["out/a"] })).toMatchObject({ include: ["out/a"] });
  expect(await found(server)).toEqual(["out/a/b.js"]);
  const restarted = await serve(root);
  expect(await found(restarted)).toEqual(["out/a/b.js"]);
  await restarted.index({ include: [] });
  expect(await found(server)).toEqual([]);
  expect((await server.error("index_code", { include: [".."] })).code).toBe("PATH_REFUSED");
});

test("skips secrets, binaries, minified files, links and its own state", async () => {
  const outside = project(marked("a.js"));
  const kept = [".env.example", ".github/ci.yml", "credentials.ts", "secrets.py"];
  const root = project({
    ...marked(...kept, "state/results/a.txt", "node_modules/a/a.js", "yarn.lock", "a.min.js"),
    ...marked(".env", "b/.ENV.local", "prod.env", "tls.pem", "id_rsa", ".npmrc", ".aws/config"),
    "account.json": '{"needle":"-----BEGIN PRIVATE KEY-----\\nAAAA"}',
    "a.bin": "needle\0\x01\x02 and more text than zeros",
    "bundle.js": "needle(a,b);".repeat(500),
    "rows.csv": "needle,1\n".repeat(70_000),
  });
  symlinkSync(outside, join(root, "folder"), "junction");
  symlinkSync(join(outside, "a.js"), join(root, "link.js"));
  symlinkSync(join(root, ".env"), join(root, "settings.txt"));
  const server = await serve(root, { stateDir: join(root, "state") });
  expect(await found(server)).toEqual(kept);
  expect((await server.status()).skipped).toEqual({
    secret: 8,
    binary: 1,
    minified: 2,
    lockfile: 1,
    too_large: 1,
    link: 3,
    ignored: 1,
  });

  rmSync(join(root, ".github"), { recursive: true });
  symlinkSync(project(marked("ci.yml")), join(root, ".github"), "junction");
  expect(await found(server)).not.toContain(".github/ci.yml");
});

test.each([
  ["the home folder", () => process.env.HOME],
  ["the top of the file system", () => "/"],
])("refuses %s as an implicit root", async (_name, folder) => {
  process.env.CLAUDE_PROJECT_DIR = folder();
  onTestFinished(() => {
    delete process.env.CLAUDE_PROJECT_DIR;
  });
  const { error } = await serve(undefined);
  expect(await error("search_code", { query: "a" })).toMatchObject({
    code: "ROOT_REFUSED",
    suggestion: expect.stringContaining("--root"),
  });
});

test("a root that is missing is an ordinary error, until it is there", async () => {
  const root = join(scratchFolder(), "later");
  const server = await serve(root);
  expect((await server.error("get_status", {})).code).toBe("NOT_FOUND");
  write(root, marked("a.js"));
  expect(await found(server)).toEqual(["a.js"]);
});

test("an inner repository with no commit is searched under its own rules", async () => {
  const root = project({ ".gitignore": "*.log\n", ...marked("a.js") });
  git(root, "init");
  const inner = { ".gitignore": "out/\n", ...marked("b.js", "b.log", "out/c.js") };
  git(write(join(root, "inner"), inner), "init");
  expect(await found(await serve(root))).toEqual(["a.js", "inner/b.js", "inner/b.log"]);
});

// Other systems refuse such a name.
test.runIf(process.platform === "linux")(
  "a name that is not UTF-8 is counted as unreadable, and hides no other file",
  async () => {
    const root = project(marked("a.js", "z.js"));
    git(root, "init");
    writeFileSync(Buffer.from(join(root, "caf\xe9.js"), "latin1"), "needle");
    git(root, "add", ".");
    const server = await serve(root);
    expect(await found(server)).toEqual(["a.js", "z.js"]);
    expect((await server.status()).skipped).toEqual({ unreadable: 1 });
  },
);
