import { isOwnPlan } from "../bank/own-text.js";
import { bankFiles } from "../bank/paths.js";
import { proseLines } from "../bank/markdown.js";
import { isMarkdown } from "../bank/text.js";
import type { Config } from "../config.js";
import { openText, relativePath } from "../files.js";
import type { Finding } from "../findings.js";

const DATE = String.raw`\d{4}-\d{1,2}-\d{1,2}|\d{4}/\d{1,2}/\d{1,2}|\d{1,2}/\d{1,2}/\d{4}`;
const TIME = String.raw`[T ]\d{1,2}:\d{2}(?::\d{2}(?:\.\d{1,9})?)?(?:Z|[+-]\d{2}:?\d{2})?`;
// One that is part of a longer name, number or path is no timestamp.
const TIMESTAMP = new RegExp(
  String.raw`(?<![A-Za-z\d/.-]|\w_)(?:${DATE})(?:${TIME})?(?![A-Za-z\d]|[/._-]\w)`,
  "g",
);
const WELL_FORMED = /^\d{4}-\d{2}-\d{2}(?:T\d{2}:\d{2})?$/;
const NOT_PROSE = /`[^`]{1,1000}`|https?:\/\/\S+/g;

export async function timestampFindings(config: Config): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const path of (await bankFiles(config)).filter(isMarkdown)) {
    const file = relativePath(config.root, path);
    if (isOwnPlan(file)) continue;
    for (const { line, words } of await proseLines((await openText(path)).text)) {
      const prose = words.replace(NOT_PROSE, "`");
      for (const [timestamp] of prose.matchAll(TIMESTAMP)) {
        const message = problemWith(timestamp);
        if (message) findings.push({ file, line, severity: "error", message });
      }
    }
  }
  return findings;
}

function problemWith(timestamp: string): string | undefined {
  if (!WELL_FORMED.test(timestamp)) return `Write ${timestamp} as YYYY-MM-DD or YYYY-MM-DDTHH:MM.`;
  // Date turns 30 February into a day in March, so only a real moment comes back the same.
  const moment = new Date(timestamp.includes("T") ? `${timestamp}Z` : timestamp);
  const isReal = !Number.isNaN(moment.getTime()) && moment.toISOString().startsWith(timestamp);
  return isReal ? undefined : `${timestamp} is an impossible date or time.`;
}
