import { setTimeout } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { texts } from "../../../test/helpers.js";
import { failure } from "./support/answers.js";
import { serve } from "./support/serve.js";

const READ = ["values.read", { range: "Sales!A1" }];
const WRITE = ["values.write", { range: "A1", values: [["x"]] }];
const APPEND = ["values.append", { range: "Sales", values: [["x"]] }];
const COMMENT = ["comments.add", { content: "Why?" }];

const because = (reason) => failure(403, { errors: [{ domain: "usageLimits", reason }] });

/** Serves these replies in turn to the requests that `isMeant` picks, and then the usual ones. */
async function failing(
  replies,
  isMeant = ({ query }) => !query.fields?.includes("sheets"),
  options = {},
) {
  const served = await serve(options);
  const left = [...replies];
  served.google.override = (request) => (isMeant(request) ? left.shift() : undefined);
  return { ...served, tries: () => served.google.requests.filter(isMeant).length };
}

test.each([
  ["a 429", failure(429), APPEND],
  ["a 403 for rate", because("userRateLimitExceeded"), COMMENT],
])("%s is retried, even for a write that must happen once", async (_what, reply, call) => {
  const { send, tries } = await failing([reply, reply, reply, reply]);
  expect([(await send(...call)).isError, tries()]).toEqual([undefined, 5]);
});

test("Retry-After is waited for, and one that is too long is passed on", async () => {
  const { data, error, tries } = await failing([
    failure(429, {}, { "retry-after": "600" }),
    failure(429, {}, { "retry-after": "1" }),
  ]);
  expect(await error(...READ)).toMatchObject({
    code: "BUSY",
    retryable: true,
    suggestion: expect.stringContaining("600 s"),
  });
  const start = performance.now();
  expect(await data(...READ)).toEqual([["Region"]]);
  expect(performance.now() - start).toBeGreaterThan(990);
  expect(tries()).toBe(3);
});

test("endless 429s end as BUSY", async () => {
  const { error, tries } = await failing(Array(20).fill(failure(429)));
  expect([(await error(...APPEND)).code, tries()]).toEqual(["BUSY", 8]);
});

test.each([
  ["QUOTA_EXCEEDED", because("storageQuotaExceeded"), "shared drive"],
  ["API_DISABLED", failure(403, { details: [{ reason: "SERVICE_DISABLED" }] }), "Enable"],
  ["PERMISSION_DENIED", because("consentRequiredForOwnershipTransfer"), "accept"],
  ["PERMISSION_DENIED", failure(403), "robot@example.com"],
  ["PERMISSION_DENIED", because("insufficientFilePermissions"), "robot@example.com"],
  [
    "INVALID_REQUEST",
    failure(400, { errors: [{ reason: "invalidSharingRequest" }] }),
    "gave access",
  ],
  ["PERMISSION_DENIED", { status: 403, body: "<html>" }, "firewall"],
  ["NOT_FOUND", failure(404), "robot@example.com"],
  ["INVALID_REQUEST", { status: 400, body: "<html>" }, "Nothing was changed"],
  [
    "INVALID_REQUEST",
    { status: 302, headers: { location: "/drive/v3/files/book1" } },
    "Nothing was changed",
  ],
])("%s is not retried, and says what to do", async (code, reply, advice) => {
  const { error, tries } = await failing([reply]);
  expect(await error(...COMMENT)).toMatchObject({
    code,
    retryable: false,
    suggestion: expect.stringContaining(advice),
  });
  expect(tries()).toBe(1);
});

const DOUBTS = [
  ["a 503", failure(503)],
  ["a dropped connection", "drop"],
];

test.each(DOUBTS)("after %s, reads and idempotent writes go again", async (_what, reply) => {
  const { send, tries } = await failing([reply, undefined, reply, reply]);
  expect([(await send(...READ)).isError, (await send(...WRITE)).isError]).toEqual([
    undefined,
    undefined,
  ]);
  expect(tries()).toBe(5);
});

test.each(DOUBTS)("after %s, any other write is not repeated", async (_what, reply) => {
  const calls = [
    APPEND,
    COMMENT,
    ["dimensions.delete", { range: "2:2" }],
    ["comments.delete", { comment_id: "c1" }],
  ];
  const { error, tries } = await failing(Array(20).fill(reply));
  for (const call of calls) {
    expect(await error(...call)).toMatchObject({ code: "OUTCOME_UNKNOWN", retryable: false });
  }
  expect(tries()).toBe(calls.length);
});

test("no write is repeated after a timeout, ours or Google's", async () => {
  const { error, tries } = await failing(["hang", "hang", failure(504)], undefined, {
    timeoutMs: 1500,
  });
  const timedOut = { code: "OUTCOME_UNKNOWN", message: expect.stringContaining("timed out") };
  expect(await Promise.all([error(...APPEND), error(...WRITE)])).toMatchObject([
    timedOut,
    timedOut,
  ]);
  expect((await error(...WRITE)).code).toBe("OUTCOME_UNKNOWN");
  expect(tries()).toBe(3);
});

test("a read that reaches its timeout is not repeated", async () => {
  const { error, tries } = await failing(["hang"], undefined, { timeoutMs: 1000 });
  expect([(await error(...READ)).code, tries()]).toEqual(["TOOL_FAILURE", 1]);
});

test("a Retry-After beyond the timeout is passed on at once", async () => {
  const throttled = failure(429, {}, { "retry-after": "30" });
  const { error, tries } = await failing([throttled], undefined, { timeoutMs: 20_000 });
  expect([(await error(...APPEND)).code, tries()]).toEqual(["BUSY", 1]);
});

test("a write that fails slowly is not repeated", async () => {
  const { google, error } = await serve();
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => void vi.useRealTimers());
  google.override = ({ method }) => {
    if (method === "GET") return undefined;
    vi.setSystemTime(Date.now() + 35_000);
    return "drop";
  };
  expect([(await error(...WRITE)).code, google.changes().length]).toEqual(["OUTCOME_UNKNOWN", 1]);
});

test("a read may take the 180 s that Google allows", async () => {
  const { google, send } = await serve();
  await send(...READ);
  // Only timers that are set from here on are faked, and the request's deadline is one of them.
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
  google.override = () => void vi.advanceTimersByTime(180_000);
  const result = await send(...READ, {}, { timeout: 200_000 });
  expect([texts(result), google.requests.length]).toEqual([['[["Region"]]'], 2]);
});

test.each([
  because("domainPolicy"),
  because("cannotCopyFile"),
  because("teamDriveFileLimitExceeded"),
  failure(403, { details: [{ reason: "USER_PROJECT_DENIED" }] }),
])("a 403 that sharing cannot mend gives Google's reason: %j", async (reply) => {
  const { errors, details = errors } = reply.body.error;
  const { error } = await failing([reply]);
  const { code, message, suggestion } = await error(...COMMENT);
  expect([code, message]).toEqual([
    "PERMISSION_DENIED",
    `Google answered 403 ${details[0].reason}: It went wrong.`,
  ]);
  expect(suggestion).not.toMatch(/share/i);
});

test("a write stays in doubt when a later try is refused", async () => {
  const { error } = await failing([failure(500), failure(403)]);
  expect((await error(...WRITE)).code).toBe("OUTCOME_UNKNOWN");
});

test.each([
  ["UNAVAILABLE", failure(500), 3],
  ["TOOL_FAILURE", "drop", 3],
  ["TOOL_FAILURE", { body: "{ torn" }, 1],
  ["TOOL_FAILURE", { body: { values: 5 } }, 1],
])("a read that keeps failing is %s (%j)", async (code, reply, expected) => {
  const { error, tries } = await failing(Array(9).fill(reply));
  expect([(await error(...READ)).code, tries()]).toEqual([code, expected]);
});

test("a write that found nobody listening is not in doubt", async () => {
  const { google, data, error } = await serve();
  google.override = () => ({ body: { id: "c1" }, headers: { connection: "close" } });
  await data(...COMMENT);
  google.stop();
  await vi.waitFor(async () => {
    expect(await error(...COMMENT)).toMatchObject({
      code: "TOOL_FAILURE",
      message: expect.stringContaining("ECONNREFUSED"),
    });
  }, 10_000);
});

test("a write whose reply cannot be read is not called a failure to write", async () => {
  const { error } = await failing([{ body: "{ torn" }]);
  expect((await error(...APPEND)).code).toBe("OUTCOME_UNKNOWN");
});

test("a 401 brings one refresh and one more try, even for an append", async () => {
  const { google, data, error } = await serve();
  await data(...READ);
  google.override = ({ method, token }) =>
    method === "POST" && token === "token1" ? failure(401) : undefined;
  await Promise.all([1, 2, 3].map(() => data(...APPEND)));
  expect(google.grants).toHaveLength(2);

  google.override = () => failure(401);
  google.requests.length = 0;
  expect((await error(...READ)).code).toBe("UNAUTHENTICATED");
  expect(google.requests.map(({ token }) => token)).toEqual(["token2", "token3"]);
});

test("reads past the quota wait for their turn, and hold up neither other calls nor a cancellation", async () => {
  const { google, data, send } = await serve({ requestsPerMinute: 2 });
  await Promise.all([data(...READ), data(...READ)]);
  const cancel = new AbortController();
  onTestFinished(() => cancel.abort());
  const settled = vi.fn();
  // More than the kit has slots, which every toolset of a server shares.
  const waiting = Array.from({ length: 12 }, () => {
    const signal = AbortSignal.any([cancel.signal]);
    return send(...READ, {}, { signal }).finally(settled);
  });

  await data("filter_sort.delete_filter_view", { view_id: 21 });
  await data("comments.list");
  expect(google.requests.map(({ method }) => method)).toEqual(["GET", "GET", "POST", "GET"]);
  expect(settled).not.toHaveBeenCalled();
  cancel.abort();
  await Promise.all(waiting.map((call) => expect(call).rejects.toThrow(/abort/i)));
});

test("at most ten requests are in flight", async () => {
  const { google, data } = await serve();
  const gate = new AbortController();
  google.override = () => setTimeout(60_000, undefined, gate).catch(() => {});
  const calls = Array.from({ length: 15 }, () => data(...READ));
  await vi.waitFor(() => expect(google.requests.length).toBeGreaterThanOrEqual(10), 10_000);
  await setTimeout(100);
  expect(google.requests).toHaveLength(10);
  gate.abort();
  expect(await Promise.all(calls)).toHaveLength(15);
});

test("a long wait before the first try leaves time for retries", async () => {
  const { google, data } = await failing([failure(429)]);
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => void vi.useRealTimers());
  google.onGrant = () => void vi.setSystemTime(Date.now() + 61_000);
  expect(await data(...READ)).toEqual([["Region"]]);
});

test("a listing follows its pages", async () => {
  const { google, data } = await serve();
  google.override = ({ query: { pageToken = "a" } }) => ({
    body: {
      comments: [{ id: pageToken }],
      ...(pageToken.length < 3 && { nextPageToken: `${pageToken}a` }),
    },
  });
  expect(await data("comments.list", {}, { jq_filter: "map(.comment_id)" })).toEqual([
    "a",
    "aa",
    "aaa",
  ]);
});
