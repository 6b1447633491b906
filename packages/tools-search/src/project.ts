import { realpathSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, resolve } from "node:path";
import { projectRoot, stateFolder } from "@mcp-sluice/internal/project";
import { ToolError } from "@mcp-sluice/kit";
import type { SearchToolsOptions } from "./options.js";
import { CodeIndex } from "./store/code-index.js";
import { Database } from "./store/database.js";
import { createScanner } from "./tree/scanner.js";
import { statsOf } from "./tree/stamp.js";
import { SemanticIndex } from "./vectors/semantic-index.js";

export interface Project {
  /** With links resolved. */
  root: string;
  database: Database;
  index: CodeIndex;
  semantic: SemanticIndex | undefined;
  timeoutMs: number | undefined;
}

export function openProject(options: SearchToolsOptions): Project {
  const root = realPathOf(projectRoot(options.root));
  if (!statsOf(root)?.isDirectory()) {
    throw new ToolError("NOT_FOUND", `The root ${root} is not a folder.`, {
      suggestion: "Start the server with --root and the project's folder.",
    });
  }
  // Desktop clients start servers in one of these, and nobody means to index all of it.
  if (!options.root && (root === dirname(root) || root === realPathOf(homedir()))) {
    throw new ToolError("ROOT_REFUSED", `No root was given, and ${root} is not a project.`, {
      suggestion: "Start the server with --root and the project's folder.",
    });
  }

  const stateDir = resolve(options.stateDir ?? stateFolder());
  const database = new Database(stateDir, root);
  const { embedding, qdrant, timeoutMs } = options;
  return {
    root,
    database,
    index: new CodeIndex(root, database, createScanner(root, realPathOf(stateDir))),
    semantic: embedding && new SemanticIndex(root, database, embedding, qdrant),
    timeoutMs,
  };
}

function realPathOf(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return path;
  }
}
