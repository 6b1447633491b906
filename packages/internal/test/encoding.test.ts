import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder } from "../../../test/helpers.js";
import { decodeText, openTextFile } from "../src/fs/index.js";

const bytes = (text) => Buffer.from(text, "latin1");

test.each([
  [
    "Windows-1252 with a pair that is valid UTF-8",
    bytes("caf\xe9 \x85 \x84Spa\xdf\x93"),
    "café … „Spaß“",
  ],
  ["Windows-1252 with little else", bytes("\x84Spa\xdf\x93"), "„Spaß“"],
  ["UTF-8 with a torn character", Buffer.from("café €").subarray(0, -1), "café \uFFFD"],
  ["unmarked UTF-16", Buffer.from("[1, 2]", "utf16le"), "[1, 2]"],
  ["unmarked big-endian UTF-16", Buffer.from("[1, 2]", "utf16le").swap16(), "[1, 2]"],
])("%s is read by default", (_name, given, expected) => {
  expect(decodeText(given)).toBe(expected);
});

test("a byte order mark wins over the named encoding", () => {
  expect(decodeText(Buffer.from("\uFEFFé"), "windows-1251")).toBe("é");
  expect(decodeText(bytes("\xe4\xe0"), "windows-1251")).toBe("да");
});

test.each([
  ["notes.md", "&#8594;&#128512;"],
  ["settings.json", "\\u2192\\ud83d\\ude00"],
])("%s in Windows-1252 takes other characters as escapes", async (name, escapes) => {
  const path = join(scratchFolder(), name);
  writeFileSync(path, bytes("caf\xe9 \x80\n"));
  const file = await openTextFile(path);
  await file.save(`${file.text}ü→😀`);
  expect(readFileSync(path)).toEqual(bytes(`caf\xe9 \x80\n\xfc${escapes}`));
});
