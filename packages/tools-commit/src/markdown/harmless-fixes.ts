// Many of markdownlint's fixes guess what the author meant: `#123` becomes a heading, and a tab in a
// Makefile becomes a space. A project that has chosen no rules has not agreed to such guesses.
import { applyFixes, type LintError } from "markdownlint";
import { fromMarkdown } from "mdast-util-from-markdown";

/**
 * Keeps the findings that have no fix, and those of each rule whose fixes only move white space and
 * leave the document as it renders. The text of any other finding is taken to be what was meant.
 */
export function withoutHarmfulFixes(text: string, findings: LintError[]): LintError[] {
  const fixable = findings.filter(({ fixInfo }) => fixInfo);
  if (fixable.length === 0) return findings;
  const meaning = meaningOf(text);
  let harmless: LintError[] = [];
  for (const rule of new Set(fixable.map(({ ruleNames }) => ruleNames[0]))) {
    const more = [...harmless, ...fixable.filter(({ ruleNames }) => ruleNames[0] === rule)];
    if (meaningOf(applyFixes(text, more)) === meaning) harmless = more;
  }
  const kept = new Set(harmless);
  return findings.filter((finding) => !finding.fixInfo || kept.has(finding));
}

/** The syntax tree has no numbers or marks of list items, so the characters are compared too. */
function meaningOf(text: string): string {
  const tree = fromMarkdown(text.replace(/\r\n?/g, "\n"));
  const characters = text.replace(/\s+/g, "");
  return JSON.stringify([tree, characters], (key, value: unknown) =>
    key === "position" ? undefined : value,
  );
}
