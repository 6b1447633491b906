import { setTimeout } from "node:timers/promises";
import { pace } from "@mcp-sluice/internal/process";
import { buildCorpus, type Corpus } from "../rank/corpus.js";
import { forgetWords } from "../text/terms.js";
import { isWithin } from "../tree/paths.js";
import { readSource } from "../tree/read-source.js";
import type { Scanner } from "../tree/scanner.js";
import { addSkip, type SkipCounts } from "../tree/skip.js";
import { FINE_TICK_MS, isSameStamp, stampToKeep, UNSETTLED } from "../tree/stamp.js";
import { analyze } from "./analyze.js";
import type { Database } from "./database.js";
import type { IndexedFile } from "./indexed-file.js";
import { deleteFiles, loadFiles, loadInclude, saveFiles, saveInclude } from "./saved-index.js";

const FILES_A_COMMIT = 50;

/** How many files an update read, and how many it dropped from the index. */
export interface Update {
  read: number;
  removed: number;
}

export interface Progress {
  done: number;
  total: number;
}

interface Differences {
  changed: string[];
  gone: string[];
}

/** One project's index: in memory, saved as it changes, and kept equal to the files. */
export class CodeIndex {
  /** Set while files are being read. */
  progress: Progress | undefined;
  /** The last update in this process that found something to do. */
  lastUpdate: Update | undefined;
  include: string[] = [];

  private files = new Map<string, IndexedFile>();
  private skippedByScan: SkipCounts = {};
  private builtCorpus: Corpus | undefined;
  private queue: Promise<unknown>;
  private readonly listeners = new Set<() => void>();
  private waitingRefresh: Promise<Update> | undefined;
  private isInDoubt = false;

  constructor(
    private readonly root: string,
    private readonly database: Database,
    private readonly scan: Scanner,
  ) {
    this.queue = loadFiles(database).then((files) => {
      this.files = files;
      this.builtCorpus = undefined;
    });
  }

  get corpus(): Corpus {
    this.builtCorpus ??= buildCorpus(this.files.values());
    return this.builtCorpus;
  }

  get skipped(): SkipCounts {
    const counts = { ...this.skippedByScan };
    for (const { skipped } of this.files.values()) if (skipped) addSkip(counts, skipped);
    return counts;
  }

  /** Calls `listener` when a first index or a large update starts. Returns how to stop that. */
  onReading(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  setInclude(paths: string[]): void {
    this.include = paths;
    saveInclude(this.database, paths);
  }

  /** Makes the next scan compare every file, even if no event was reported. */
  doubt(): void {
    this.isInDoubt = true;
  }

  /** Takes in every change made before this call. Calls that come together share one scan. */
  refresh(): Promise<Update> {
    this.waitingRefresh ??= this.inTurn(() => {
      this.waitingRefresh = undefined;
      return this.update("");
    });
    return this.waitingRefresh;
  }

  /** Takes in the changes to one file or folder, or to the root for "". */
  refreshWithin(scope: string): Promise<Update> {
    return this.inTurn(() => this.update(scope));
  }

  /** Reads every file again. Rows are replaced in place, and searches go on between batches. */
  async rebuild(scope: string): Promise<Update> {
    const before = await this.inTurn(async () => new Set(this.files.values()));
    const { read, removed } = await this.refreshWithin(scope);
    const rest = [...this.files.values()].filter(
      (file) => before.has(file) && isWithin(scope, file.path),
    );
    const paths = rest.map(({ path }) => path);
    await this.inBatches(paths, (batch) => this.inTurn(() => this.read(batch)));
    this.lastUpdate = { read: read + rest.length, removed };
    return this.lastUpdate;
  }

  /** How many files a refresh would read or drop. It reads none. */
  pending(): Promise<number> {
    return this.inTurn(async () => {
      const { changed, gone } = await this.differences();
      return changed.length + gone.length;
    });
  }

  private inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.queue.then(work, work);
    this.queue = result.catch(() => {});
    return result;
  }

  private async update(scope: string): Promise<Update> {
    const differences = await this.differences();
    const changed = differences.changed.filter((path) => isWithin(scope, path));
    const gone = differences.gone.filter((path) => isWithin(scope, path));
    const update = { read: changed.length, removed: gone.length };
    if (update.read + update.removed === 0) return update;

    for (const path of gone) this.files.delete(path);
    this.builtCorpus = undefined;
    deleteFiles(this.database, gone);
    await this.inBatches(changed, (batch) => this.read(batch));
    this.lastUpdate = update;
    return update;
  }

  private async differences(): Promise<Differences> {
    // Another process may have changed it.
    if (!this.database.problem) this.include = loadInclude(this.database) ?? this.include;
    const isThorough = this.isInDoubt;
    this.isInDoubt = false;
    const { files, skipped } = await this.scan(this.include, isThorough);
    this.skippedByScan = skipped;
    const changed: string[] = [];
    let known = 0;
    let isSettled = true;
    for (const [path, stamp] of files) {
      const file = this.files.get(path);
      if (file) known++;
      if (isSameStamp(file?.stamp, stamp)) continue;
      changed.push(path);
      isSettled &&= stampToKeep(stamp) !== UNSETTLED;
    }
    // A file written this very moment would otherwise have to be read once more.
    if (!isSettled) await setTimeout(FINE_TICK_MS + 2);
    if (known === this.files.size) return { changed, gone: [] };
    return { changed, gone: [...this.files.keys()].filter((path) => !files.has(path)) };
  }

  private async inBatches(
    paths: string[],
    read: (batch: string[]) => Promise<void>,
  ): Promise<void> {
    const outer = this.progress;
    const progress = { done: 0, total: paths.length };
    this.progress = outer ?? progress;
    if (this.files.size === 0 || paths.length > FILES_A_COMMIT) {
      for (const listener of this.listeners) listener();
    }
    try {
      for (; progress.done < paths.length; progress.done += FILES_A_COMMIT) {
        await read(paths.slice(progress.done, progress.done + FILES_A_COMMIT));
      }
    } finally {
      if (!outer) this.progress = undefined;
      forgetWords();
    }
  }

  private async read(paths: string[]): Promise<void> {
    const batch: IndexedFile[] = [];
    for (const path of paths) {
      await pace();
      batch.push(await analyze(path, readSource(this.root, path)));
    }
    for (const file of batch) this.files.set(file.path, file);
    this.builtCorpus = undefined;
    saveFiles(this.database, batch);
  }
}
