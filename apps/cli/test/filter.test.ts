import { spawn } from "node:child_process";
import { once } from "node:events";
import { truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text as readAll } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { CLI, sluice } from "../../../test/cli.js";
import { scratchFolder } from "../../../test/helpers.js";

const SAMPLE = fileURLToPath(new URL("../samples/orders.json", import.meta.url));
const JSONL = '{"city":"Montréal"}\n{"city":"Lima"}\n';
const utf16 = (text) => Buffer.from(text, "utf16le");
const filter = (input, ...args) => sluice(["filter", ...args], { input });

function file(name, content) {
  const path = join(scratchFolder(), name);
  writeFileSync(path, content);
  return path;
}

test.each([
  ["JSON", '[{"city":"Montréal"},\n{"city":"Lima"}]'],
  ["JSONL", JSONL],
  ["a BOM", `\uFEFF${JSONL}`],
  ["CRLF and blank lines", `\r\n${JSONL.replaceAll("\n", "\r\n\r\n")}`],
  ["UTF-16", utf16(`\uFEFF${JSONL}`)],
  ["big-endian UTF-16", utf16(`\uFEFF${JSONL}`).swap16()],
])("%s reads the same from a file and from stdin", (_, content) => {
  const expected = { status: 0, stdout: '["Montréal","Lima"]\n' };
  expect(filter(content, "--jq", "map(.city)")).toMatchObject(expected);
  expect(filter("", file("data", content), "--jq", "map(.city)")).toMatchObject(expected);
});

test.each([
  ["utf-16le", utf16('{"city":"Lima"}'), "has NUL characters", '"Lima"\n'],
  ["windows-1252", Buffer.from('{"city":"Cité"}', "latin1"), "not valid UTF-8", '"Cité"\n'],
])("unmarked %s is refused with the flag that reads it", (name, content, cause, stdout) => {
  const refusal = filter(content, "--jq", ".city");
  expect([refusal.stdout, refusal.stderr]).toEqual(["", expect.stringContaining(cause)]);
  expect(refusal.stderr).toContain("--encoding");
  expect(filter(content, "--jq", ".city", "--encoding", name)).toMatchObject({ stdout });
});

test("a .jsonl file is rows even with one line", () => {
  expect(filter("", file("one.JSONL", '{"a":1,"b":2}\n'), "--jq", "length").stdout).toBe("1\n");
});

test("there is no budget unless one is given", () => {
  const log = "a line\n".repeat(50_000);
  expect(filter(log)).toEqual({ status: 0, stdout: log, stderr: "" });
  const { stdout, stderr } = filter(log, "--max-bytes", "1000");
  expect(stdout.length + stderr.length).toBeLessThanOrEqual(1001);
  expect(stderr).toMatch(/^\[OUTPUT TRUNCATED: \d+ of 350000 bytes/);
});

test.each([
  ['{\n  "a": 1,\n  "b": nope\n}', "line 3, column 8"],
  ['{"a":1}\n{"a":2\n{"a":3}\n', "line 2, column 7"],
  ['[1,2,\n"é', "line 2, column 3"],
])("jq on broken JSON names the place: %#", (input, place) => {
  expect(filter(input, "--jq", ".")).toEqual({
    status: 1,
    stdout: "",
    stderr: expect.stringContaining(place),
  });
});

test("a filter may start with a minus, and statistics count rows", () => {
  expect(filter("[1,2]", "--jq", "-length").stdout).toBe("-2\n");
  expect(JSON.parse(filter("", SAMPLE, "--stats").stdout).count).toBe(60);
});

test("--compare draws a bar for each format, cheapest first", () => {
  const [, input, ...formats] = filter("", SAMPLE, "--compare").stdout.trimEnd().split("\n");
  const widths = formats.map((line) => line.match(/█/g).length);
  expect(input).toMatch(/^input +█{36} [\d,]+ 100%$/);
  expect(widths).toHaveLength(7);
  expect(widths).toEqual(widths.toSorted((a, b) => a - b));
});

test("bad input and bad flags are named", () => {
  const huge = file("huge.json", "");
  truncateSync(huge, 2 ** 28 + 1);
  const outcomes = [
    [filter("", "missing.json"), 1, "no such file"],
    [filter("", scratchFolder()), 1, "it is a folder"],
    [filter("", huge), 1, "256 MiB"],
    [filter(gzipSync(JSONL)), 1, "not valid UTF-8 text"],
    [filter(JSONL, "--jq", ".city"), 1, "one array"],
    [filter(JSONL, "--format", "yaml"), 2, "auto, toon"],
    [filter(JSONL, "--max-bytes", "10"), 2, "at least 512"],
  ];
  for (const [outcome, status, reason] of outcomes) {
    expect(outcome).toEqual({ status, stdout: "", stderr: expect.stringContaining(reason) });
  }
});

test("it ends quietly when its pipe closes", async () => {
  const child = spawn(process.execPath, [CLI, "filter", file("big.log", "a line\n".repeat(1e6))]);
  child.stdout.once("data", () => child.stdout.destroy());
  const [stderr, [status]] = await Promise.all([readAll(child.stderr), once(child, "exit")]);
  expect([status, stderr]).toEqual([0, ""]);
});

test("--encoding names an encoding that is no default, and an unknown one is refused", () => {
  const run = (name, input) => sluice(["filter", "--jq", ".[0]", "--encoding", name], { input });
  expect(run("Shift_JIS", Buffer.from('["\x93\xfa\x96\x7b"]', "latin1")).stdout).toBe('"日本"\n');
  expect(run("windows-1251", Buffer.from('\uFEFF["é"]')).stdout).toBe('"é"\n');
  expect(run("klingon", "[1]")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("klingon"),
  });
});

test("--read-as reads CSV, and --overview prints a first answer with its map", () => {
  const input = `n;price\n${Array.from({ length: 900 }, (_, n) => `${n};2.5\n`).join("")}`;
  const sum = sluice(["filter", "--read-as", "csv", "--jq", "map(.price) | add"], { input });
  expect(sum.stdout).toBe("2250\n");
  expect(sluice(["filter", "--overview"], { input }).stdout).toMatch(
    /^n;price\n[^]*holds CSV.*\n\.\[\]: 900 rows/,
  );
});
