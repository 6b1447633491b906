import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { scratchFolder } from "../../../test/helpers.js";

export const numbered = (count, word = "line") =>
  Array.from({ length: count }, (_, n) => `${word} ${n + 1}\n`).join("");

/** A repository on the branch main, with these files committed if there are any. */
export function newRepository(files?) {
  const root = scratchFolder();
  const git = (...args) => execFileSync("git", ["-C", root, ...args], { encoding: "utf8" }).trim();
  const write = (more) => {
    for (const [path, content] of Object.entries(more)) {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), content);
    }
  };
  const stage = (more) => {
    write(more);
    git("add", "--all");
  };
  const commit = (more) => {
    stage(more);
    git("commit", "--quiet", "--message", "A commit");
    return git("rev-parse", "HEAD");
  };
  git("init", "--quiet", "--initial-branch", "main");
  git("config", "user.name", "Test");
  git("config", "user.email", "test@example.com");
  if (files) commit(files);
  return { root, git, write, stage, commit };
}
