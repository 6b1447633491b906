import { readdir } from "node:fs/promises";
import { devNull } from "node:os";
import { join } from "node:path";
import { ToolError } from "@mcp-sluice/internal/errors";
import { isRecord, readJson } from "@mcp-sluice/internal/json";
import type { CheckName } from "../config.js";
import { openText } from "../files.js";
import { git, gitList, type Repository } from "../git/git.js";
import { modifiedPaths } from "../git/status.js";

export interface Command {
  words: string[];
  /** The programs without which a detected command is skipped. A configured one has none. */
  needs: string[];
  /** A command that must succeed too, where a launcher is installed without its tool. */
  probe?: string[];
  /** The exit code by which it says that there was nothing to check. */
  nothingToDo?: number;
}

type Commands = Partial<Record<CheckName, Command | false>>;

interface Project {
  has: (pattern: RegExp) => boolean;
  read: (name: string) => Promise<string>;
}

const SHELL_WORDS = /^(?:cd|echo|exit|export|set|source|exec|eval|command|if|for|while|case|\.)$/;

/**
 * The check's command for each kind of project that the root holds. With a repository, what is
 * staged decides, so that an unstaged edit cannot switch a check off.
 */
export async function detectCommands(
  root: string,
  check: CheckName,
  repository?: Repository,
): Promise<Command[]> {
  const staged = repository ? await gitList(root, ["ls-files", "-z"]) : [];
  const names = [...(await readdir(root)), ...staged.filter((path) => !path.includes("/"))];
  const project: Project = {
    has: (pattern) => names.some((name) => pattern.test(name)),
    async read(name) {
      const isEdited =
        repository &&
        staged.includes(name) &&
        (await modifiedPaths(repository.top)).includes(repository.prefix + name);
      if (!isEdited) return (await openText(join(root, name))).text;
      return (await git(root, ["show", `:./${name}`])).replace(/^\uFEFF/, "");
    },
  };
  const found = [await node(project), await python(project), go(project), rust(project)];
  return found.flatMap((commands) => commands[check] || []);
}

function command(program: string, ...args: string[]): Command {
  return { words: [program, ...args], needs: [program] };
}

async function node({ has, read }: Project): Promise<Commands> {
  if (!has(/^package\.json$/)) return {};
  const scripts = scriptsIn(await read("package.json"));
  function script(...names: string[]): Command | undefined {
    const name = names.find((candidate) => typeof scripts[candidate] === "string");
    const text = String(scripts[name ?? ""]);
    // `npm init` writes a test script that only fails.
    if (name === undefined || text.includes("no test specified")) return undefined;
    if (has(/^\.pnp\.c?js$/)) return command("yarn", "run", name);
    const program = /^([\w.-]+)(?:\s|$)/.exec(text)?.[1];
    const needs = program && !SHELL_WORDS.test(program) ? ["npm", program] : ["npm"];
    return { words: ["npm", "run", "--silent", name], needs };
  }
  return {
    fix_errors: script("lint:fix", "fix"),
    format: script("format", "fmt"),
    type_check:
      script("typecheck", "type-check", "check-types") ??
      (has(/^tsconfig\.json$/) && command("tsc", "--noEmit")),
    quality: script("lint"),
    tests: script("test"),
  };
}

function scriptsIn(text: string): Record<string, unknown> {
  const manifest = readJson(
    text,
    (problem) =>
      new ToolError("CONFIG_ERROR", `package.json ${problem}.`, {
        suggestion: "Correct package.json.",
      }),
  );
  return isRecord(manifest) && isRecord(manifest.scripts) ? manifest.scripts : {};
}

/** A formatter or type checker that the project never chose would only make noise. */
async function python({ has, read }: Project): Promise<Commands> {
  if (!has(/^(?:pyproject\.toml|setup\.(?:py|cfg)|requirements\.txt|pytest\.ini)$/)) return {};
  const settings = await read("pyproject.toml");
  const uses = (tool: string): boolean =>
    settings.includes(`[tool.${tool}`) ||
    has(new RegExp(`^\\.?${tool}(?:\\.toml|\\.ini|config\\.json)$`));
  return {
    fix_errors: uses("ruff") && command("ruff", "check", "--fix-only", "."),
    format: uses("black") ? command("black", ".") : uses("ruff") && command("ruff", "format", "."),
    type_check: uses("pyright") ? command("pyright") : uses("mypy") && command("mypy", "."),
    quality: uses("ruff") && command("ruff", "check", "."),
    tests: { ...command("pytest"), nothingToDo: 5 },
  };
}

function go({ has }: Project): Commands {
  if (!has(/^go\.mod$/)) return {};
  return {
    format: command("go", "fmt", "./..."),
    type_check: command("go", "build", "-o", devNull, "./..."),
    quality: command("go", "vet", "./..."),
    tests: command("go", "test", "./..."),
  };
}

function rust({ has }: Project): Commands {
  if (!has(/^Cargo\.toml$/)) return {};
  const component = (name: string): Command => ({
    ...command("cargo", name),
    probe: ["cargo", name, "--version"],
  });
  return {
    format: component("fmt"),
    type_check: command("cargo", "check"),
    quality: component("clippy"),
    tests: command("cargo", "test"),
  };
}
