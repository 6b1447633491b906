import { existsSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, test, vi } from "vitest";
import { sluice } from "../../../test/cli.js";
import { callsIn, errorOf, scratchFolder, texts } from "../../../test/helpers.js";
import { SLUICE_TOKENS, startHttp, TOKENS } from "../../../test/http.js";

const PING = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "ping" });
const WORK = { projectId: "shop", type: "code", phase: "development", title: "Cart" };

/** Not fetch, which will not send another Host. */
function send(url, { method = "POST", headers = {}, body = PING } = {}) {
  const usual = {
    "content-type": "application/json",
    accept: "application/json, text/event-stream",
  };
  return new Promise<{ status; headers; body }>((resolve, reject) => {
    const outgoing = request(
      url,
      { method, headers: { ...usual, ...headers }, agent: false },
      (reply) => {
        text(reply).then(
          (answer) => resolve({ status: reply.statusCode, headers: reply.headers, body: answer }),
          reject,
        );
      },
    );
    outgoing.on("error", reject).end(method === "POST" ? body : undefined);
  });
}

test("serves only review, on loopback, and has a health route", async () => {
  const { url, connect } = await startHttp();
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/mcp$/);
  const names = (await connect()).tools.map((tool) => tool.name);
  expect(names).toEqual(expect.arrayContaining(["submit_work", "submit_review", "read_result"]));
  expect(names).toHaveLength(23);

  const health = await send(new URL("/health", url), {
    method: "GET",
    headers: { host: "10.0.0.7" },
  });
  expect(health).toMatchObject({ status: 200, body: '{"status":"ok"}' });
  expect((await send(url, { method: "GET" })).status).toBe(405);
  expect((await send(new URL("/other", url))).status).toBe(404);
});

test("health fails while the database does", async () => {
  const home = scratchFolder();
  writeFileSync(join(home, "sluice.db"), "This is not a database. ".repeat(100));
  const { url } = await startHttp([], { SLUICE_HOME: home });
  expect((await send(new URL("/health", url), { method: "GET" })).status).toBe(503);
});

test("an upload that stalls gives up its place", async () => {
  const { url } = await startHttp(["--max-requests", "1"]);
  const stalled = request(url, { method: "POST", headers: { "content-length": 100 } });
  const ended = new Promise((resolve) => stalled.on("error", resolve));
  stalled.write("{");
  await vi.waitFor(async () => expect((await send(url)).status).toBe(503), 5000);
  await ended;
  await vi.waitFor(async () => expect((await send(url)).status).toBe(200));
});

test("checks Host and Origin", async () => {
  const { url } = await startHttp(["--allow-host", "Sluice.example:8443"]);
  const cases = [
    [{ host: "localhost:1", origin: "http://[::1]:5173" }, 200],
    [{ host: "sluice.example", origin: "https://sluice.example" }, 200],
    [{ host: "evil.example" }, 403],
    [{ host: "evil.example@localhost" }, 403],
    [{ origin: "http://localhost.evil.example" }, 403],
    [{ origin: "null" }, 403],
  ];
  for (const [headers, status] of cases) {
    expect((await send(url, { headers })).status, JSON.stringify(headers)).toBe(status);
  }
});

test("takes a body up to 16 MiB, and refuses a larger or broken one", async () => {
  const { url } = await startHttp();
  const padded = (mebibytes) => PING + " ".repeat(mebibytes * 2 ** 20 - PING.length);
  expect((await send(url, { body: padded(16) })).status).toBe(200);
  for (const framing of [{}, { "transfer-encoding": "chunked" }]) {
    const headers = { connection: "keep-alive", ...framing };
    expect(await send(url, { headers, body: padded(17) })).toMatchObject({
      status: 413,
      body: expect.stringContaining("16 MiB"),
    });
  }
  expect(JSON.parse((await send(url, { body: "{" })).body).error.code).toBe(-32700);
  expect((await send(url, { body: `[${PING}]` })).status).toBe(400);
});

test.each([
  [["--http", "0.0.0.0:0"], {}, 1, "needs bearer tokens"],
  [["--http", "0", "--tools", "review,commit"], {}, 1, "needs bearer tokens"],
  [["--http", "0"], { SLUICE_TOKENS: "ann:worker:short" }, 1, "at least 16"],
  [["--http", "0"], { SLUICE_TOKENS: TOKENS.ann }, 1, "entry 1 is not actor:role:token"],
  [["--http", "0"], { SLUICE_TOKENS: `ann:boss:${TOKENS.ann}` }, 1, "role"],
  [
    ["--http", "0"],
    { SLUICE_TOKENS: `${SLUICE_TOKENS},eve:both:${TOKENS.ann}` },
    1,
    "entry 3 repeats",
  ],
  [["--http", "0", "--role", "worker"], { SLUICE_TOKENS }, 1, "its own actor and role"],
  [["--http", "0", "--allow-host", "*.example.com"], {}, 1, "no wildcard"],
  [["--http", "70000"], {}, 2, "Give a port"],
  [["--max-requests", "5"], {}, 2, "Add --http"],
])("refuses to start with %j and %j", (args, env, status, message) => {
  const outcome = sluice(["serve", ...args], { env });
  expect(outcome).toMatchObject({ status, stderr: expect.stringContaining(message) });
  expect(outcome.stderr).not.toContain(TOKENS.ann);
});

test("a token names its actor and role, and its cut results are its own", async () => {
  const file = join(scratchFolder(), "tokens");
  writeFileSync(
    file,
    `\uFEFF# the team\r\n\r\n${SLUICE_TOKENS.replace(",", " # laptop, desk\r\n").replace("worker", " Worker ")}\r\n`,
    "utf16le",
  );
  const { url, connect, log } = await startHttp(["--tokens-file", file]);
  expect(await send(url)).toMatchObject({ status: 401, headers: { "www-authenticate": "Bearer" } });
  expect((await send(url, { headers: { authorization: `Bearer ${TOKENS.ann}x` } })).status).toBe(
    401,
  );

  const [ann, rob] = [await connect(TOKENS.ann), await connect(TOKENS.rob)];
  await ann.call("create_project", { id: "shop", name: "Shop" });
  await ann.call("submit_work", { ...WORK, content: "a private line\n".repeat(5000) });
  expect(
    (
      await ann.call("submit_review", {
        workItemId: "work_001",
        verdict: "approve",
        summary: "Mine",
      })
    ).isError,
  ).toBe(true);
  await rob.call("submit_review", { workItemId: "work_001", verdict: "approve", summary: "Fine" });
  const actors = await ann.call("get_history", {
    workItemId: "work_001",
    jq_filter: ".events | map(.actor)",
  });
  expect(texts(actors)[0]).toBe('["ann","rob"]');

  const next = callsIn(await ann.call("get_work_detail", { workItemId: "work_001" })).at(-1);
  expect(texts(await ann.call("read_result", next))[0]).toContain("a private line");
  expect(errorOf(await rob.call("read_result", next)).code).toBe("NOT_FOUND");

  await vi.waitFor(() => expect(log.at(-1)).toContain("NOT_FOUND"));
  expect(JSON.parse(log.find((line) => line.includes("submit_work")))).toEqual({
    time: expect.any(String),
    event: "call",
    tool: "submit_work",
    actor: "ann",
    outcome: "success",
    durationMs: expect.any(Number),
    tokensIn: expect.toSatisfy((tokens) => tokens > 10_000),
    tokensOut: expect.toSatisfy((tokens) => tokens > 0 && tokens < 500),
  });
  expect(log.join("\n")).not.toMatch(/private|0123456789abcdef/);
});

test("refuses past its limit of requests, and frees the place of a client that has gone", async () => {
  const { url } = await startHttp(["--max-requests", "1"]);
  const wait = {
    jsonrpc: "2.0",
    id: 1,
    method: "tools/call",
    params: { name: "wait_for_activity", arguments: { timeoutSeconds: 50 } },
  };
  const headers = {
    "content-type": "application/json",
    accept: "application/json, text/event-stream",
  };
  const waiting = request(url, {
    method: "POST",
    headers: { ...headers, expect: "100-continue" },
  }).on("error", () => {});
  await new Promise((resolve) => waiting.on("continue", resolve));
  waiting.end(JSON.stringify(wait));

  expect(await send(url)).toMatchObject({
    status: 503,
    headers: { "retry-after": "1" },
    body: expect.stringContaining("limit of 1"),
  });
  waiting.destroy();
  await vi.waitFor(async () => expect((await send(url)).status).toBe(200), 10_000);
});

test("on SIGTERM it finishes a call, ends a wait, and exits", async () => {
  const root = scratchFolder();
  const slow = [
    process.execPath,
    "-e",
    "fs.writeFileSync('started', ''); setTimeout(() => {}, 2000)",
  ];
  writeFileSync(
    join(root, "sluice.config.json"),
    JSON.stringify({ commit: { checks: { tests: slow } } }),
  );
  const { child, exited, connect } = await startHttp(["--tools", "review,commit", "--root", root], {
    SLUICE_TOKENS,
  });
  const { call } = await connect(TOKENS.ann);
  const waiting = call("wait_for_activity", { timeoutSeconds: 50 });
  const progress = [];
  const checking = call(
    "execute_pre_commit_checks",
    { checks: ["tests"] },
    { onprogress: (step) => progress.push(step) },
  );
  await vi.waitFor(() => expect(existsSync(join(root, "started"))).toBe(true), 20_000);

  child.kill("SIGTERM");
  expect(errorOf(await waiting)).toMatchObject({ code: "BUSY", retryable: true });
  expect(texts(await checking)[0]).toContain("passed");
  expect(progress.length).toBeGreaterThan(0);
  expect(await exited).toEqual([0, null]);
});
