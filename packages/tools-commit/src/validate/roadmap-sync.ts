import { dirname, join } from "node:path";
import { confine } from "@mcp-sluice/internal/fs";
import { isCompleted } from "../bank/entries.js";
import { isOwnPlan } from "../bank/own-text.js";
import { roadmapPath } from "../bank/paths.js";
import { proseLines } from "../bank/markdown.js";
import { countLines, isMarkdown, splitLines } from "../bank/text.js";
import type { Config } from "../config.js";
import { exists, ifRefused, openText, readIfText, relativePath } from "../files.js";
import type { Finding } from "../findings.js";
import { isRegularFile, projectFiles } from "../git/project-files.js";
import { type Reference, referencesIn, SOURCE } from "./references.js";

const TEST =
  /(?:^|\/)(?:tests?|__tests__|fixtures|examples?)\/|(?:^|\/)test_|[._](?:test|spec)\.\w+$/;
const TODO = /(?:\/\/|\/\*|#|<!--|--|^\s{0,200}\*)[\s!/*]{0,20}TODO\b/;

export async function roadmapSyncFindings(config: Config, signal: AbortSignal): Promise<Finding[]> {
  const { root } = config;
  const roadmap = await roadmapPath(config, "read");
  const file = relativePath(root, roadmap);
  const { text: roadmapText } = await openText(roadmap);
  const findings: Finding[] = [];
  const named = new Set<string>();

  for (const prose of await proseLines(roadmapText)) {
    const { line, text } = prose;
    signal.throwIfAborted();
    for (const reference of await referencesIn(prose, root, dirname(roadmap))) {
      for (const path of reference.candidates) named.add(relativePath(root, path));
      const problem = await problemWith(reference, root, isCompleted(text));
      if (problem) findings.push({ file, line, ...problem });
    }
  }

  for (const source of (await projectFiles(root)).filter(isSource)) {
    signal.throwIfAborted();
    if (named.has(source) || mentions(roadmapText, source)) continue;
    const text = (await isRegularFile(root, source)) && (await readIfText(join(root, source)));
    const line = splitLines(text || "").findIndex((code) => TODO.test(code)) + 1;
    const message = `It has a TODO, but ${file} does not name it.`;
    if (line > 0) findings.push({ file: source, line, severity: "error", message });
  }
  return findings;
}

function isSource(path: string): boolean {
  return SOURCE.test(path) && !TEST.test(path) && !isMarkdown(path);
}

/** As a whole path: `src/a.tsx` does not name `src/a.ts`. */
function mentions(text: string, path: string): boolean {
  const pieces = text.split(path);
  return pieces
    .slice(1)
    .some(
      (after, index) => !/^\.?\w/.test(after) && !/\w\/?$/.test(pieces[index]?.slice(-2) ?? ""),
    );
}

async function problemWith(
  { written, candidates, lineNumber }: Reference,
  root: string,
  isDone: boolean,
): Promise<Pick<Finding, "severity" | "message"> | undefined> {
  if (candidates.some((path) => isOwnPlan(relativePath(root, path)))) return undefined;
  const found = await Promise.all(candidates.map(exists));
  const path = candidates[found.indexOf(true)];
  // Finished work may well have been to remove the file.
  if (!path) {
    return { severity: isDone ? "warning" : "error", message: `${written} does not exist.` };
  }
  if (lineNumber === 0) return undefined;

  const real = await confine(root, path, "read").catch(ifRefused);
  const text = real && (await readIfText(real));
  if (text === undefined || lineNumber <= countLines(text)) return undefined;
  return { severity: "warning", message: `${written} has no line ${lineNumber}.` };
}
