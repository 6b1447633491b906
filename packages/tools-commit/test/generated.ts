// Repositories with every kind of work that a fixer could destroy.
import {
  chmodSync,
  lstatSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  symlinkSync,
} from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect } from "vitest";
import { scratchFolder } from "../../../test/helpers.js";
import { config, folder, repository } from "./repository.js";

// It writes through links, and to files that are no part of the commit.
const REWRITE = 'for f in *.txt; do sed s/messy/tidy/ "$f" > .tmp && cat .tmp > "$f"; done; true';
export const FIX = ["sh", "-c", REWRITE];
export const STRIP = "sed /^OUT/d";

const ROT13 = "tr A-Za-z N-ZA-Mn-za-m";
const ATTRIBUTES = ["", "filter=out", "filter=code", "text=auto", "eol=crlf", "filter=out text"];

const file = fc.record({
  attributes: fc.constantFrom(...ATTRIBUTES),
  end: fc.constantFrom("\n", "\r\n"),
  mode: fc.constantFrom(0o644, 0o755, 0o600),
  hiddenLine: fc.constantFrom(1, 4),
  unstaged: fc.constantFrom("none", "none", "near", "far", "far", "deleted", "link", "unwatched"),
});

export const scenarios = fc.record({
  files: fc.array(file, { minLength: 2, maxLength: 5 }),
  autocrlf: fc.constantFrom("false", "true", "input"),
  inWorktree: fc.boolean(),
});

export function setUp({ files, autocrlf, inWorktree }) {
  const main = repository({
    ...config({ fix_errors: FIX, format: FIX, tests: ["true"] }),
    ".gitattributes": files.map(({ attributes }, n) => `${n}.txt ${attributes}\n`).join(""),
    ".gitignore": "ignored.txt\n",
    "old.txt": "messy old\n",
  });
  main.git("config", "core.autocrlf", autocrlf);
  main.git("config", "filter.out.clean", STRIP);
  main.git("config", "filter.code.clean", ROT13);
  main.git("config", "filter.code.smudge", ROT13);
  const project = inWorktree ? folder({}, join(scratchFolder(), "linked")) : main;
  if (inWorktree) main.git("worktree", "add", project.root);
  const at = (name) => join(project.root, name);

  project.write({ "untracked.txt": "messy untracked\n", "ignored.txt": "messy ignored\n" });
  symlinkSync(at("untracked.txt"), at("absolute.txt"));
  symlinkSync("old.txt", at("relative.txt"));
  project.git("add", "absolute.txt", "relative.txt");
  for (const [n, { end, mode, hiddenLine, unstaged }] of files.entries()) {
    const name = `${n}.txt`;
    const lines = ["messy staged", "a", "b", "c", "d", "e", "f"].toSpliced(hiddenLine, 0, "OUT");
    project.write({ [name]: lines.join(end) + end });
    chmodSync(at(name), mode);
    project.git("add", name);
    if (unstaged === "unwatched") project.git("update-index", "--assume-unchanged", name);
    if (unstaged === "deleted" || unstaged === "link") rmSync(at(name));
    if (unstaged === "link") symlinkSync("untracked.txt", at(name));
    const place = { near: 1, far: 8, unwatched: 8 }[unstaged];
    if (place) project.write({ [name]: lines.toSpliced(place, 0, "messy work").join(end) + end });
  }
  return { project, before: snapshot(project.root) };
}

/** Each file is as it was, byte for byte, or differs by the fix of its staged line alone. */
export function expectNoLoss({ project, before }) {
  const after = snapshot(project.root);
  for (const [name, was] of Object.entries(before)) {
    expect([was, was.replace("messy staged", "tidy staged")], name).toContain(after[name]);
  }
  const added = Object.keys(after).filter((name) => !(name in before));
  expect(added).toEqual([]);
}

function snapshot(root) {
  const names = readdirSync(root).filter((name) => name.endsWith(".txt"));
  return Object.fromEntries(
    names.map((name) => {
      const path = join(root, name);
      const info = lstatSync(path);
      const content = info.isSymbolicLink() ? readlinkSync(path) : readFileSync(path, "latin1");
      return [name, `${info.mode} ${content}`];
    }),
  );
}
