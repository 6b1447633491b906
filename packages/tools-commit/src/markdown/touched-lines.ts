// A project with no markdownlint settings never chose these rules, so only its new lines count.
import { diffArrays } from "diff";
import { splitLines } from "../bank/text.js";
import { ifRefused } from "../files.js";
import { git, gitList } from "../git/git.js";

// The comparison takes time by the square of this. Past it, the file is as good as rewritten.
const MAX_CHANGED_LINES = 5000;

/** Returns a function that reads a file as the last commit has it, under its name there. */
export async function committedTexts(root: string): Promise<(path: string) => Promise<string>> {
  const flags = ["--cached", "--relative", "-M", "--diff-filter=R", "--name-status", "-z"];
  const fields = (await gitList(root, ["diff", ...flags]).catch(ifRefused)) ?? [];
  const oldNames = new Map<string | undefined, string | undefined>();
  for (let at = 0; at < fields.length; at += 3) oldNames.set(fields[at + 2], fields[at + 1]);
  return async (path) => {
    const name = `HEAD:./${oldNames.get(path) ?? path}`;
    return (await git(root, ["cat-file", "blob", name]).catch(ifRefused)) ?? "";
  };
}

/** Returns a test of whether a line of `text`, counted from 1, is not in `before`. */
export function touchedLines(before: string, text: string): (line: number) => boolean {
  if (before === "") return () => true;
  // Git's output is read as UTF-8, which garbles all but the ASCII of a Windows-1252 file.
  const unreliable = before.includes("\uFFFD") ? /\P{ASCII}/gu : /^\uFEFF/;
  const linesOf = (whole: string): string[] => splitLines(whole.replace(unreliable, ""));
  const changes = diffArrays(linesOf(before), linesOf(text), {
    maxEditLength: MAX_CHANGED_LINES,
  });
  const touched = changes?.flatMap(({ added, removed, value }) =>
    removed ? [] : value.map(() => added),
  );
  return (line) => touched?.[line - 1] ?? true;
}
