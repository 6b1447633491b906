import { dirname, join } from "node:path";
import { ToolError } from "@mcp-sluice/internal/errors";
import { confine } from "@mcp-sluice/internal/fs";
import { maskSecrets } from "@mcp-sluice/internal/text";
import type { LintError } from "markdownlint";
import { isOwnPlan } from "../bank/own-text.js";
import { isMarkdown } from "../bank/text.js";
import { type StagedProject, stagedProject } from "../checks/project-view.js";
import { editText, ifRefused, nameSome, openText, realRoot, relativePath } from "../files.js";
import { type Finding, type FindingsReport, verdictOn } from "../findings.js";
import { openRepository } from "../git/git.js";
import { isRegularFile, projectFiles } from "../git/project-files.js";
import { fixStaged } from "../git/staged.js";
import { inProject, stagedPaths, stagedTree, unstagedPaths } from "../git/status.js";

interface LintRequest {
  scope?: "changed" | "staged" | "all";
  files?: string[];
  dry_run?: boolean;
}

interface LintReport extends FindingsReport {
  files_checked: number;
  /** In a dry run, the files that would be fixed. */
  fixed: string[];
}

export async function lintMarkdown(
  givenRoot: string,
  { scope = "changed", files, dry_run: dryRun = false }: LintRequest,
  signal: AbortSignal,
  staged?: StagedProject,
): Promise<LintReport> {
  const root = await realRoot(givenRoot);
  const named = files && (await namedFiles(root, files, dryRun));
  const options = { dryRun, signal, wholeFiles: named !== undefined || scope === "all" };
  if (scope !== "staged") {
    return lintFiles(root, root, named ?? (await filesInScope(root, scope)), options);
  }

  const { repository, view } = staged ?? stagedProject(root, await openRepository(root));
  const paths = (named ?? (await (await view()).changed())).filter(isMarkdown);
  const work = (folder: string): Promise<LintReport> => lintFiles(root, folder, paths, options);
  if (paths.length === 0) return { ...(await work(root)), tree: await stagedTree(repository) };
  const { result, tree, warnings } = await fixStaged(repository, work);
  return { ...result, tree, warnings: [...result.warnings, ...warnings] };
}

/** Lints every file, and writes none. */
export async function verifyMarkdown(root: string, signal: AbortSignal): Promise<LintReport> {
  const options = { dryRun: true, signal, wholeFiles: false };
  return lintFiles(root, root, await projectFiles(root), options);
}

async function namedFiles(root: string, files: string[], dryRun: boolean): Promise<string[]> {
  const paths = files.map(async (file) => {
    const path = relativePath(root, await confine(root, file, dryRun ? "read" : "write"));
    if (isMarkdown(path) && (await isRegularFile(root, path))) return path;
    throw new ToolError("NOT_FOUND", `${JSON.stringify(file)} is not a Markdown file here.`, {
      suggestion: "Give the path of a .md file, relative to the project's root.",
    });
  });
  return [...new Set(await Promise.all(paths))];
}

async function filesInScope(root: string, scope: "changed" | "all"): Promise<string[]> {
  const all = await projectFiles(root);
  if (scope === "all") return all;
  const repository = await openRepository(root).catch(ifRefused);
  if (!repository) {
    throw new ToolError("GIT_ERROR", `${root} is in no git repository, so no file is "changed".`, {
      suggestion: 'Give files, or scope "all".',
    });
  }
  const paths = [...(await stagedPaths(repository)), ...(await unstagedPaths(repository))];
  const changed = new Set(inProject(repository, paths));
  return all.filter((path) => changed.has(path));
}

/** The files are those in `folder`, which may be a copy. The settings are those in `root`. */
async function lintFiles(
  root: string,
  folder: string,
  paths: string[],
  { dryRun, signal, wholeFiles }: { dryRun: boolean; signal: AbortSignal; wholeFiles: boolean },
): Promise<LintReport> {
  const candidates = paths.filter((path) => isMarkdown(path) && !isOwnPlan(path));
  if (candidates.length === 0) {
    return {
      status: "passed",
      tree: undefined,
      files_checked: 0,
      fixed: [],
      warnings: [],
      findings: [],
    };
  }
  // Loading the linter takes longer than all else in a commit that has no Markdown.
  const { fixText, lintText } = await import("./lint-text.js");
  const { DEFAULT_RULES, readLintSettings } = await import("./settings.js");
  const { committedTexts } = await import("./touched-lines.js");
  const settings = await readLintSettings(root);
  const committed = wholeFiles ? undefined : await committedTexts(root);
  const wanted = candidates.filter((path) => !settings.ignores(path));
  const findings: Finding[] = [];
  const fixed: string[] = [];
  const skipped: string[] = [];
  let checked = 0;

  for (const file of wanted) {
    signal.throwIfAborted();
    if (!(await isRegularFile(folder, file))) continue;
    const path = await confine(folder, file, "write").catch(ifRefused);
    const opened = path && (await openText(path).catch(ifRefused));
    if (!path || !opened || !opened.canBeSaved) {
      skipped.push(file);
      continue;
    }
    const rules = await settings.rulesFor(dirname(join(root, file)));
    const before = committed && rules === DEFAULT_RULES ? await committed(file) : "";
    // A file with no new line has nothing that counts, so it was not checked.
    if (before !== "" && before === opened.text) continue;
    const { text, left } = fixText(opened.text, rules, before);
    const fix = (current: { text: string }): string =>
      current.text === opened.text ? text : fixText(current.text, rules, before).text;
    if (text !== opened.text && (dryRun || (await editText(path, fix, signal)))) fixed.push(file);
    const errors = dryRun ? lintText(opened.text, rules, before) : left;
    for (const error of errors) findings.push(toFinding(file, error));
    checked++;
  }

  const warnings =
    skipped.length > 0 ? [`Protected, too large or not UTF-8: ${nameSome(skipped)}.`] : [];
  const status = verdictOn(findings);
  return { status, tree: undefined, files_checked: checked, fixed, warnings, findings };
}

function toFinding(file: string, error: LintError): Finding {
  const detail = error.errorDetail ? ` (${error.errorDetail})` : "";
  const message = maskSecrets(`${error.ruleNames[0]} ${error.ruleDescription}${detail}`);
  return { file, line: error.lineNumber, severity: error.severity, message };
}
