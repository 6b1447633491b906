import { join } from "node:path";
import { gitFolders } from "@mcp-sluice/internal/fs";
import { trackedButIgnored } from "./git-settings.js";
import { isSameStamp, type Stamp, stampToKeep, statsOf } from "./stamp.js";

interface Repository {
  indexFile: string;
  stamp: Stamp | undefined;
  tracked: string[];
}

/** What submodules and nested clones track although a rule matches it. */
export class NestedRepositories {
  /** Relative to the root. */
  tracked: string[] = [];
  private known = new Map<string, Repository>();

  constructor(private readonly root: string) {}

  /** Takes the repositories that a scan met, and returns whether `tracked` has changed. */
  async update(paths: readonly string[]): Promise<boolean> {
    const current = new Map<string, Repository>();
    for (const path of paths) {
      const known = this.known.get(path);
      const holds = known && isSameStamp(known.stamp, statsOf(known.indexFile));
      current.set(path, holds ? known : await this.read(path));
    }
    const before = this.tracked;
    this.known = current;
    this.tracked = [...current.values()].flatMap(({ tracked }) => tracked);
    return before.join("\0") !== this.tracked.join("\0");
  }

  private async read(path: string): Promise<Repository> {
    const checkout = join(this.root, path);
    const indexFile = join(gitFolders(checkout).own, "index");
    const stats = statsOf(indexFile);
    const stamp = stats && stampToKeep(stats);
    const files = stats ? await trackedButIgnored(checkout) : [];
    return { indexFile, stamp, tracked: files.map((file) => `${path}/${file}`) };
  }
}
