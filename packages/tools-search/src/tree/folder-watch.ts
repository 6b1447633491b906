// On Linux, the kernel queues a folder's event before the write that caused it returns. So on a
// local disk, an empty queue shows that nothing was written, and a large tree needs no scan.
// Elsewhere events come late or never, and every search scans.
import { type FSWatcher, statfsSync, watch } from "node:fs";
import { setImmediate } from "node:timers/promises";
import { errorCode } from "@mcp-sluice/internal/errors";

// The user's editor and build tools draw on the same allowance of watches.
const MAX_FOLDERS = 4000;

// The statfs types of ext2 to ext4, XFS, Btrfs, ZFS, F2FS, tmpfs and overlayfs.
const LOCAL_DISKS = [
  0xef53, 0x58465342, 0x9123683e, 0x2fc12fc1, 0xf2f52010, 0x01021994, 0x794c7630,
];

export class FolderWatch {
  private watchers = new Map<string, FSWatcher>();
  private earlier = new Map<string, FSWatcher>();
  private hasEvents = true;
  private isUsable: boolean;

  constructor(root: string) {
    this.isUsable = process.platform === "linux" && isOnLocalDisk(root);
  }

  /** Whether no watched folder has had an event since the last round began. */
  async isQuiet(): Promise<boolean> {
    if (!this.isUsable) return false;
    // Between the first turn and the second, the event loop has emptied the queue.
    await setImmediate();
    await setImmediate();
    return this.isUsable && !this.hasEvents;
  }

  /** Runs a scan, and then watches just the folders that it passed to `add`. */
  async round<Result>(scan: () => Promise<Result>): Promise<Result> {
    [this.earlier, this.watchers] = [this.watchers, new Map()];
    this.hasEvents = false;
    try {
      return await scan();
    } finally {
      closeAll(this.earlier);
    }
  }

  /**
   * Call this before looking inside. A folder that has changed may be a new one of that name.
   * Returns whether its watch begins only now.
   */
  add(folder: string, hasChanged: boolean): boolean {
    if (!this.isUsable) return false;
    const kept = hasChanged ? undefined : this.earlier.get(folder);
    if (kept) this.earlier.delete(folder);
    try {
      this.watchers.set(folder, kept ?? this.open(folder));
    } catch (error) {
      // A folder that has just gone, or cannot be read, shows in its parent when that changes.
      if (errorCode(error) !== "ENOENT" && errorCode(error) !== "EACCES") this.giveUp();
    }
    if (this.watchers.size > MAX_FOLDERS) this.giveUp();
    return !kept;
  }

  giveUp(): void {
    this.isUsable = false;
    closeAll(this.watchers);
  }

  private open(folder: string): FSWatcher {
    const onEvent = (): void => {
      this.hasEvents = true;
    };
    return watch(folder, { persistent: false }, onEvent).on("error", () => this.giveUp());
  }
}

function closeAll(watchers: Map<string, FSWatcher>): void {
  for (const watcher of watchers.values()) watcher.close();
  watchers.clear();
}

function isOnLocalDisk(root: string): boolean {
  try {
    return LOCAL_DISKS.includes(statfsSync(root).type >>> 0);
  } catch {
    return false;
  }
}
