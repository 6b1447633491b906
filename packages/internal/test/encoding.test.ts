import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder } from "../../../test/helpers.js";
import { decodeText, openTextFile } from "../src/fs/index.js";

const bytes = (text) => Buffer.from(text, "latin1");

test("a byte order mark wins over the named encoding, which wins over UTF-8", () => {
  const options = { encoding: "windows-1251" };
  expect(decodeText(Buffer.from("\uFEFFé"), "It", options)).toBe("é");
  expect(decodeText(bytes("\xe4\xe0"), "It", options)).toBe("да");
  expect(decodeText(Buffer.from("да"), "It")).toBe("да");
});

test.each([
  ["Windows-1252", bytes("caf\xe9\n")],
  ["UTF-8 with a torn character", Buffer.from("café €").subarray(0, -1)],
  ["UTF-16", Buffer.from("\uFEFFcafé\n", "utf16le")],
])("a file in %s is never rewritten", async (_name, content) => {
  const path = join(scratchFolder(), "notes.md");
  writeFileSync(path, content);
  await expect(openTextFile(path).then(({ save }) => save("new"))).rejects.toMatchObject({
    code: "UNREADABLE_FILE",
    suggestion: "Save it as UTF-8.",
  });
  expect(readFileSync(path)).toEqual(content);
});
