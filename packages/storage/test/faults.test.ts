import { spawnSync } from "node:child_process";
import { chmodSync, copyFileSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { sql } from "kysely";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { scratchFolder } from "../../../test/helpers.js";
import {
  administer,
  newDatabase,
  POSTGRES_URL,
  terminateConnections,
  unreliableLink,
} from "./databases.js";
import { NOTES, openNotes, step } from "./notes.js";

const WRITER = fileURLToPath(new URL("fixtures/writer.mjs", import.meta.url));
const isWindows = process.platform === "win32";

describe("on SQLite", () => {
  async function closedWith(notes, schema = NOTES) {
    const [first, stateDir] = [scratchFolder(), scratchFolder()];
    const { add, storage } = openNotes({ stateDir: first }, schema);
    for (const note of notes) await add(note);
    await storage.close();
    // After a close the file is whole by itself, so a copy needs no side files.
    const file = join(stateDir, "sluice.db");
    if (notes.length > 0) copyFileSync(join(first, "sluice.db"), file);
    return { stateDir, file };
  }

  test.skipIf(isWindows)("the file is private", async () => {
    expect(statSync((await closedWith(["a"])).file).mode & 0o777).toBe(0o600);
  });

  test("a full database refuses the write, and goes on when there is room", async () => {
    const { database, add, list } = openNotes({ stateDir: scratchFolder() });
    await add("before");
    await database.read((db) => sql`pragma max_page_count = 20`.execute(db));
    await expect(add("x".repeat(1e6))).rejects.toMatchObject({ code: "STORAGE_FULL" });
    await add("after");
    expect(await list()).toEqual(["before", "after"]);
  });

  test.skipIf(isWindows).each([100, 400, 900])(
    "a disk that ends at block %i loses nothing",
    async (blocks) => {
      const { stateDir } = await closedWith([]);
      const limited = ["-c", `ulimit -f ${blocks}; exec "$@"`, "sh", process.execPath, WRITER];
      const report = JSON.parse(spawnSync("sh", [...limited, stateDir, "20000"]).stdout);
      expect(report).toMatchObject({
        code: "STORAGE_FULL",
        message: expect.stringContaining("disk is full"),
      });
      const { add, list } = openNotes({ stateDir });
      expect(await list()).toEqual(Array(report.acknowledged).fill("x".repeat(20_000)));
      expect(await add("more")).toBe(report.acknowledged + 1);
    },
  );

  test.skipIf(isWindows).each([[[]], [["a"]]])(
    "a read-only folder holding %j is named",
    async (notes) => {
      const { stateDir, file } = await closedWith(notes);
      if (notes.length > 0) chmodSync(file, 0o444);
      for (const folder of [dirname(stateDir), dirname(dirname(stateDir))]) {
        chmodSync(folder, 0o755);
      }
      chmodSync(stateDir, 0o555);
      onTestFinished(() => chmodSync(stateDir, 0o700));
      const { stdout } = spawnSync(process.execPath, [WRITER, stateDir, "1", "unprivileged"]);
      expect(JSON.parse(stdout)).toEqual({
        acknowledged: 0,
        code: "STORAGE_READ_ONLY",
        message: expect.stringContaining(file),
      });
    },
  );

  test.each([
    ["its header", (bytes) => bytes.fill("x", 0, 100)],
    ["its end", (bytes) => bytes.subarray(0, bytes.length / 2)],
    ["a page that the write would not touch", (bytes) => bytes.fill("x", 6 * 4096, 7 * 4096)],
  ])("a file that has lost %s is left as it is", async (_, damage) => {
    const { stateDir, file } = await closedWith(Array(40).fill("n".repeat(1000)));
    const damaged = damage(readFileSync(file));
    writeFileSync(file, damaged);
    const { database, list, storage } = openNotes({ stateDir });
    const blindWrite = (db) => db.insertInto("notes").values({ id: 999 }).execute();
    const corrupt = { code: "STORAGE_CORRUPT", message: expect.stringContaining(file) };
    await expect(database.write(blindWrite)).rejects.toMatchObject(corrupt);
    await expect(list()).rejects.toMatchObject(corrupt);
    await storage.close();
    expect(readFileSync(file).equals(damaged)).toBe(true);
  });

  test("a handle works once a file that was no database is moved away", async () => {
    const { stateDir, file } = await closedWith([]);
    writeFileSync(file, "not a database".repeat(100));
    const { add } = openNotes({ stateDir });
    await expect(add("a")).rejects.toMatchObject({ code: "STORAGE_CORRUPT" });
    rmSync(file);
    expect(await add("a")).toBe(1);
  });

  test.skipIf(isWindows)("no write is acknowledged once the folder has been deleted", async () => {
    const stateDir = scratchFolder();
    const { add } = openNotes({ stateDir });
    await add("deleted");
    rmSync(stateDir, { recursive: true });
    const other = openNotes({ stateDir });
    await other.add("a");
    const lost = await Promise.all([1, 2, 3].map(() => add("lost").catch((error) => error.code)));
    expect(lost).toEqual(Array(3).fill("STORAGE_UNAVAILABLE"));
    await add("b");
    expect(await openNotes({ stateDir }).list()).toEqual(["a", "b"]);
  });

  test("a newer file keeps every byte", async () => {
    const newer = { ...NOTES, migrations: [...NOTES.migrations, step("select 1")] };
    const { stateDir, file } = await closedWith(["a"], newer);
    const before = readFileSync(file);
    const { add, storage } = openNotes({ stateDir });
    await expect(add("b")).rejects.toThrow("holds version 2 of the notes tables");
    await storage.close();
    expect(readFileSync(file).equals(before)).toBe(true);
  });
});

describe.skipIf(!POSTGRES_URL)("on PostgreSQL", () => {
  const unreachable = { code: "STORAGE_UNAVAILABLE", retryable: true };

  test("connections that end, idle or in use, cost only the write in flight", async () => {
    const options = await newDatabase("postgres");
    const { database, insert, add, list } = openNotes(options);
    await Promise.all([add("a"), add("a"), add("a")]);
    const cutShort = (db) =>
      insert(db, "lost")
        .then(() => terminateConnections(options))
        .then(() => insert(db, "lost"));
    await expect(database.write(cutShort)).rejects.toMatchObject(unreachable);
    await add("b");
    expect(await list()).toEqual(["a", "a", "a", "b"]);
  });

  test("calls fail while it is down, from the first on, and work when it is back", async () => {
    const link = await unreliableLink(await newDatabase("postgres"));
    const { storage, add } = openNotes(link);
    for (const id of [1, 2]) {
      link.down();
      await expect(add("lost")).rejects.toMatchObject(unreachable);
      await expect(storage.check()).rejects.toMatchObject(unreachable);
      await link.up();
      expect(await add("kept")).toBe(id);
    }
  });

  test("a server that is paused fails the call, and a slow query does not", async () => {
    const options = await newDatabase("postgres");
    const link = await unreliableLink(options);
    const { add } = openNotes(link);
    await add("a");
    const slow = openNotes(options).database.read((db) => sql`select pg_sleep(5)`.execute(db));
    link.freeze(true);
    await expect(add("lost")).rejects.toMatchObject(unreachable);
    link.freeze(false);
    expect(await add("b")).toBe(2);
    expect((await slow).rows).toHaveLength(1);
  });

  // The server of `.ci/with-postgres` has a certificate that it signed itself.
  test.skipIf(!process.env.SLUICE_TEST_DATABASE_CERTIFICATE).each([
    ["require", false, "warns"],
    ["prefer", false, "warns"],
    ["require", true, "verifies"],
    ["verify-full", true, "verifies"],
    ["verify-full", false, "refuses"],
  ])("sslmode=%s, with the authority given: %s, %s", async (mode, hasAuthority, expected) => {
    const url = new URL((await newDatabase("postgres")).url);
    url.hostname = "localhost";
    url.searchParams.set("sslmode", mode);
    if (hasAuthority) {
      url.searchParams.set("sslrootcert", process.env.SLUICE_TEST_DATABASE_CERTIFICATE);
    }
    const warn = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
    onTestFinished(() => warn.mockRestore());
    const query = sql`select ssl from pg_stat_ssl where pid = pg_backend_pid()`;
    const outcome = await openNotes({ url: url.href })
      .database.read((db) => query.execute(db))
      .then(
        ({ rows }) => rows[0].ssl,
        (error) => error.suggestion,
      );
    expect(outcome).toEqual(expected === "refuses" ? expect.stringContaining("sslrootcert") : true);
    expect(warn).toHaveBeenCalledTimes(expected === "warns" ? 1 : 0);
  });

  test("a role without CREATE and a LATIN1 database are named as the cause", async () => {
    const name = `test_${process.pid}`;
    await administer(`create role ${name} login password 'made-up'`);
    await administer(`create database ${name} encoding 'LATIN1' template template0`);
    onTestFinished(async () => {
      await administer(`drop database ${name} with (force)`);
      await administer(`drop role ${name}`);
    });
    const url = Object.assign(new URL(POSTGRES_URL), { pathname: `/${name}` });
    const weak = Object.assign(new URL(url), { username: name, password: "made-up" });
    await expect(openNotes({ url: weak.href }).add("a")).rejects.toMatchObject({
      suggestion: expect.stringContaining("Grant the role CREATE"),
    });
    await expect(openNotes({ url: url.href }).add("→")).rejects.toMatchObject({
      suggestion: expect.stringContaining("ENCODING 'UTF8'"),
    });
  });

  test("a commit that gets no answer has an unknown outcome, and is not repeated", async () => {
    const link = await unreliableLink(await newDatabase("postgres"));
    const { add, list } = openNotes(link);
    await list();
    link.loseCommits(true);
    await expect(add("a")).rejects.toMatchObject({ code: "OUTCOME_UNKNOWN", retryable: false });
    link.loseCommits(false);
    expect(await list()).toEqual(["a"]);
  });

  test("a commit is flushed even where the server's default is not to", async () => {
    const url = new URL((await newDatabase("postgres")).url);
    url.searchParams.set("options", `${url.searchParams.get("options")} -c synchronous_commit=off`);
    const { database } = openNotes({ url: url.href });
    const { rows } = await database.write((db) => sql`show synchronous_commit`.execute(db));
    expect(rows).toEqual([{ synchronousCommit: "on" }]);
  });

  test("a database that does not exist is named, and the password is not", async () => {
    const url = new URL(POSTGRES_URL);
    url.pathname = "/absent";
    await expect(openNotes({ url: url.href }).list()).rejects.toMatchObject({
      message: 'The PostgreSQL database cannot be opened (database "absent" does not exist).',
      retryable: false,
    });
  });
});
