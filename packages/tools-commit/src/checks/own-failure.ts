import type { Check } from "./settings.js";

// The exit codes by which a tool says that it failed itself. A code that it also gives for a syntax
// error in the checked files is not here: 2 from Prettier, mypy and `ruff format`, 123 from Black.
const OWN_FAILURES: Record<string, number[]> = {
  eslint: [2],
  stylelint: [1, 64, 78],
  "markdownlint-cli2": [2],
  "ruff check": [2],
  pyright: [2, 3, 4],
  pytest: [3],
  rubocop: [2],
  shellcheck: [3, 4],
};
const LAUNCHER = /^(?:npx|bunx|uvx|yarn|(?:npm|pnpm|bundle) exec|(?:uv|poetry) run|python3? -m) /;

/** Whether the exit code says that the check's tool broke, and gave no verdict. */
export function isOwnFailure({ words, script }: Check, code: number): boolean {
  // In a script of several commands, the code could be that of any of them.
  if (script && /[;&|\n]/.test(script)) return false;
  const [program = "", ...args] = script?.trim().split(/\s+/) ?? words;
  const line = `${[program.replace(/^.*[\\/]/, ""), ...args].join(" ")} `.replace(LAUNCHER, "");
  return Object.entries(OWN_FAILURES).some(
    ([tool, codes]) => line.startsWith(`${tool} `) && codes.includes(code),
  );
}
