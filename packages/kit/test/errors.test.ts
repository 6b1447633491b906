import { execFileSync } from "node:child_process";
import { realpathSync } from "node:fs";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { callsIn, errorOf, scratchFolder, texts } from "../../../test/helpers.js";
import { action, defineTool, httpError, ToolError } from "../src/index.js";
import { serve, tool } from "./hosts.js";

const throwing = (error) => () => Promise.reject(error);
const withStatus = (status, headers = {}) =>
  Object.assign(new Error("No."), { response: { status, headers } });

async function outcomeOf(run, options = {}) {
  const { call, sluice } = await serve([tool("work", run)], options);
  const error = errorOf(await call("work"));
  return { ...error, incidents: (await sluice.failures.status()).incidents.length };
}

function captureLog() {
  const log = vi.spyOn(console, "error").mockImplementation(() => {});
  onTestFinished(() => log.mockRestore());
  return () => log.mock.calls.join("\n");
}

test.each([
  ["a 404", throwing(withStatus(404)), { code: "NOT_FOUND", incidents: 0 }],
  ["a 422", throwing(withStatus(422)), { code: "VALIDATION_ERROR", incidents: 0 }],
  [
    "a 503 with a wait",
    throwing(withStatus(503, { "Retry-After": "3" })),
    { retryAfterMs: 3000, incidents: 0 },
  ],
  [
    "a 503 on a read",
    throwing(withStatus(503)),
    { code: "TOOL_FAILURE", retryable: true, incidents: 1 },
  ],
  [
    "a 403 reply",
    throwing(httpError(new Response("", { status: 403 }))),
    { code: "PERMISSION_DENIED" },
  ],
  [
    "a 500 reply",
    throwing(httpError(new Response("", { status: 500 }))),
    { code: "TOOL_FAILURE", retryable: false },
  ],
  ...[
    { code: "23505" },
    { code: "ER_DUP_ENTRY", sqlState: "23000" },
    { code: "SQLITE_CONSTRAINT_UNIQUE" },
    { code: "ERR_SQLITE_ERROR", errcode: 2067 },
    { cause: { code: "23503" } },
  ].map((fields) => [
    `the broken constraint ${JSON.stringify(fields)}`,
    throwing(Object.assign(new Error("No."), fields)),
    { code: "CONFLICT", incidents: 0 },
  ]),
  [
    "a missing table",
    throwing(Object.assign(new Error("No."), { code: "42P01" })),
    { code: "TOOL_FAILURE", incidents: 1 },
  ],
  ["a missing file", () => readFile("/no/such/file"), { code: "NOT_FOUND", incidents: 0 }],
  [
    "a missing program",
    () => execFileSync("no-such-program"),
    { code: "TOOL_FAILURE", incidents: 1 },
  ],
  [
    "a Response",
    () => Response.json({}),
    { message: expect.stringContaining("returned a Response") },
  ],
  [
    "details and a wait",
    throwing(new ToolError("QUOTA", "Spent.", { details: { left: 0 }, retryAfterMs: 50 })),
    { details: { left: 0 }, retryAfterMs: 50 },
  ],
])("%s is told for what it is", async (_, run, expected) => {
  expect(await outcomeOf(run)).toMatchObject(expected);
});

test("mapError makes an ordinary error of the author's own", async () => {
  const mapError = (error) =>
    error.code === "P2025" ? new ToolError("NOT_FOUND", "No such row.") : undefined;
  const missing = throwing(Object.assign(new Error("x"), { code: "P2025" }));
  expect(await outcomeOf(missing, { mapError })).toMatchObject({ code: "NOT_FOUND", incidents: 0 });
  expect(await outcomeOf(throwing(null), { mapError })).toMatchObject({ code: "TOOL_FAILURE" });
});

test("a failure is logged with its stack, and can be hidden from the model and kept off the disk", async () => {
  const logged = captureLog();
  const options = { onError: undefined, hideInternalErrors: true, incidents: false };
  const outcome = await outcomeOf(throwing(new Error("table users_v2 is locked")), options);
  expect(outcome).toMatchObject({ message: "The tool failed (crash).", incidents: 0 });
  expect(logged()).toMatch(
    /^sluice: work failed: Error: table users_v2 is locked\n\s+at .*errors\.test/,
  );
});

test("the path of a state folder that cannot be written goes to the log alone", async () => {
  const logged = captureLog();
  const stateDir = join(scratchFolder(), "a-file");
  await writeFile(stateDir, "");
  const { call } = await serve([tool("work", throwing(new Error("It broke.")))], { stateDir });
  expect(texts(await call("work"))[0]).not.toContain(stateDir);
  expect(logged()).toContain(stateDir);
});

test("a Map inside the data is noted", async () => {
  const { call } = await serve([tool("work", () => ({ rows: [{ tags: new Set(["a"]) }] }))]);
  expect(texts(await call("work")).at(-1)).toContain("Map or Set at .rows[0].tags");
});

test("a copy of a tool runs its own run, or is refused", async () => {
  const guarded = { ...tool("work", () => "unguarded"), run: () => "guarded" };
  expect([texts(await (await serve([guarded])).call("work")), await guarded.call()]).toEqual([
    ["guarded"],
    "guarded",
  ]);
  const jobs = defineTool({
    name: "jobs",
    description: "",
    actions: { a: action({ effect: "read", run: () => 1 }) },
  });
  await expect(serve([{ ...jobs, run: () => 2 }])).rejects.toThrow("Guard them with `use`");
});

test("middleware runs round every call, in order, with the context", async () => {
  const seen = [];
  const audit = async ({ tool: name, context }, next) => seen.push(`${context} ${name}`) && next();
  const retry = (_, next) => next().catch(next);
  const flaky = vi.fn().mockRejectedValueOnce(new Error("Once.")).mockResolvedValue("ok");
  const { call } = await serve([tool("work", flaky)], {
    context: ({ clientName }) => clientName,
    use: [audit, retry],
  });
  expect(texts(await call("work"))).toEqual(["ok"]);
  expect(errorOf(await call("read_result", { id: "none" })).code).toBe("NOT_FOUND");
  expect(seen).toEqual(["test work", "test read_result"]);
});

test("middleware surrounds the reading of rows, and may replace the data", async () => {
  const steps = [];
  async function* rows() {
    steps.push("query");
    for (let n = 0; n < 9000; n++) yield { n, key: "secret" };
  }
  const redact = async (_, next) => {
    const data = JSON.parse(JSON.stringify(await next()).replaceAll("secret", "***"));
    return steps.push("done") && data;
  };
  const { call } = await serve([tool("list", rows)], { use: redact });
  const { id } = callsIn(await call("list")).at(-1);
  expect(steps).toEqual(["query", "done"]);
  expect(
    texts(await call("read_result", { id, jq_filter: ".[8999].key", output_format: "json" })),
  ).toEqual(['"***"']);
});

test("a hidden message stays hidden when the error is ordinary", async () => {
  const outcome = await outcomeOf(() => readFile("/no/such/file"), { hideInternalErrors: true });
  expect(outcome).toMatchObject({ code: "NOT_FOUND", message: "The tool could not do this." });
});

test("the log says how to see the incident of a hidden failure", async () => {
  const logged = captureLog();
  const root = scratchFolder();
  const { suggestion } = await outcomeOf(throwing(new Error("No.")), {
    root,
    hideInternalErrors: true,
  });
  const [, id] = /incident (\S+)\.$/.exec(suggestion);
  expect(logged()).toContain(`failures show ${id} --root ${realpathSync(root)}`);
});
