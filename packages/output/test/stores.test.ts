import { readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { scratchFolder } from "../../../test/helpers.js";
import { createFileStore, createMemoryStore } from "../src/index.js";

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
    return { folder, file: join(folder, readdirSync(folder)[0]) };
  }

  test("are private and versioned", async () => {
    const { folder, file } = await stored();
    expect(readFileSync(file, "utf8")).toBe('{"version":1,"kind":"value","format":"jsonl"}\n[1]');
    if (process.platform === "win32") return;
    expect([statSync(folder).mode & 0o777, statSync(file).mode & 0o777]).toEqual([0o700, 0o600]);
  });

  test("hold a large text whole, for another process", async () => {
    const { folder } = await stored();
    await createFileStore(folder).put("", "large", result(LARGE));
    expect((await createFileStore(folder).get("", "large")).text === LARGE).toBe(true);
  });

  test("from a newer release are refused", async () => {
    const { folder, file } = await stored();
    writeFileSync(file, '{"version":2,"kind":"value","format":"jsonl"}\n[1]');
    await expect(createFileStore(folder).get("", "id")).rejects.toThrow("newer release");
  });

  test("are swept when old, and others' files are left", async () => {
    const { folder, file } = await stored();
    writeFileSync(join(folder, "notes.txt"), "mine");
    for (const path of [file, join(folder, "notes.txt")]) utimesSync(path, 0, 0);
    await createFileStore(folder).put("", "new", result("x"));
    expect(readdirSync(folder)).toHaveLength(2);
    expect(readdirSync(folder)).toContain("notes.txt");
  });
});
