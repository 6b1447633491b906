import { ToolError } from "@mcp-sluice/kit";
import type { Change, ChangedFile } from "../db/records.js";
import { listed } from "../wording.js";

export type FileDiff = Omit<ChangedFile, "length"> & { patch: string };

/** A version's content is its files' patches, one after another. */
export function fileDiffs({ files }: Change, content: string): FileDiff[] {
  let end = 0;
  return files.map(({ length, ...file }) => {
    end += length;
    return { ...file, patch: content.slice(end - length, end) };
  });
}

/** A renamed file also answers to its old name. */
export function fileNamed<File extends Pick<ChangedFile, "path" | "oldPath">>(
  files: File[],
  name: string,
): File {
  const path = name.replace(/^\.\//, "");
  const file =
    files.find((each) => each.path === path) ?? files.find((each) => each.oldPath === path);
  if (file) return file;
  const paths = files.map((each) => each.path);
  const alike = paths.filter((each) => each.toLowerCase().endsWith(path.toLowerCase()));
  throw new ToolError("VALIDATION_ERROR", `${JSON.stringify(name)} is not a file of this diff.`, {
    suggestion: `Give a path from the top of the repository: ${listed(alike.length > 0 ? alike : paths) || "none changed"}.`,
  });
}

export interface GitSummary extends Pick<Change, "gitDiff" | "baseCommit" | "branch"> {
  filesChanged: number;
  additions: number;
  deletions: number;
}

export function summariseChange(change: Omit<Change, "itemId" | "version">): GitSummary {
  const { gitDiff, baseCommit, branch, files } = change;
  return {
    gitDiff,
    baseCommit,
    branch,
    filesChanged: files.length,
    additions: files.reduce((sum, file) => sum + file.additions, 0),
    deletions: files.reduce((sum, file) => sum + file.deletions, 0),
  };
}
