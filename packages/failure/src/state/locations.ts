import { createHash } from "node:crypto";
import { join } from "node:path";
import { realOrSame, repositoryOf } from "@mcp-sluice/internal/fs";
import { projectRoot, stateFolder } from "@mcp-sluice/internal/project";
import type { FailureOptions } from "../handler-types.js";

const LOOK_AGAIN_MS = 250;

export interface Locations {
  root: string;
  /** Where halts may be, best first: git's common directory, then the project's own folder. */
  controlFolders(): [string, ...string[]];
  /** This project's incidents in the state folder. All worktrees of a repository share them. */
  incidentFolder(): string;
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
    incidentFolder() {
      const project = createHash("sha256")
        .update(gitFolder() ?? root)
        .digest("hex")
        .slice(0, 16);
      return join(options.stateDir ?? stateFolder(), "incidents", project);
    },
  };
}
