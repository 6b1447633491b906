import { createHash } from "node:crypto";
import { readFileSync, renameSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "@photostructure/sqlite";
import fc from "fast-check";
import { expect, test } from "vitest";
import { SEED, scratchFolder } from "../../../test/helpers.js";
import { project, serve, write } from "./serve.js";

const FILES = { "a.js": "apple", "b/b.js": "banana", "c.js": "cherry", "d.js": "date", "e.js": "" };

/** A copy of the saved index alone, with no connection open on it. */
async function savedCopy(root) {
  const { index_file: original } = await (await serve(root)).index();
  const stateDir = project({ "search/.keep": "" });
  const file = original.replace(process.env.SLUICE_HOME, stateDir);
  const database = new DatabaseSync(original);
  database.prepare("VACUUM INTO ?").run(file);
  database.close();
  return { stateDir, file };
}

test("an edit, a new file and a deletion show at once, and only they are read", async () => {
  const root = project(FILES);
  const { files, status } = await serve(root);
  expect(await status()).toMatchObject({ state: "not_indexed", files: 0, pending: 5 });
  expect(await files("apple")).toEqual(["a.js"]);

  write(root, { "a.js": "apricot", "b/new/f.js": "fig" });
  rmSync(join(root, "c.js"));
  expect(await status()).toMatchObject({ state: "outdated", pending: 3 });
  expect(await files("apple cherry")).toEqual([]);
  expect((await files("apricot fig")).sort()).toEqual(["a.js", "b/new/f.js"]);
  expect(await status()).toMatchObject({
    state: "ready",
    files: 4,
    last_update: { read: 2, removed: 1 },
  });
});

test("an edit that keeps the size and the modification time shows", async () => {
  const root = scratchFolder();
  const { files } = await serve(root);
  for (const word of ["aaa", "bbb", "ccc", "ddd"]) {
    write(root, { "x.js": word });
    utimesSync(join(root, "x.js"), 1000.5, 1000.5);
    expect(await files(word)).toEqual(["x.js"]);
  }
});

test("after any changes, the answer is that of an index made afresh", async () => {
  const root = scratchFolder();
  const { search } = await serve(root);
  const path = fc.constantFrom("a", "a/b.js", "a/c/d.js", "e", "e/b.js", "f.md");
  const change = fc.tuple(
    fc.constantFrom("write", "write", "remove", "move"),
    path,
    path,
    fc.nat(9),
  );
  const property = fc.asyncProperty(fc.array(change, { maxLength: 4 }), async (changes) => {
    for (const [kind, from, to, count] of changes) {
      try {
        if (kind === "write") write(root, { [from]: "kiwi lime\n".repeat(count) });
        if (kind === "remove") rmSync(join(root, from), { recursive: true });
        if (kind === "move") renameSync(join(root, from), join(root, to));
      } catch {
        // Not every change fits the tree as it is.
      }
    }
    const fresh = await serve(root, { stateDir: scratchFolder() });
    expect(await search("kiwi")).toEqual(await fresh.search("kiwi"));
  });
  await fc.assert(property, { seed: SEED, numRuns: 25, endOnFailure: true });
});

test("a restart reads only what changed meanwhile, and force reads everything", async () => {
  const root = project(FILES);
  await (await serve(root)).index();
  write(root, { "a.js": "apricot" });
  const { index, files } = await serve(root);
  expect((await index()).last_update).toEqual({ read: 1, removed: 0 });
  expect(await files("banana")).toEqual(["b/b.js"]);
  expect((await index({ force: true })).last_update).toEqual({ read: 5, removed: 0 });
});

test("searches that come together share one first index", async () => {
  const { files, status } = await serve(project(FILES));
  const answers = await Promise.all(["apple", "cherry", "date"].map((word) => files(word)));
  expect(answers).toEqual([["a.js"], ["c.js"], ["d.js"]]);
  expect((await status()).last_update.read).toBe(5);
});

test.each([
  ["overwritten", (bytes) => bytes.fill("x")],
  ["cut short", (bytes) => bytes.subarray(0, 5000)],
  ["damaged inside", (bytes) => bytes.fill("x", 4096)],
])("an index file that was %s is made again", async (_name, damage) => {
  const root = project(FILES);
  const { stateDir, file } = await savedCopy(root);
  writeFileSync(file, damage(readFileSync(file)));
  expect(await (await serve(root, { stateDir })).search("apple")).toMatchObject({
    results: [{ file: "a.js" }],
    note: "",
  });
  expect((await (await serve(root, { stateDir })).status()).state).toBe("ready");
});

test("what is saved for a file changes only with the analyzer's version", async () => {
  const text = "import a from 'b';\n\n// Größe 缓存\nexport class HTTPCaches {\n  get(key) {}\n}\n";
  const { file } = await savedCopy(project({ "src/http-cache.js": text }));
  const database = new DatabaseSync(file);
  const { analyzer, details, postings } = database.prepare("SELECT * FROM files").get();
  database.close();
  const digest = createHash("sha256").update(postings).digest("hex").slice(0, 16);
  expect({ analyzer, digest, chunks: JSON.parse(details).chunks }).toMatchInlineSnapshot(`
    {
      "analyzer": 5,
      "chunks": [
        {
          "end": 6,
          "key": "19e6eb7cf075174abfa0c251cbfb4d8c",
          "length": 11,
          "start": 0,
        },
      ],
      "digest": "8915c683c70f2d87",
    }
  `);
});

test("an index in a newer format is left as it is", async () => {
  const root = project(FILES);
  const { stateDir, file } = await savedCopy(root);
  const database = new DatabaseSync(file);
  expect(database.prepare("PRAGMA user_version").get().user_version).toBe(1);
  database.exec("PRAGMA user_version = 2");
  database.close();
  const before = readFileSync(file);
  const { results, note } = await (await serve(root, { stateDir })).search("apple");
  expect([results[0].file, note]).toEqual(["a.js", expect.stringContaining("a newer Sluice")]);
  expect(readFileSync(file).equals(before)).toBe(true);
});

test("search works without a state folder to write to, and says so", async () => {
  const stateDir = join(project({ file: "" }), "file");
  const { results, note } = await (await serve(project(FILES), { stateDir })).search("apple");
  expect([results[0].file, note]).toEqual(["a.js", expect.stringContaining("kept in memory")]);
});
