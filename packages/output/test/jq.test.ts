import { execFileSync, spawnSync } from "node:child_process";
import { describe, expect, test, vi } from "vitest";
import { jq } from "../src/index.js";

const nested = (depth) => Array.from({ length: depth }).reduce((inner) => ({ a: inner }), 1);
const failure = (input, filter) =>
  jq(input, filter).then(
    () => "no error",
    (error) => error.toJSON(),
  );

async function expectHealthy() {
  expect(await jq(["abc"], '.[] | test("^a.c$"), ascii_upcase')).toEqual([true, "ABC"]);
}

test.each([
  [null, "1,2", [1, 2]],
  [null, "[1,2]", [[1, 2]]],
  [null, "[1,2],[3]", [[1, 2], [3]]],
  [null, "empty", []],
  [[1, 2], "-length", [-2]],
  [
    { id: 1234567890123456789n },
    ".id, (.id | tostring)",
    [1234567890123456789n, "1234567890123456789"],
  ],
  ["a\u0000b\ud83d", ".", ["a\u0000b\uFFFD"]],
  [0, "todate, (todate | fromdate)", ["1970-01-01T00:00:00Z", 0]],
  [1, "debug | . + 1 # a comment", [2]],
  [null, "$ENV.SLUICE_HOME, env.SLUICE_HOME", [null, null]],
])("%s | %s", async (input, filter, outputs) => {
  expect(await jq(input, filter)).toEqual(outputs);
});

test("an error on one row is an error", async () => {
  expect(await failure([{ n: 1 }, { n: "x" }, { n: 3 }], ".[] | .n + 1")).toMatchObject({
    code: "JQ_ERROR",
    message: 'jq: string ("x") and number (1) cannot be added',
  });
});

test.each([
  [".[", /syntax error/],
  ["nope", /nope\/0 is not defined/],
  ['include "os"; .', /module not found/],
  [". \u0000 | error", /NUL/],
  [`"${"a".repeat(16_384)}"`, /16 KiB/],
])("a filter that cannot run is refused: %#", async (filter, message) => {
  expect(await failure(null, filter)).toMatchObject({
    code: "VALIDATION_ERROR",
    message: expect.stringMatching(message),
  });
});

test("the host exits by itself, with its own exit code", () => {
  const script = `const { jq } = await import("@mcp-sluice/output");
    await jq(1, "error").catch(() => {});
    await jq(1, ".[").catch(() => {});
    process.stdout.write(String(await jq(2, "tojson")));`;
  const options = { cwd: new URL("..", import.meta.url), encoding: "utf8", timeout: 20_000 };
  expect(execFileSync(process.execPath, ["--input-type=module", "-e", script], options)).toBe("2");
});

describe("deep values", () => {
  test.each([45, 100, 128])("%i levels are right, going in and coming out", async (depth) => {
    expect(await jq(nested(depth), ".")).toEqual([nested(depth)]);
    expect(await jq(1, `reduce range(${depth}) as $_ (.; {a: .})`)).toEqual([nested(depth)]);
    await expectHealthy();
  });

  test.each([150, 300, 100_000])(
    "%i levels are refused, going in and coming out",
    async (depth) => {
      const refusal = { code: "LIMIT_EXCEEDED", message: expect.stringContaining("128 levels") };
      expect(await failure(nested(depth), ".")).toMatchObject(refusal);
      expect(await failure(1, `reduce range(${depth}) as $_ (.; {a: .})`)).toMatchObject(refusal);
      await expectHealthy();
    },
  );
});

test("runaway filters end in clear errors, while other calls keep answering", {
  timeout: 120_000,
}, async () => {
  let ended = 0;
  const runaways = ["last(repeat(1))", 'repeat("a"*1000)', "[range(1e9)]"].map((filter) =>
    failure(null, filter).finally(() => ended++),
  );
  await expectHealthy();
  await expectHealthy();
  expect(ended).toBe(0);

  for (const error of await Promise.all(runaways)) {
    expect(error).toMatchObject({
      code: "LIMIT_EXCEEDED",
      message: expect.stringMatching(/limit of (10 s|2 GiB|256 MiB)/),
    });
  }
  await expectHealthy();
});

test("a cancelled filter stops", async () => {
  const signal = AbortSignal.timeout(300);
  await expect(jq(null, "last(repeat(1))", { signal })).rejects.toMatchObject({
    name: "TimeoutError",
  });
  await expectHealthy();
});

test("a jq process that is killed is not blamed on the filter, and the next filter runs", async () => {
  const running = jq(null, "last(repeat(1))").catch((error) => error);
  const children = () =>
    spawnSync("pgrep", ["-P", String(process.pid), "-f", "sluice child"], { encoding: "utf8" })
      .stdout.split("\n")
      .filter(Boolean);
  await vi.waitFor(() => expect(children()).not.toEqual([]));
  for (const pid of children()) process.kill(Number(pid), "SIGKILL");
  expect((await running).code).toBe("JQ_UNAVAILABLE");
  await vi.waitFor(() => expect(children()).toEqual([]));
  await vi.waitFor(async () => expect(await jq([1, 2], "tojson")).toEqual(["[1,2]"]));
});
