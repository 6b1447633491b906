import { readdirSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { SEED, scratchFolder } from "../../../test/helpers.js";
import { createDatabaseStore, openStorage } from "../src/index.js";
import { DIALECTS, newDatabase } from "./databases.js";
import { NOTES, openNotes, step } from "./notes.js";

test("the built package exports just its list", async () => {
  const built = await import(new URL("../dist/index.js", import.meta.url).href);
  expect(Object.keys(built).sort()).toEqual(["createDatabaseStore", "openStorage"]);
});

test("nothing is opened before the first use", async () => {
  const stateDir = scratchFolder();
  const { storage } = openNotes({ stateDir });
  createDatabaseStore(storage);
  await storage.close();
  expect(readdirSync(stateDir)).toEqual([]);
});

test("a URL of another kind is refused without being repeated", () => {
  expect(() => openStorage({ url: "mysql://me:secret@db/x" })).toThrow(
    /^The database URL does not start with postgres:\/\/\.$/,
  );
});

test("a stream from SQLite gives every row, across garbage collections", async () => {
  setFlagsFromString("--expose-gc");
  const collect = runInNewContext("gc");
  const { database, add } = openNotes(await newDatabase("sqlite"));
  for (const text of ["a", "b", "c"]) await add(text);
  const streamed = await database.read(async (db) => {
    const query = db.selectFrom("notes").select("noteText").orderBy("id");
    const seen = [];
    for await (const { noteText } of query.stream()) {
      seen.push(noteText);
      collect();
      await sleep(1);
    }
    return seen;
  });
  expect(streamed).toEqual(["a", "b", "c"]);
});

test("on SQLite, queries work during a stream, and an unfinished one blocks no commit", async () => {
  const { database, add, insert, list } = openNotes(await newDatabase("sqlite"));
  for (const text of ["a", "b\0"]) await add(text);
  const copy = async (db) => {
    const query = db.selectFrom("notes").select("noteText").orderBy("id");
    for await (const { noteText } of query.stream()) await insert(db, `${noteText}2`);
    await query.stream().next();
  };
  const undone = database.write((db) => copy(db).then(() => Promise.reject(new Error("Undo."))));
  await expect(undone).rejects.toThrow("Undo.");
  await database.write(copy);
  expect(await list()).toEqual(["a", "b\0", "a2", "b\u00002"]);
});

test("on SQLite, a transaction inside another is refused, but one beside or after it runs", async () => {
  const { storage, database, add, list } = openNotes(await newDatabase("sqlite"));
  for (const inner of [list, () => add("a"), () => storage.check()]) {
    await expect(database.read(inner)).rejects.toThrow("cannot begin inside another");
  }
  let later: Promise<unknown> | undefined;
  await database.read(async () => {
    later = sleep(10).then(() => add("later"));
  });
  await Promise.all([database.read(() => sleep(50)), sleep(20).then(list)]);
  await later;
  expect(await list()).toEqual(["later"]);
});

describe.each(DIALECTS)("on %s", (dialect) => {
  test("any text comes back as it was, and is found by itself", async () => {
    const { database } = openNotes(await newDatabase(dialect));
    const unit = fc.constantFrom("\0", "\x01", "0", "1", "'", '"', "%", "\\", "?", "$1", "😀");
    const roundTrip = (noteText) =>
      database.write(async (db) => {
        await db.insertInto("notes").values({ id: 1, noteText }).execute();
        const ids = db.selectFrom("notes").select("id").where("noteText", "=", noteText);
        const found = await db.selectFrom("notes").selectAll().where("id", "in", ids).execute();
        await db.deleteFrom("notes").execute();
        expect(found).toEqual([{ id: 1, noteText }]);
      });
    const options = { seed: SEED, endOnFailure: true };
    await fc.assert(fc.asyncProperty(fc.string({ unit }), roundTrip), options);
  });

  test("a write that throws or is aborted leaves nothing", async () => {
    const { database, insert, list } = openNotes(await newDatabase(dialect));
    const controller = new AbortController();
    const failing = (db) => insert(db, "a").then(() => Promise.reject(new Error("mine")));
    await expect(database.write(failing)).rejects.toThrow("mine");
    const aborting = (db) => insert(db, "b").then(() => controller.abort());
    await expect(database.write(aborting, controller)).rejects.toThrow("aborted");
    expect(await list()).toEqual([]);
  });

  test("a slow write is never overtaken, and holds up no read", async () => {
    const options = await newDatabase(dialect);
    const [first, second, reader] = [1, 2, 3].map(() => openNotes(options));
    await Promise.all([first.list(), second.list(), reader.list()]);
    let later = Promise.resolve();
    await first.database.write(async (db) => {
      await first.insert(db, "slow");
      later = second.add("quick");
      await sleep(150);
      expect(await reader.list()).toEqual([]);
    });
    await later;
    expect(await reader.list()).toEqual(["slow", "quick"]);
  });

  test("handles that start at once migrate once and lose no write", async () => {
    const options = await newDatabase(dialect);
    const ids = await Promise.all(Array.from({ length: 8 }, () => openNotes(options).add("x")));
    expect(ids.sort((a, b) => a - b)).toEqual([1, 2, 3, 4, 5, 6, 7, 8]);
  });

  test("a migration keeps the rows, and then the older release is refused", async () => {
    const options = await newDatabase(dialect);
    const old = openNotes(options);
    await old.add("kept");
    const added = step("alter table notes add column author text");
    const broken = { ...NOTES, migrations: [...NOTES.migrations, added, step("nonsense")] };
    await expect(openNotes(options, broken).list()).rejects.toThrow(/syntax error/);
    expect(await old.list()).toEqual(["kept"]);

    const newer = openNotes(options, { ...NOTES, migrations: [...NOTES.migrations, added] });
    expect(await newer.list()).toEqual(["kept"]);
    for (const handle of [old, openNotes(options)]) {
      await expect(handle.add("late")).rejects.toMatchObject({ code: "STORAGE_TOO_NEW" });
    }
    expect(await newer.list()).toEqual(["kept"]);
  });

  test("closing finishes the write in flight and refuses the next", async () => {
    const options = await newDatabase(dialect);
    const { storage, add } = openNotes(options);
    await storage.check();
    await Promise.all([add("last"), storage.close()]);
    await expect(storage.check()).rejects.toThrow("closed");
    expect(await openNotes(options).list()).toEqual(["last"]);
  });

  describe("the store of cut results", () => {
    const result = (text) => ({ kind: "text", format: "text", text, notes: ["Care\0ful."] });
    function storeOn(options, limits?) {
      const storage = openStorage(options);
      onTestFinished(() => storage.close());
      return createDatabaseStore(storage, limits);
    }

    test("gives a result back exactly, on any handle, to its owner alone", async () => {
      const options = await newDatabase(dialect);
      const stored = result("\uFEFFone\r\n\0\x010'😀\n");
      await storeOn(options).put("a", "id", stored);
      const other = storeOn(options);
      expect(await other.get("a", "id")).toEqual(stored);
      expect([await other.get("b", "id"), await other.get("a", "\0")]).toEqual([
        undefined,
        undefined,
      ]);
    });

    test("gives a large result that it has just read only while the database holds it", async () => {
      const options = await newDatabase(dialect);
      const [reader, writer] = [storeOn(options), storeOn(options, { capacityBytes: 1e6 })];
      const large = result("x".repeat(600_000));
      await writer.put("a", "id", large);
      for (const owner of ["a", "b", "a"]) {
        expect((await reader.get(owner, "id"))?.text === large.text).toBe(owner === "a");
      }
      await writer.put("a", "next", large);
      expect(await reader.get("a", "id")).toBeUndefined();
    });

    test.each(["value", "text", "partial"])("keeps the kind %s", async (kind) => {
      const store = storeOn(await newDatabase(dialect));
      const stored = { kind, format: "toon", text: '{"tool":"t","rows":[{"id":1}]}' };
      await store.put("a", "id", stored);
      expect(await store.get("a", "id")).toEqual(stored);
    });

    test("drops the oldest past its size, and refuses what can never fit", async () => {
      const store = storeOn(await newDatabase(dialect), { capacityBytes: 2500 });
      const ids = ["1", "2", "3", "4"];
      for (const id of ids) await store.put("", id, result("é".repeat(500)));
      await expect(store.put("", "5", result("x".repeat(3000)))).rejects.toThrow("2500 bytes");
      const kept = await Promise.all(ids.map((id) => store.get("", id)));
      expect(kept.map(Boolean)).toEqual([false, false, true, true]);
    });

    test("takes room from the owner who holds the most", async () => {
      const store = storeOn(await newDatabase(dialect), { capacityBytes: 10_000 });
      await store.put("quiet", "id", result("x".repeat(2000)));
      for (let n = 0; n < 27; n++) await store.put("busy", String(n), result("x".repeat(3000)));
      const kept = [store.peek("quiet", "id"), store.peek("busy", "0"), store.peek("busy", "26")];
      expect((await Promise.all(kept)).map(Boolean)).toEqual([true, false, true]);
    });

    test.each([
      ["read", (store) => store.get("", "1")],
      ["write", (store) => store.put("", "2", result("y"))],
    ])("removes a result that is too old at the next %s", async (_, next) => {
      const options = await newDatabase(dialect);
      const [hasty, patient] = [storeOn(options, { maxAgeMs: 10 }), storeOn(options)];
      await hasty.put("", "1", result("x"));
      await sleep(50);
      expect(await patient.get("", "1")).toEqual(result("x"));
      expect(await next(hasty)).toBeUndefined();
      expect(await patient.get("", "1")).toBeUndefined();
    });
  });
});
