import { join } from "node:path";
import { realOrSame, repositoryOf } from "@mcp-sluice/internal/fs";
import { projectRoot, stateFolder } from "@mcp-sluice/internal/project";
import type { FailureOptions } from "../handler-types.js";

const LOOK_AGAIN_MS = 250;

export interface Locations {
  root: string;
  /** Where halts may be, best first: git's common directory, then the project's own folder. */
  controlFolders(): [string, ...string[]];
  /** The path that stands for the project. All worktrees of a repository have the same. */
  project(): string;
  stateFolder(): string;
}

export function locate(options: FailureOptions): Locations {
  const root = realOrSame(projectRoot(options.root));
  const local = join(root, ".sluice", "state");
  let common: string | undefined;
  let lookedAt = -Infinity;
  // `git init` may come later, so not finding one is remembered only briefly.
  const gitFolder = (): string | undefined => {
    if (common === undefined && performance.now() - lookedAt > LOOK_AGAIN_MS) {
      common = repositoryOf(root);
      lookedAt = performance.now();
    }
    return common;
  };

  return {
    root,
    controlFolders() {
      const git = gitFolder();
      return git ? [join(git, "sluice"), local] : [local];
    },
    project: () => gitFolder() ?? root,
    stateFolder: () => options.stateDir ?? stateFolder(),
  };
}
