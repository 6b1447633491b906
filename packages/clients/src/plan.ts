// Works out what `sluice wrap` or `sluice unwrap` would do to each file, and then does it.
import { constants } from "node:fs";
import { access, rm, stat } from "node:fs/promises";
import { isDeepStrictEqual } from "node:util";
import { errorMessage, ToolError } from "@mcp-sluice/internal/errors";
import { checkoutOf, openTextFile, type TextFile } from "@mcp-sluice/internal/fs";
import { type Client, clientsNamed } from "./clients.js";
import { findFiles, isInUse, isTracked, type SettingsFile } from "./files.js";
import { type Installation, type Launcher, ownLauncher, sharedLauncher } from "./launcher.js";
import { type Kept, readRecord, recordFile } from "./record.js";
import { unwrapServers, wrapServers } from "./servers/edit.js";
import { readDocument } from "./servers/entries.js";
import { unwrapShell, wrapShell } from "./shell/install.js";
import type { Change, Step } from "./step.js";

// The mark of a file that was there, and empty, before a hook went into it.
const EMPTY_FILE = "file";

export interface Scope {
  /** Their names. None means all. */
  clients: readonly string[];
  root: string;
}

export interface FilePlan {
  client: Client;
  path: string;
  steps: Step[];
  /** Why the whole file is left alone. */
  problem?: string;
  /** What the person should know before committing it. */
  caution?: string;
  /** Undefined if nothing changes. */
  save?: () => Promise<void>;
}

type Editor = (text: string, kept: Kept) => Change;

interface Task {
  editors: Editor[];
  /** Only for wrapping. */
  launcher?: Launcher;
}

export async function planWrap(
  { clients, root }: Scope,
  installation: Installation,
  { shell: wantsShell = false } = {},
): Promise<FilePlan[]> {
  const chooseLauncher = launcherChooser(installation);
  const files = findFiles(clientsNamed(clients), root);
  return planAll(files, async (file) => {
    const { client, path, hasServers, shell } = file;
    const launcher = await chooseLauncher(path);
    const editors: Editor[] = [];
    if (hasServers) {
      editors.push((text, kept) => wrapServers(readDocument(path, text), client, launcher, kept));
    }
    if (shell && wantsShell && (clients.length > 0 || isInUse(file))) {
      editors.push((text, kept) => wrapShell(shell, text, launcher, kept));
    }
    return { editors, launcher };
  });
}

/** It also covers the files of other projects that were wrapped, so that one command undoes all. */
export async function planUnwrap({ clients, root }: Scope): Promise<FilePlan[]> {
  const files = findFiles(clientsNamed(clients), root, await readRecord());
  return planAll(files, async ({ client, path, hasServers, shell }) => {
    const editors: Editor[] = [];
    if (shell) editors.push((text, kept) => unwrapShell(shell, text, kept));
    if (hasServers) {
      editors.push((text, kept) => unwrapServers(readDocument(path, text), client, kept));
    }
    return { editors };
  });
}

/** Gives the launcher for a file, or undefined if there is none that it may name. */
export function launcherChooser(
  installation: Installation,
): (path: string) => Promise<Launcher | undefined> {
  let shared: Promise<Launcher | undefined> | undefined;
  return async (path) =>
    (await isTracked(path)) ? (shared ??= sharedLauncher()) : ownLauncher(installation);
}

/** An error as one or two sentences that name the cause and the fix. */
export function problemOf(error: unknown): string {
  return `${errorMessage(error)} ${error instanceof ToolError ? error.suggestion : ""}`.trim();
}

async function planAll(
  files: SettingsFile[],
  taskFor: (file: SettingsFile) => Promise<Task>,
): Promise<FilePlan[]> {
  // A record that cannot be read stops the command, and is not blamed on each file.
  await readRecord();
  const plans = files.map(async (file): Promise<FilePlan> => {
    const { client, path } = file;
    try {
      const task = await taskFor(file);
      if (task.editors.length === 0) return { client, path, steps: [] };
      const { opened, text, steps } = await workOut(file, task);
      if (text === opened.text) return { client, path, steps };
      await checkWritable(path, opened);
      const caution = task.launcher && cautionFor(file, task.launcher);
      return { client, path, steps, caution, save: () => save(file, task, steps) };
    } catch (error) {
      return { client, path, steps: [], problem: problemOf(error) };
    }
  });
  return (await Promise.all(plans)).filter(({ steps, problem }) => steps.length > 0 || problem);
}

function cautionFor({ project }: SettingsFile, { isShared }: Launcher): string | undefined {
  if (isShared) {
    return "Git tracks this file, so it names plain `sluice`. Each client that reads it needs that on its PATH.";
  }
  if (!project || !checkoutOf(project)) return undefined;
  return "This file will name paths of this machine. If you add it to git, run `sluice wrap` again.";
}

async function workOut(
  { path, hasServers }: SettingsFile,
  { editors }: Task,
): Promise<Change & { opened: TextFile; kept: Kept }> {
  const opened = await openTextFile(path);
  const kept = new Set((await readRecord()).get(path)?.kept);
  if (opened.exists && opened.text === "") kept.add(EMPTY_FILE);
  const change = editors.reduce<Change>(
    (sofar, edit) => {
      const { text, steps } = edit(sofar.text, kept);
      return { text, steps: [...sofar.steps, ...steps] };
    },
    { text: opened.text, steps: [] },
  );
  // Whatever the file was like, the client must be able to read what is written.
  if (hasServers && change.text !== opened.text) readDocument(path, change.text);
  return { ...change, opened, kept };
}

/** Replacing a file needs no leave to write to it, so that is asked for here. */
async function checkWritable(path: string, { exists, canBeSaved }: TextFile): Promise<void> {
  if (!canBeSaved) throw new Error("It is in UTF-16. Save it as UTF-8.");
  if (!exists) return;
  const mayWrite = await access(path, constants.W_OK).then(
    async () => ((await stat(path)).mode & 0o222) !== 0,
    () => false,
  );
  if (!mayWrite) throw new Error("It is read-only. Allow writing to it.");
}

/** A running client may have rewritten the file while the person was asked, so it is read again. */
async function save(file: SettingsFile, task: Task, shown: Step[]): Promise<void> {
  const { path, client, project } = file;
  await task.launcher?.prepare();
  const { opened, text, steps, kept } = await workOut(file, task);
  if (!isDeepStrictEqual(steps, shown)) {
    throw new Error("Its servers have changed since they were shown. Run the command again.");
  }
  if (task.launcher) await recordFile(path, { client: client.name, project, kept: [...kept] });
  if (text === "" && !kept.has(EMPTY_FILE)) await rm(path);
  else await opened.save(text);
  if (!task.launcher && steps.every(({ action }) => action === "unwrap")) await recordFile(path);
}
