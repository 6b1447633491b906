import { BLOCKER_LINE } from "@mcp-sluice/internal/project";
import { applyFixes, type Configuration, type LintError } from "markdownlint";
import { lint } from "markdownlint/sync";
import { isOwnLine } from "../bank/own-text.js";
import { splitLines } from "../bank/text.js";
import { withoutHarmfulFixes } from "./harmless-fixes.js";
import { DEFAULT_RULES } from "./settings.js";
import { touchedLines } from "./touched-lines.js";

// One fix can overlap another, or uncover it.
const MAX_PASSES = 5;

/** The text with all that can be fixed fixed, and what is left. */
export function fixText(
  text: string,
  rules: Configuration,
  before: string,
): { text: string; left: LintError[] } {
  let fixed = text;
  let left = lintText(fixed, rules, before);
  for (let pass = 0; pass < MAX_PASSES && left.some(({ fixInfo }) => fixInfo); pass++) {
    fixed = applyFixes(fixed, left);
    left = lintText(fixed, rules, before);
  }
  return { text: fixed, left };
}

/** The findings on the lines that `before` does not have. */
export function lintText(text: string, rules: Configuration, before: string): LintError[] {
  const found = lintWhole(text, rules);
  if (found.length === 0) return found;
  const isTouched = touchedLines(before, text);
  const onNewLines = found.filter(({ lineNumber }) => isTouched(lineNumber));
  return rules === DEFAULT_RULES ? withoutHarmfulFixes(text, onNewLines) : onNewLines;
}

/** A finding counts only if the text would have it without our blockers too. */
function lintWhole(text: string, rules: Configuration): LintError[] {
  const found = run(text, rules);
  const lines = splitLines(text);
  const others = lines
    .map((line, index) => ({ line, number: index + 1 }))
    .filter(({ line }) => !BLOCKER_LINE.test(line));
  if (others.length === lines.length) return found;

  const without = run(others.map(({ line }) => line).join("\n"), rules);
  const real = new Set(
    without.map(({ ruleNames, lineNumber }) => `${ruleNames[0]} ${others[lineNumber - 1]?.number}`),
  );
  return found.filter(
    ({ ruleNames, lineNumber }) =>
      real.has(`${ruleNames[0]} ${lineNumber}`) && !isOwnLine(lines[lineNumber - 1] ?? ""),
  );
}

function run(text: string, config: Configuration): LintError[] {
  const found = lint({ strings: { text }, config }).text ?? [];
  return found.sort((a, b) => a.lineNumber - b.lineNumber);
}
