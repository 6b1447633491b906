import { randomUUID } from "node:crypto";
import {
  readdirSync,
  readFileSync,
  statSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { describe, expect, test, vi } from "vitest";
import { callsIn, connect, errorOf, scratchFolder } from "../../../test/helpers.js";
import {
  createFileStore,
  createMemoryStore,
  filterOutput,
  readResult,
  withOutputControl,
} from "../src/index.js";

const LARGE = "a🟡é\n".repeat(150_000);
const result = (text) => ({ kind: "text", format: "text", text, notes: ["Careful."] });

describe.each([
  ["memory", createMemoryStore],
  ["file", (limits) => createFileStore(join(scratchFolder(), "results"), limits)],
])("the %s store", (_, create) => {
  test("gives a result back exactly, to its owner alone", async () => {
    const store = create();
    await store.put("a", "../id", result("\uFEFFone\r\ntwo\n"));
    expect(await store.get("a", "../id")).toEqual(result("\uFEFFone\r\ntwo\n"));
    expect([await store.get("b", "../id"), await store.get("a", "id")]).toEqual([
      undefined,
      undefined,
    ]);
  });

  test("drops the oldest past its size, and refuses what can never fit", async () => {
    const store = create({ capacityBytes: 2500 });
    for (const id of ["1", "2", "3"]) {
      await store.put("", id, result("x".repeat(1000)));
      await setTimeout(15);
    }
    const kept = await Promise.all(["1", "2", "3"].map((id) => store.get("", id)));
    expect(kept.map(Boolean)).toEqual([false, true, true]);
    await expect(store.put("", "4", result("x".repeat(3000)))).rejects.toThrow(
      "limit of 2500 bytes",
    );
  });

  test("takes room from the owner who holds the most", async () => {
    const store = create({ capacityBytes: 10_000 });
    await store.put("quiet", "id", result("x".repeat(2000)));
    for (let n = 0; n < 27; n++) await store.put("busy", String(n), result("x".repeat(3000)));
    await expect(store.put("busy", "huge", result("x".repeat(9000)))).rejects.toThrow("your share");
    const kept = [
      ["quiet", "id"],
      ["busy", "26"],
      ["busy", "huge"],
    ].map((key) => store.get(...key));
    expect((await Promise.all(kept)).map(Boolean)).toEqual([true, true, false]);
  });

  test("gives a large result, which it has just read, to its owner alone", async () => {
    const store = create();
    await store.put("a", "id", result(LARGE));
    for (const owner of ["a", "b", "a"]) {
      expect((await store.get(owner, "id"))?.text === LARGE).toBe(owner === "a");
    }
  });

  test.each([1, LARGE.length])("forgets %i characters that are too old", async (length) => {
    const store = create({ maxAgeMs: 10 });
    await store.put("", "1", result(LARGE.slice(0, length)));
    await setTimeout(50);
    expect(await store.get("", "1")).toBeUndefined();
  });
});

describe("the file store's files", () => {
  async function stored() {
    const folder = join(scratchFolder(), "results");
    await createFileStore(folder).put("", "id", { kind: "value", format: "jsonl", text: "[1]" });
    const [file, textFile] = readdirSync(folder)
      .sort()
      .map((name) => join(folder, name));
    return { folder, file, textFile };
  }

  test("are private: the text as a plain file, and a versioned description", async () => {
    const { folder, file, textFile } = await stored();
    expect(readFileSync(textFile, "utf8")).toBe("[1]");
    expect(JSON.parse(readFileSync(file, "utf8"))).toEqual({
      version: 2,
      id: "id",
      kind: "value",
      format: "jsonl",
      bytes: 3,
      storedAt: expect.stringMatching(/^\d{4}-.*Z$/),
    });
    if (process.platform === "win32") return;
    const modes = [folder, file, textFile].map((path) => statSync(path).mode & 0o777);
    expect(modes).toEqual([0o700, 0o600, 0o600]);
  });

  test("record the server and the tool", async () => {
    const store = createFileStore(scratchFolder());
    const server = new McpServer({ name: "shop", version: "0" });
    server.registerTool("orders", {}, () => ({ content: [{ type: "text", text: LARGE }] }));
    const { call } = await connect(server, (transport) => withOutputControl(transport, { store }));
    const { id } = callsIn(await call("orders")).at(-1);
    expect(await store.peek("", id)).toMatchObject({ server: "shop", tool: "orders" });
  });

  test.each([100_000, LARGE.length])("that are cut short are refused (%i)", async (length) => {
    const folder = scratchFolder();
    const options = { store: createFileStore(folder) };
    const { id } = callsIn(await filterOutput(LARGE.slice(0, length), {}, options)).at(-1);
    const text = readdirSync(folder).find((name) => name.endsWith(".txt"));
    truncateSync(join(folder, text), 5000);
    const answer = await readResult({ id, jq_filter: "length" }, options);
    expect(errorOf(answer).code).toBe("UNREADABLE_FILE");
  });

  test("stay under the cap when several stores share them", async () => {
    const folder = scratchFolder();
    const fill = async () => {
      const store = createFileStore(folder, { capacityBytes: 100_000 });
      for (let n = 0; n < 12; n++) await store.put("", randomUUID(), result("x".repeat(7000)));
    };
    await Promise.all([fill(), fill(), fill(), fill()]);
    const sizes = readdirSync(folder).map((name) => statSync(join(folder, name)).size);
    expect(sizes.reduce((a, b) => a + b)).toSatisfy((sum) => sum > 50_000 && sum <= 100_000);
  });

  test("hold a large text whole, for another process", async () => {
    const { folder } = await stored();
    await createFileStore(folder).put("", "large", result(LARGE));
    expect((await createFileStore(folder).get("", "large")).text === LARGE).toBe(true);
  });

  test("from a newer release are refused", async () => {
    const { folder, file } = await stored();
    writeFileSync(file, '{"version":3,"kind":"value","format":"jsonl","bytes":3}');
    await expect(createFileStore(folder).get("", "id")).rejects.toThrow("newer release");
  });

  test.each([
    ["start", (folder) => void createFileStore(folder)],
    ["read", (_, store) => store.get("", "other")],
  ])("go at the next %s once they are old, and others' files are left", async (_, next) => {
    const folder = scratchFolder();
    const store = createFileStore(folder, { maxAgeMs: 20 });
    await store.put("", "id", result("x"));
    writeFileSync(join(folder, "notes.txt"), "mine");
    for (const name of readdirSync(folder)) utimesSync(join(folder, name), 0, 0);
    await setTimeout(50);
    await next(folder, store);
    await vi.waitFor(() => expect(readdirSync(folder)).toEqual(["notes.txt"]));
  });
});

test("many small results of one owner do not push out another's", async () => {
  const store = createMemoryStore();
  await store.put("quiet", "id", result("mine"));
  for (let n = 0; n < 2500; n++) await store.put("busy", String(n), result("x"));
  const kept = [
    ["quiet", "id"],
    ["busy", "0"],
    ["busy", "2499"],
  ].map((key) => store.get(...key));
  expect((await Promise.all(kept)).map(Boolean)).toEqual([true, false, true]);
});
