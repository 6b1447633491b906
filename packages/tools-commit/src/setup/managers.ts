// What a project's hook managers run before a commit. Their files are read, and never run or edited.
import { join } from "node:path";
import { isRecord, tryParse } from "@mcp-sluice/internal/json";
import { at } from "../config-values.js";
import { ifRefused, readIfText } from "../files.js";
import { git, gitList } from "../git/git.js";

export interface Manager {
  name: string;
  /** Command lines, and the ids of pre-commit's hooks. */
  commands: string[];
}

const LINT_STAGED_FILES = [
  ...["", ".json", ".yaml", ".yml", ".js", ".mjs", ".cjs"].map((end) => `.lintstagedrc${end}`),
  ...["js", "mjs", "cjs", "ts"].map((end) => `lint-staged.config.${end}`),
];
const LEFTHOOK_FILES = ["lefthook", ".lefthook", ".config/lefthook"].flatMap((name) =>
  ["yml", "yaml", "json"].map((end) => `${name}.${end}`),
);
const BEFORE_A_COMMIT = new Set<unknown>(["commit", "pre-commit"]);

export async function findManagers(folder: string): Promise<Manager[]> {
  const { loadAll } = await import("js-yaml");
  async function first(names: string[]): Promise<string | undefined> {
    const texts = await Promise.all(names.map((name) => readIfText(join(folder, name))));
    return texts.find((text) => text !== undefined);
  }
  function data(text: string): unknown {
    try {
      return loadAll(text)[0];
    } catch {
      // A manager cannot run what is in a broken file either.
      return undefined;
    }
  }

  const manifest = tryParse((await first(["package.json"])) ?? "");
  const inManifest = at(manifest, "lint-staged");
  const lintStaged = inManifest ? JSON.stringify(inManifest) : await first(LINT_STAGED_FILES);
  const husky =
    (await first([".husky/pre-commit"])) ?? at(manifest, "husky", "hooks", "pre-commit");
  const lefthook = await first(LEFTHOOK_FILES);
  const preCommit = await first([".pre-commit-config.yaml"]);
  const found = {
    husky: typeof husky === "string" && [withoutComments(husky)],
    // It may be JavaScript, so it is read as text.
    "lint-staged": lintStaged !== undefined && [withoutComments(lintStaged)],
    lefthook: lefthook !== undefined && lefthookRuns(at(data(lefthook), "pre-commit")),
    "pre-commit": preCommit !== undefined && preCommitHooks(data(preCommit)),
  };
  return Object.entries(found).flatMap(([name, commands]) => (commands ? { name, commands } : []));
}

/** `core.hooksPath` may name a folder that is committed. The paths are relative to the top. */
export async function trackedHooks(top: string): Promise<string[]> {
  const folder = (await git(top, ["rev-parse", "--git-path", "hooks"]).catch(ifRefused))?.trim();
  if (!folder) return [];
  const hooks = ["pre-commit", "prepare-commit-msg"].map((name) => join(folder, name));
  // Git refuses a path outside the working tree.
  return (await gitList(top, ["ls-files", "-z", "--", ...hooks]).catch(ifRefused)) ?? [];
}

function lefthookRuns(value: unknown): string[] {
  if (Array.isArray(value)) return value.flatMap(lefthookRuns);
  if (!isRecord(value) || value.skip === true) return [];
  return typeof value.run === "string" ? [value.run] : Object.values(value).flatMap(lefthookRuns);
}

function preCommitHooks(settings: unknown): string[] {
  const hooks = listOf(at(settings, "repos")).flatMap((repo) => listOf(at(repo, "hooks")));
  return hooks.flatMap((hook) => {
    const stages = at(hook, "stages") ?? at(settings, "default_stages") ?? ["pre-commit"];
    if (!listOf(stages).some((stage) => BEFORE_A_COMMIT.has(stage))) return [];
    const entry = at(hook, "entry");
    // Published hooks have ids such as ruff-format, go-vet and cargo-check.
    return typeof entry === "string" ? entry : String(at(hook, "id")).replace("-", " ");
  });
}

function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

function withoutComments(text: string): string {
  return text.replace(/(?:^|\s)(?:#|\/\/).*/gm, "");
}
