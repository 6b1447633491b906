import { readdir, rm, stat } from "node:fs/promises";
import { join, resolve } from "node:path";
import { ifMissing } from "@mcp-sluice/internal/errors";
import { MIB } from "../../contract/limits.js";
import { fileNameOf, type ResultStore, type StoreLimits } from "../../contract/store.js";
import { openResult, OUR_FILES, type ResultFile, writeResult } from "./result-files.js";
import { type Holding, resultsToDrop } from "./shares.js";

const DAY_MS = 24 * 60 * 60 * 1000;
const MAX_RESULTS = 10_000;
const SWEEP_INTERVAL_MS = 1000;
// A temporary file that is older than this was left by a process that has died.
const LONGEST_WRITE_MS = 60_000;

/** The files of one result. */
interface Entry extends Holding {
  name: string;
  files: string[];
  storedAt: number;
}

/** Keeps cut results in private files, for any process to read. Defaults: 1 GiB, one day. */
export function createFileStore(folder: string, limits: StoreLimits = {}): ResultStore {
  const { capacityBytes = 1024 * MIB, maxAgeMs = DAY_MS } = limits;
  const capacity = { bytes: capacityBytes, results: MAX_RESULTS };
  // A finished file never changes, so each is measured once.
  let measured = new Map<string, { size: number; mtimeMs: number } | undefined>();
  let sweptAt = 0;

  const remove = (files: string[]): Promise<unknown> =>
    Promise.all(files.map((file) => rm(join(folder, file), { force: true })));

  /** Removes what has expired, and returns the rest, oldest first. Other processes write here too. */
  async function sweep(): Promise<Entry[]> {
    sweptAt = Date.now();
    const files = ((await readdir(folder).catch(ifMissing)) ?? []).filter((file) =>
      OUR_FILES.test(file),
    );
    const known = new Map(files.map((file) => [file, measured.get(file)]));
    for (const [file, info] of known) {
      if (!info) known.set(file, await stat(join(folder, file)).catch(ifMissing));
    }
    measured = known;

    const entries = new Map<string, Entry>();
    const expired: string[] = [];
    for (const [file, info] of known) {
      if (!info) continue;
      const isTemporary = file.endsWith(".tmp");
      if (Date.now() - info.mtimeMs > (isTemporary ? LONGEST_WRITE_MS : maxAgeMs)) {
        expired.push(file);
      } else if (!isTemporary) addFile(entries, file, info);
    }
    await remove(expired);
    return [...entries.values()].sort((a, b) => a.storedAt - b.storedAt);
  }

  async function open(owner: string, id: string): Promise<ResultFile | undefined> {
    const file = await openResult(folder, owner, id);
    const isFresh = file && Date.now() - file.storedAt <= maxAgeMs;
    // A folder that cannot be changed can still be read.
    if (!isFresh || Date.now() - sweptAt > SWEEP_INTERVAL_MS) await sweep().catch(() => {});
    return isFresh ? file : undefined;
  }

  sweep().catch(() => {});
  return {
    folder: resolve(folder),
    async put(owner, id, result) {
      // Room is made after the write, so that of two processes at least one sees what both wrote.
      await writeResult(folder, owner, id, result);
      const [entries, ownName] = [await sweep(), fileNameOf(owner, id)];
      const added = entries.find(({ name }) => name === ownName);
      if (!added) return;
      try {
        const others = entries.filter((entry) => entry !== added);
        await remove(resultsToDrop(others, added, capacity).flatMap(({ files }) => files));
      } catch (error) {
        await remove(added.files);
        throw error;
      }
    },
    async get(owner, id) {
      const file = await open(owner, id);
      const text = await file?.readText();
      return file && text !== undefined ? { ...file.header, text } : undefined;
    },
    peek: async (owner, id) => (await open(owner, id))?.header,
  };
}

function addFile(
  entries: Map<string, Entry>,
  file: string,
  { size, mtimeMs }: { size: number; mtimeMs: number },
): void {
  const { name = file, owner = "" } = OUR_FILES.exec(file)?.groups ?? {};
  const entry = entries.get(name) ?? { name, owner, files: [], bytes: 0, storedAt: mtimeMs };
  entry.files.push(file);
  entry.bytes += size;
  entries.set(name, entry);
}
