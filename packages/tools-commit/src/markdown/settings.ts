import { createRequire } from "node:module";
import { dirname, join, resolve } from "node:path";
import { errorMessage, ToolError } from "@mcp-sluice/internal/errors";
import { confine } from "@mcp-sluice/internal/fs";
import { isRecord } from "@mcp-sluice/internal/json";
import ignore from "ignore";
import { loadAll } from "js-yaml";
import { type ParseError, parse as parseJsonc } from "jsonc-parser";
import type { Configuration } from "markdownlint";
import { exists, openText } from "../files.js";

const FILES = [
  ...["jsonc", "json", "yaml", "yml"].map((extension) => `.markdownlint.${extension}`),
  ...["jsonc", "yaml"].map((extension) => `.markdownlint-cli2.${extension}`),
  ".markdownlintrc",
];

// Line length, inline HTML, the first line and table padding are taste, and cannot be fixed for you.
export const DEFAULT_RULES: Configuration = {
  MD013: false,
  MD033: false,
  MD041: false,
  MD060: false,
};

export interface LintSettings {
  /** The path is relative to the root. */
  ignores: (path: string) => boolean;
  /** The rules of the nearest settings file, from a folder up to the root. */
  rulesFor: (folder: string) => Promise<Configuration>;
}

export async function readLintSettings(root: string): Promise<LintSettings> {
  const ignored = ignore().add((await openText(join(root, ".markdownlintignore"))).text);
  for (const name of FILES.filter((file) => file.includes("cli2"))) {
    const { ignores } = await readSettings(join(root, name));
    if (Array.isArray(ignores)) ignored.add(ignores.map(String));
  }

  const known = new Map<string, Promise<Configuration>>();
  function rulesFor(folder: string): Promise<Configuration> {
    const isLast = folder === root || dirname(folder) === folder;
    const inherited = (): Configuration | Promise<Configuration> =>
      isLast ? DEFAULT_RULES : rulesFor(dirname(folder));
    const rules = known.get(folder) ?? rulesIn(root, folder).then((own) => own ?? inherited());
    known.set(folder, rules);
    return rules;
  }
  return { ignores: (path) => ignored.ignores(path), rulesFor };
}

async function rulesIn(root: string, folder: string): Promise<Configuration | undefined> {
  for (const name of FILES) {
    const path = join(folder, name);
    if (!(await exists(path))) continue;
    const settings = await readSettings(path);
    const rules = name.includes("cli2") ? settings.config : settings;
    if (isRecord(rules)) return withBase(root, rules, [path]);
  }
  return undefined;
}

/** Follows `extends`. `chain` holds the files so far, starting with the one that has these rules. */
async function withBase(
  root: string,
  { extends: base, ...rules }: Configuration,
  chain: string[],
): Promise<Configuration> {
  if (typeof base !== "string") return rules;
  const [path = ""] = chain;
  const file = resolve(dirname(path), base);
  const basePath = (await exists(file)) ? await confine(root, file, "read") : inPackage(base, path);
  if (chain.includes(basePath)) throw settingsError(path, "it extends itself");
  return {
    ...(await withBase(root, await readSettings(basePath), [basePath, ...chain])),
    ...rules,
  };
}

/** The styles that markdownlint ships need no install in the project. */
function inPackage(name: string, from: string): string {
  try {
    return createRequire(name.startsWith("markdownlint/") ? import.meta.url : from).resolve(name);
  } catch {
    throw settingsError(from, `it extends ${name}, which was not found`);
  }
}

async function readSettings(path: string): Promise<Record<string, unknown>> {
  const { text } = await openText(path);
  try {
    return parse(text);
  } catch (error) {
    throw settingsError(path, error);
  }
}

/** JSON with comments, or YAML. */
function parse(text: string): Record<string, unknown> {
  const errors: ParseError[] = [];
  const json: unknown = parseJsonc(text, errors, { allowTrailingComma: true });
  const value: unknown = errors.length === 0 ? json : (loadAll(text)[0] ?? {});
  if (!isRecord(value)) throw new TypeError("it must hold an object");
  return value;
}

function settingsError(path: string, error: unknown): ToolError {
  return new ToolError("CONFIG_ERROR", `${path} cannot be used: ${errorMessage(error)}`, {
    suggestion: "Correct that file.",
  });
}
