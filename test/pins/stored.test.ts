// What each release stored must open, whole, in today's build.
import { execFileSync, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { cpSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import pg from "pg";
import { describe, expect, onTestFinished, test } from "vitest";
import { createFileStore, readResult } from "../../packages/output/dist/index.js";
import { tokenRefreshMutex } from "../../packages/reliability/dist/index.js";
import { createDatabaseStore, openStorage } from "../../packages/storage/dist/index.js";
import { DIALECTS, environmentFor, newDatabase } from "../../packages/storage/test/databases.js";
import { launch, sluice } from "../cli.js";
import { errorOf, scratchFolder, texts } from "../helpers.js";
import { RELEASES, recordOf, writeFiles } from "./record.js";

const folderName = (path) => createHash("sha256").update(path).digest("hex").slice(0, 16);

async function expectResults(ids, store) {
  const load = async (rows) => rows.map(({ n }) => ({ name: `Café ${n}` }));
  const options = { store, deferred: new Map([["list", { fields: ["name"], load }]]) };
  const read = async (id, args) => texts(await readResult({ id, ...args }, options));
  expect(await read(ids.value, { jq_filter: ".[-1]" })).toEqual([
    '{"n":59,"id":9007199254741052,"name":"Café 59"}',
    "[NOTE] A warning.",
  ]);
  const lines = Array.from({ length: 60 }, (_, n) => `line Café ${n}`);
  expect(await read(ids.text, { offset: 0 })).toEqual([lines.join("\n")]);
  expect(await read(ids.json, { jq_filter: "[length, (.[0].price | tostring)]" })).toEqual([
    '[60,"1.10"]',
  ]);
  expect(await read(ids.partial, { jq_filter: ".[-1]" })).toEqual(['{"n":59,"name":"Café 59"}']);
  if (ids.twin) expect((await read(ids.twin, { jq_filter: ".items | add" }))[0]).toBe("1770");
}

describe.each(RELEASES)("stored by %s", (release) => {
  const { readRecord, recordPath } = recordOf(release);
  const IDS = readRecord("stored/result-ids.json");
  const PROJECT = readRecord("stored/project.json");

  const unzipped = (name) => gunzipSync(readFileSync(recordPath(`stored/${name}.gz`)));

  async function releasedDatabase(dialect) {
    const database = await newDatabase(dialect);
    if (dialect === "sqlite") {
      writeFiles(database.stateDir, { "sluice.db": unzipped("sluice.db") });
      return database;
    }
    // The dump names the schema `public`, and has lines that only psql understands.
    const dump = readFileSync(recordPath("stored/postgres.sql"), "utf8")
      .replace(/^(?:\\|SELECT pg_catalog.set_config).*/gm, "")
      .replaceAll("public.", "");
    const client = new pg.Client(database.url);
    await client.connect();
    await client.query(dump).finally(() => client.end());
    return database;
  }

  describe.each(DIALECTS)("on %s", (dialect) => {
    const { version: _version, ...backup } = readRecord(`stored/backup-${dialect}.json`);
    const exported = (env) => JSON.parse(sluice(["review", "export"], { env }).stdout);

    test("the review database opens whole, can be searched, and takes more work", async () => {
      const env = environmentFor(await releasedDatabase(dialect));
      expect(exported(env)).toMatchObject(backup);
      const { call } = await launch(["--tools", "review", "--actor", "worker"], env);
      expect(texts(await call("search_work", { query: "refund" }))[0]).toContain("work_002");
      // Only a review has this word, and the first release did not index reviews.
      expect(texts(await call("search_work", { query: "drift" }))[0]).toContain("work_001");
      const work = { projectId: "shop", type: "code", phase: "testing", title: "T", content: "c" };
      expect(texts(await call("submit_work", work))[0]).toContain("work_003");
    });

    test("the backup imports whole", async () => {
      const env = environmentFor(await newDatabase(dialect));
      sluice(["review", "import", recordPath(`stored/backup-${dialect}.json`)], { env });
      expect(exported(env)).toMatchObject(backup);
    });

    test("the results in the database can be read", async () => {
      const storage = openStorage(await releasedDatabase(dialect));
      onTestFinished(() => storage.close());
      await expectResults(IDS[dialect], createDatabaseStore(storage, { maxAgeMs: Infinity }));
    });
  });

  test("the results in files can be read", async () => {
    const folder = scratchFolder();
    cpSync(recordPath("stored/results"), folder, { recursive: true });
    const store = createFileStore(folder, { maxAgeMs: Infinity });
    await expectResults(IDS.files, store);
  });

  test("the token file gives its token", async () => {
    const file = join(scratchFolder(), "tokens.json");
    cpSync(recordPath("stored/tokens.json"), file);
    const renewed = await tokenRefreshMutex.withLock("service", (last) => ({ last }), { file });
    expect(renewed).toEqual({ last: { access: "made-up", expiresAt: 1 } });
  });

  test("the search index still knows which ignored folders to include", async () => {
    const [root, SLUICE_HOME] = [scratchFolder(), scratchFolder()];
    writeFiles(root, PROJECT.sources);
    writeFiles(SLUICE_HOME, { [`search/${folderName(root)}.db`]: unzipped("search.db") });
    const { call } = await launch(["--tools", "search", "--root", root], { SLUICE_HOME });
    expect(texts(await call("search_code", { query: "taxRateOfRegion" }))[0]).toContain("tax.ts");
  });

  describe("a project that the release halted", () => {
    function haltedProject() {
      const [root, SLUICE_HOME] = [scratchFolder(), scratchFolder()];
      const moved = (files) =>
        JSON.parse(JSON.stringify(files).replaceAll(PROJECT.root, root.replaceAll("\\", "/")));
      execFileSync("git", ["init", "--quiet", root]);
      writeFiles(root, moved(PROJECT.halt));
      writeFiles(root, PROJECT.hooks, { mode: 0o755 });
      const incidents = join(SLUICE_HOME, "incidents", folderName(join(root, ".git")));
      writeFiles(incidents, moved(PROJECT.incidents));
      const run = (args, input?) =>
        sluice([...args, "--root", root], { env: { SLUICE_HOME }, input });
      const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
      const commit = () =>
        spawnSync("git", [...identity, "commit", "--allow-empty", "-m", "Try"], { cwd: root })
          .status;
      return { root, SLUICE_HOME, run, commit };
    }

    test("lists its incidents, and refuses writes until a person resolves the halt", async () => {
      const { root, SLUICE_HOME, run, commit } = haltedProject();
      const { incidents } = JSON.parse(run(["failures", "list", "--json"]).stdout);
      expect(incidents).toMatchObject([
        {
          tool: "check",
          step: "2 type check",
          status: "halted",
          violations: [{ attempt: "commit" }],
        },
        { tool: "search", message: "The index is gone.", status: "reported", count: 1 },
      ]);
      const { call } = await launch(["--tools", "review", "--root", root], { SLUICE_HOME });
      expect(errorOf(await call("create_project", { id: "p", name: "P" })).code).toBe(
        "WORKFLOW_HALTED",
      );
      expect(commit()).not.toBe(0);

      run(["failures", "resolve", incidents[0].id]);
      expect(commit()).toBe(0);
      expect(readFileSync(join(root, incidents[0].roadmap), "utf8")).toContain("- [x] FIX-ASAP");
    });

    test("has hooks that still answer, and can be removed", () => {
      const { root, run } = haltedProject();
      const [{ hooks }] = JSON.parse(
        Object.entries(PROJECT.hooks).find(([file]) => file.startsWith(".claude"))[1],
      ).hooks.PreToolUse;
      const { command, args = [] } = hooks[0];
      const event = {
        hook_event_name: "PreToolUse",
        tool_name: "Bash",
        tool_input: { command: "git commit" },
      };
      expect(
        run([...command.split(" "), ...args].slice(2), JSON.stringify(event)).stdout,
      ).toContain("deny");
      run(["hook", "uninstall"]);
      expect(Object.keys(PROJECT.hooks).filter((file) => existsSync(join(root, file)))).toEqual([]);
    });
  });
});
