import { execFile } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { expect, test, vi } from "vitest";
import { callsIn, errorOf, texts } from "../helpers.js";
import { SLUICE_TOKENS, startHttp, TOKENS } from "../http.js";

const { SLUICE_TEST_DATABASE_URL, SLUICE_TEST_DATABASE_RESTART } = process.env;
const WRITERS = 8;
const WRITES_A_PHASE = 150;

test("two replicas lose no acknowledged write, through a kill and a crash of the database", async () => {
  expect(SLUICE_TEST_DATABASE_RESTART, "Run this under .ci/with-postgres").toBeDefined();
  const env = { SLUICE_TOKENS, SLUICE_DATABASE_URL: SLUICE_TEST_DATABASE_URL };
  const [first, second] = await Promise.all([startHttp([], env), startHttp([], env)]);
  const clients = [await first.connect(TOKENS.ann), await second.connect(TOKENS.ann)];
  const work = { projectId: "load", type: "code", phase: "development" };
  await clients[0].call("create_project", { id: "load", name: "Load" });

  const long = "a line of work\n".repeat(5000);
  await clients[0].call("submit_work", { ...work, title: "long", content: long });
  const { id } = callsIn(await clients[0].call("get_work_detail", { workItemId: "work_001" })).at(
    -1,
  );
  const readBack = { id, jq_filter: ".workItem.content | length" };
  expect(texts(await clients[1].call("read_result", readBack))[0]).toBe(String(long.length));

  const acknowledged = new Set<string>();
  const refusals = new Map<string, string>();
  const stop = new AbortController();
  let serial = 0;
  async function keepWriting() {
    while (!stop.signal.aborted) {
      const title = `write ${++serial}`;
      const result = await clients[serial % 2]
        .call("submit_work", { ...work, title, content: title })
        .catch(() => undefined);
      if (result?.isError) refusals.set(title, errorOf(result).code);
      else if (result) acknowledged.add(title);
      if (!acknowledged.has(title)) await sleep(20);
    }
  }
  const moreWrites = () => {
    const wanted = acknowledged.size + WRITES_A_PHASE;
    return vi.waitFor(() => expect(acknowledged.size).toBeGreaterThan(wanted), 120_000);
  };

  const writers = Array.from({ length: WRITERS }, keepWriting);
  await moreWrites();
  first.child.kill("SIGKILL");
  await moreWrites();
  await promisify(execFile)(SLUICE_TEST_DATABASE_RESTART);
  await startHttp([], env, new URL(first.url).port);
  await moreWrites();
  stop.abort();
  await Promise.all(writers);

  const listing = {
    limit: serial + 1,
    jq_filter: ".workItems | map(.title)",
    max_output_bytes: 128_000,
  };
  const stored = JSON.parse(texts(await clients[0].call("list_work_items", listing))[0]);
  expect([...acknowledged].filter((title) => !stored.includes(title))).toEqual([]);
  expect(new Set(stored).size).toBe(stored.length);

  // A write that was refused outright must not be there, and the crash must have been felt.
  const refused = [...refusals].filter(([, code]) => code !== "OUTCOME_UNKNOWN");
  expect(new Set(refused.map(([, code]) => code))).toEqual(new Set(["STORAGE_UNAVAILABLE"]));
  expect(refused.filter(([title]) => stored.includes(title))).toEqual([]);

  for (const { call } of clients) {
    expect(texts(await call("read_result", readBack))[0]).toBe(String(long.length));
  }
  expect(errorOf(await (await second.connect(TOKENS.rob)).call("read_result", readBack)).code).toBe(
    "NOT_FOUND",
  );
});
