// The steps that write to the memory bank and the plans.
import { archivePlans, archiveProblems } from "../bank/archive.js";
import { othersLines } from "../bank/own-text.js";
import { bankPath, roadmapPath } from "../bank/paths.js";
import { ifRefused, nameSome, openText, relativePath } from "../files.js";
import { asInput, git, gitList } from "../git/git.js";
import { expectTree, stagedTree, unstagedPaths } from "../git/status.js";
import { editReply } from "./replies.js";
import { type Outcome, PROCEDURE, type Run, type Step } from "./step.js";
import type { BankEdit } from "./tools.js";

const NOTES_FILE = "progress.md";
const TOOL = "manage_file";

export function noteStep(run: Run, name: string): Step {
  const { note = "" } = run.options;
  const content = `- ${today()}: ${note.trim().replace(/\s*[\r\n]\s*/g, " ")}`;
  // `once`, because the procedure is run again after a later step fails.
  const args = { file: NOTES_FILE, content, once: true };
  return {
    name,
    tool: TOOL,
    action: "append",
    args,
    skip: note === "" && "No note was given.",
    work: (signal) =>
      writeAndStage(run, async () => {
        const path = await bankPath(run.config, NOTES_FILE, "write");
        return edit(run, path, { action: "append", ...args }, signal);
      }),
  };
}

export function roadmapStep(run: Run, name: string): Step {
  const entries = { complete_entry: run.options.completeEntry, add_entry: run.options.addEntry };
  const edits = (["complete_entry", "add_entry"] as const).flatMap((action) => {
    const entry = entries[action]?.trim();
    return entry === undefined ? [] : { action, entry };
  });
  return {
    name,
    tool: TOOL,
    args: entries,
    skip: edits.length === 0 && "No entry was given.",
    work: (signal) =>
      writeAndStage(run, async () => {
        const path = await roadmapPath(run.config, "write");
        const touched: string[] = [];
        for (const one of edits) touched.push(...(await edit(run, path, one, signal)));
        return [...new Set(touched)];
      }),
  };
}

export function archiveStep(run: Run, name: string): Step {
  return {
    name,
    tool: PROCEDURE,
    work: (signal) => writeAndStage(run, () => archivePlans(run.config, signal)),
  };
}

export function archiveCheckStep(run: Run, name: string): Step {
  return {
    name,
    tool: PROCEDURE,
    async work() {
      const problems = await archiveProblems(run.config);
      return { status: problems.length > 0 ? "failed" : "passed", detail: problems.join("\n") };
    },
  };
}

/** Resolves to the file's path in a list, or to an empty one if there was nothing to change. */
async function edit(
  run: Run,
  realPath: string,
  request: BankEdit,
  signal: AbortSignal,
): Promise<string[]> {
  const path = relativePath(run.config.root, realPath);
  return editReply(await run.tools.edit(request, signal), path).changed ? [path] : [];
}

/**
 * Stages the files that `write` touched, unless one held unstaged work before. Then none is staged,
 * since a moved plan and the links to it belong together.
 */
async function writeAndStage(run: Run, write: () => Promise<string[]>): Promise<Outcome> {
  const { repository } = run;
  const unstaged = await unstagedWork(run);
  const touched = (await write()).map((path) => repository.prefix + path);
  if (touched.length === 0) return { status: "passed", detail: "" };

  const mixed = touched.filter((path) => unstaged.has(path));
  const changed = `Changed ${nameSome(touched)}.`;
  if (mixed.length > 0) {
    const detail = `${changed} Left out of the commit, as there is unstaged work in: ${nameSome(mixed)}.`;
    return { status: "passed", detail };
  }
  const listing = [
    "ls-files",
    "-z",
    "--cached",
    "--others",
    "--exclude-standard",
    "--",
    ...touched,
  ];
  const input = asInput(await gitList(repository.top, listing));
  await expectTree(repository, run.tree);
  await git(repository.top, ["update-index", "--add", "--remove", "-z", "--stdin"], { input });
  run.tree = await stagedTree(repository);
  return { status: "passed", detail: changed };
}

/** Blocker lines are nobody's work, so they do not keep the roadmap out of a commit. */
async function unstagedWork({ repository, config }: Run): Promise<Set<string>> {
  const unstaged = await unstagedPaths(repository);
  const realPath = await roadmapPath(config, "read");
  const roadmap = repository.prefix + relativePath(config.root, realPath);
  if (!unstaged.has(roadmap)) return unstaged;
  const staged = (await git(repository.top, ["show", `:${roadmap}`]).catch(ifRefused)) ?? "";
  const working = await openText(realPath);
  if (working.exists && othersLines(working.text) === othersLines(staged)) unstaged.delete(roadmap);
  return unstaged;
}

function today(): string {
  const now = new Date();
  return new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}
