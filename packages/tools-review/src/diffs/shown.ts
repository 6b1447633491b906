// What a reader of one version gets, whether that is an agent, the terminal or the page.
import { ToolError } from "@mcp-sluice/kit";
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import { findChange } from "../db/changes.js";
import type { Change, Version } from "../db/records.js";
import type { Db } from "../db/tables.js";
import { omissionNotes } from "../git/read-change.js";
import { diffPairs } from "./between.js";
import { type FileDiff, fileDiffs, fileNamed } from "./files.js";
import { compare } from "./pairs.js";

// A diff takes time by the square of its size, and one this large is harder to read than the text.
const MAX_CHANGED_LINES = 2000;
const MAX_DIFF_MS = 3000;
const CONTEXT_LINES = 3;

export interface Shown {
  text: string;
  /** The text compares two versions. Otherwise it is the content of one. */
  isComparison: boolean;
  /** Only for work that came from git. */
  files?: FileDiff[];
  change?: Change;
  notes: string[];
}

/** Loads what it takes, and returns the slow part, to be run once the transaction has ended. */
export async function prepareShown(
  db: Db,
  version: Version,
  { base, file }: { base?: Version; file?: string },
): Promise<() => Shown> {
  const change = await findChange(db, version);
  const baseChange = base && (await findChange(db, base));
  const chosen = <File extends { path: string }>(all: File[]): File[] =>
    file === undefined ? all : [fileNamed(all, file)];
  if (change && baseChange) {
    const { pairs, blobs, notes } = await compare(db, baseChange, change);
    const wanted = chosen(pairs);
    return () => ({
      ...ofFiles(diffPairs(wanted, blobs, CONTEXT_LINES), notes),
      change,
      isComparison: true,
    });
  }
  if (change) {
    const notes = base ? [`Version ${base.version} is not from git, so the whole is given.`] : [];
    const files = chosen(fileDiffs(change, version.content));
    return () => ({ ...ofFiles(files, notes), change, isComparison: false });
  }
  if (file !== undefined) {
    throw new ToolError("VALIDATION_ERROR", "This version was sent as text, so it has no files.", {
      suggestion: "Leave out file.",
    });
  }
  return () => ofText(version, base);
}

function ofFiles(files: FileDiff[], notes: string[]): Pick<Shown, "text" | "files" | "notes"> {
  const text = files.map(({ patch }) => patch).join("");
  return { text, files, notes: [...notes, ...omissionNotes(files)] };
}

function ofText(to: Version, from: Version | undefined): Shown {
  const diff = from && diffOf(from, to);
  if (diff !== undefined) return { text: diff, isComparison: true, notes: [] };
  const notes = from
    ? ["The versions differ too much for a diff, so the whole content is given."]
    : [];
  return { text: to.content, isComparison: false, notes };
}

function diffOf(from: Version, to: Version): string | undefined {
  const options = {
    context: CONTEXT_LINES,
    maxEditLength: MAX_CHANGED_LINES,
    timeout: MAX_DIFF_MS,
    headerOptions: FILE_HEADERS_ONLY,
  };
  const [oldName, newName] = [`v${from.version}`, `v${to.version}`];
  return createTwoFilesPatch(
    oldName,
    newName,
    from.content,
    to.content,
    undefined,
    undefined,
    options,
  );
}
