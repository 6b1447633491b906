// Whether a hook manager already does what a detected command would.
import type { Manager } from "./managers.js";

// The tools that are known by more than one spelling, or by a subcommand.
const TOOLS: Record<string, RegExp> = {
  "ruff check": /\bruff\b(?! +format)/,
  "ruff format": /\bruff +format\b/,
  "go fmt": /\bgo ?(?:fmt|fumpt|imports)\b/,
  "go build": /\bgo +build\b/,
  "go vet": /\bgo +vet\b|\bgolangci.lint\b/,
  "go test": /\bgo +(?:test|unit-tests)\b/,
  "cargo fmt": /\bcargo +fmt\b|\brustfmt\b|^fmt$/,
  "cargo check": /\bcargo +check\b/,
  "cargo clippy": /\bclippy\b/,
  "cargo test": /\bcargo +(?:test|nextest)\b/,
  "biome format": /\bbiome +(?:format|check|ci)\b/,
  "biome lint": /\bbiome +(?:lint|check|ci)\b/,
  ...Object.fromEntries(
    ["prettier", "eslint", "oxlint", "stylelint", "tsc", "vitest", "jest", "mocha"]
      .concat("black", "mypy", "pyright", "pytest")
      .map((name) => [name, new RegExp(`(?<![\\w.-])${name}(?![\\w.-])`)]),
  ),
};
const SCRIPT_CALL = /\b(?:npm|pnpm|yarn|bun) +(?:(?:run|run-script|-[\w-]+) +)*([\w:.-]+)/g;

export type Scripts = Record<string, unknown>;

/** The manager that runs every part of the command. Each side has its own package.json's scripts. */
export function managerOf(
  own: { command: string; scripts: Scripts },
  managers: Manager[],
  scripts: Scripts,
): string | undefined {
  const parts = expand(own.command, own.scripts)
    .flatMap((line) => line.split(/&&|;/))
    .map((part) => part.trim())
    .filter((part) => !callsOf(part, own.scripts).length);
  // The one that names the tool says more than the one that starts that manager.
  return managers.findLast(({ commands }) => {
    const theirs = commands.flatMap((command) => expand(command, scripts));
    const isRun = (part: string): boolean => {
      const tools = Object.values(TOOLS).filter((tool) => tool.test(part));
      if (tools.length === 0) {
        return own.scripts === scripts && theirs.some((t) => t.includes(part));
      }
      return tools.every((tool) => theirs.some((text) => tool.test(text)));
    };
    return parts.length > 0 && parts.every(isRun);
  })?.name;
}

/** The command, and the text of each script that it starts, however indirectly. */
function expand(command: string, scripts: Scripts): string[] {
  const texts = new Set([command]);
  for (const text of texts) for (const script of callsOf(text, scripts)) texts.add(script);
  return [...texts];
}

function callsOf(command: string, scripts: Scripts): string[] {
  const called = [...command.matchAll(SCRIPT_CALL)].map(([, name = ""]) => scripts[name]);
  return called.filter((script) => typeof script === "string");
}
