import { isSecretFolder } from "@mcp-sluice/internal/text";
import type { Project } from "../project.js";
import { isWithin } from "../tree/paths.js";
import type { Scope } from "../tree/scope.js";
import { skipByName } from "../tree/skip.js";

/** What a caller should know of the index, whichever tool it called. */
export function notesOn(
  { index, database, semantic, root }: Project,
  isCurrent: boolean,
  scope?: Scope,
): string[] {
  const notes: string[] = [];
  const hasAny = (test: (path: string) => boolean): boolean =>
    index.corpus.documents.some(({ file }) => test(file.path));
  if (!isCurrent) {
    const { done = 0, total = "all" } = index.progress ?? {};
    notes.push(`Still indexing (${done} of ${total} files), so results may be missing.`);
  } else if (scope?.path && !hasAny((path) => isWithin(scope.path, path))) {
    notes.push(`Nothing in ${scope.path} is indexed. ${whyNotIndexed(scope.path)}`);
  } else if (index.corpus.documents.length === 0) {
    const skipped = Object.entries(index.skipped).map(([reason, count]) => `${count} ${reason}`);
    const advice = index.skipped.ignored ? " index_code's include adds git-ignored paths." : "";
    const reason = skipped.length > 0 ? `skipped ${skipped.join(", ")}` : "no file there has text";
    notes.push(`Nothing to index in ${root}: ${reason}.${advice}`);
  } else if (scope && !hasAny(scope.has)) {
    notes.push(
      'No indexed file has that glob or language. A glob is one relative pattern, such as "*.{ts,py}".',
    );
  }
  if (semantic?.problem) notes.push(`Search is lexical only, since ${semantic.problem}`);
  else if (semantic?.progress) {
    const { done, total } = semantic.progress;
    notes.push(`Still embedding (${done} of ${total} chunks); the rest are ranked by words alone.`);
  }
  const [example] = semantic?.refused.values() ?? [];
  if (semantic && example) {
    notes.push(
      `The embedding endpoint refused ${semantic.refused.size} of the chunks, such as one in ` +
        `${example.path} (${example.reason}). Words alone rank those; index_code tries them again.`,
    );
  }
  if (database.problem) {
    notes.push(`The index is kept in memory, not in ${database.path}: ${database.problem}`);
  }
  return notes;
}

function whyNotIndexed(path: string): string {
  const names = path.split("/");
  const reason = names.some(isSecretFolder) ? "secret" : skipByName(names.at(-1) ?? "");
  if (reason) return `Its name marks it as ${reason}, and such files are never indexed.`;
  return "It is empty or skipped; get_status counts the reasons. If git ignores it, use index_code's include.";
}
