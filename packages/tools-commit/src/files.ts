import { readdir, realpath, stat } from "node:fs/promises";
import { join, relative, sep } from "node:path";
import { errorCode, errorMessage, ToolError } from "@mcp-sluice/internal/errors";
import { openTextFile, type TextFile } from "@mcp-sluice/internal/fs";
import { withFileLock } from "@mcp-sluice/reliability";

const MAX_FILE_BYTES = 4 * 2 ** 20;

// These say something about the path that was asked for, and nothing about the tool.
const PATH_ERRORS = new Set<unknown>([
  "EACCES",
  "EEXIST",
  "EISDIR",
  "ENAMETOOLONG",
  "ENOTDIR",
  "EPERM",
  "EROFS",
]);

/** The project's folder with links followed, so that it compares with git's paths. */
export async function realRoot(root: string): Promise<string> {
  if (await isFolder(root)) return realpath(root);
  throw new ToolError("NOT_FOUND", `The project's root, ${root}, is not a folder.`, {
    suggestion: "Correct the root.",
  });
}

export function relativePath(from: string, to: string): string {
  return relative(from, to).split(sep).join("/");
}

export function exists(path: string): Promise<boolean> {
  return stat(path).then(
    () => true,
    () => false,
  );
}

export async function isFolder(path: string): Promise<boolean> {
  return (await stat(path).catch(() => undefined))?.isDirectory() ?? false;
}

/** A text file, which may be missing. A folder, a pipe or a huge file is refused. */
export async function openText(path: string): Promise<TextFile> {
  const found = await stat(path).catch(() => undefined);
  if (found && !found.isFile()) {
    throw new ToolError("UNREADABLE_FILE", `${path} is not a file.`, {
      suggestion: "Name a text file.",
    });
  }
  if (found && found.size > MAX_FILE_BYTES) throw tooLarge(path);
  return openTextFile(path).catch(refusePath);
}

/** For a file met in passing: one that is missing, binary or too large gives undefined. */
export async function readIfText(path: string): Promise<string | undefined> {
  const file = await openText(path).catch(ifRefused);
  return file?.exists ? file.text : undefined;
}

/** For `.catch`, where an expected error only means no. */
export function ifRefused(error: unknown): undefined {
  if (!(error instanceof ToolError)) throw error;
  return undefined;
}

/** Replaces a file's text under its lock. Resolves to whether it changed. */
export function editText(
  path: string,
  edit: (file: TextFile) => string | Promise<string>,
  signal?: AbortSignal,
): Promise<boolean> {
  async function work(): Promise<boolean> {
    const file = await openText(path);
    const next = await edit(file);
    if (file.exists && next === file.text) return false;
    if (Buffer.byteLength(next) > MAX_FILE_BYTES) throw tooLarge(`The new text of ${path}`);
    signal?.throwIfAborted();
    await file.save(next);
    return true;
  }
  return withFileLock(path, work, { signal }).catch(refusePath);
}

/** The regular files under a folder, sorted. Links, hidden folders and dependencies are left out. */
export async function filesUnder(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true }).catch((error: unknown) =>
    errorCode(error) === "ENOENT" ? [] : refusePath(error),
  );
  const files: string[] = [];
  for (const entry of entries) {
    const path = join(folder, entry.name);
    const isSkipped = /^\.(?!sluice$)|^node_modules$/.test(entry.name);
    if (entry.isFile()) files.push(path);
    else if (entry.isDirectory() && !isSkipped) files.push(...(await filesUnder(path)));
  }
  return files.sort();
}

/** A few of many paths, for a message. */
export function nameSome(paths: readonly string[]): string {
  const more = paths.length > 5 ? ` and ${paths.length - 5} more` : "";
  return paths.slice(0, 5).join(", ") + more;
}

function refusePath(error: unknown): never {
  if (!PATH_ERRORS.has(errorCode(error))) throw error;
  throw new ToolError("FILE_ERROR", errorMessage(error), {
    suggestion: "Check the path and its permissions.",
    cause: error,
  });
}

function tooLarge(what: string): ToolError {
  return new ToolError("LIMIT_EXCEEDED", `${what} is over the limit of 4 MiB.`, {
    suggestion: "Split it into smaller files.",
  });
}
