import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder } from "../../../test/helpers.js";
import { confine } from "../src/fs/index.js";

const outside = scratchFolder();
const root = scratchFolder();
mkdirSync(join(root, ".git"));
symlinkSync(outside, join(root, "out"));
symlinkSync(join(outside, "missing"), join(root, "dangling"));
symlinkSync(".git", join(root, "alias"));
symlinkSync("loop", join(root, "loop"));

test.each(["new/file.md", "a/../b", "..dots", ".gitignore"])("%s is inside", async (path) => {
  expect(await confine(root, path, "write")).toBe(join(root, path));
});

test.each(["..", "a/../../x", outside, "out/new", "dangling", "dangling/new", "loop", "a\0b"])(
  "%j is refused",
  async (path) => {
    await expect(confine(root, path, "read")).rejects.toMatchObject({ code: "PATH_REFUSED" });
  },
);

test.each([
  ".git/config",
  "a/.CLAUDE/x",
  "sluice.config.json",
  "alias/hooks/x",
  ".sluice/state/halts",
])("%s may be read, not written", async (path) => {
  await expect(confine(root, path, "read")).resolves.toContain(root);
  await expect(confine(root, path, "write")).rejects.toThrow("protected");
});
