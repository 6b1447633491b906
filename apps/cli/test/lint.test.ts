import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CLI, sluice } from "../../../test/cli.js";
import { scratchFolder } from "../../../test/helpers.js";
import { AWKWARD } from "../../../packages/proxy/test/raw-proxy.js";

const awkward = (mode) => [process.execPath, AWKWARD, join(scratchFolder(), "log"), mode];

test.each([[[]], [["--structured"]]])("our own server passes with no finding: %j", (flags) => {
  const { status, stdout } = sluice([
    "lint",
    "--json",
    "--",
    process.execPath,
    CLI,
    "--tools",
    "all",
    ...flags,
  ]);
  expect([status, JSON.parse(stdout).findings]).toEqual([0, []]);
  expect(JSON.parse(stdout).tools).toContainEqual({
    name: "read_result",
    tokens: expect.any(Number),
  });
});

test("each finding names its client and its fix, every page is costed, and errors exit 1", () => {
  const { status, stdout } = sluice(["lint", "--", ...awkward("banner")]);
  expect(status).toBe(1);
  expect(stdout).toMatch(
    /error: array-without-items\n {2}echo inputSchema.properties.tags: .*\n {2}Breaks: OpenAI.*\n {2}Fix: Add "items"/,
  );
  expect(stdout).toMatch(/error: stdout-noise\n {2}server: .*"Welcome!"/);
  expect(stdout).toMatch(/^ +\d+ {2}family$/m);
});

test.each([
  ["a list", (tools) => JSON.stringify(tools)],
  ["a result with a BOM", (tools) => `\uFEFF${JSON.stringify({ tools })}\r\n`],
  [
    "a whole reply in UTF-16",
    (tools) => Buffer.from(`\uFEFF${JSON.stringify({ result: { tools } })}`, "utf16le"),
  ],
])("a file may hold %s, and a warning alone exits 0", (_, write) => {
  const file = join(scratchFolder(), "tools.json");
  writeFileSync(file, write([{ name: "a", inputSchema: { type: "object" } }]));
  expect(sluice(["lint", file, "--strict"]).status).toBe(1);
  const { status, stdout } = sluice(["lint", file, "--json"]);
  expect([status, JSON.parse(stdout).findings]).toMatchObject([
    0,
    [{ rule: "empty-schema", tool: "a" }],
  ]);
});

test("a list that cannot be had is never a clean one", () => {
  expect(sluice(["lint", "--", ...awkward("unlisted")])).toMatchObject({
    status: 3,
    stdout: "",
    stderr: expect.stringContaining("401"),
  });
  expect(sluice(["lint", "-"], { input: "{}" })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("no list of tools"),
  });
});
