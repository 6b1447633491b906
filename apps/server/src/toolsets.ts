import type { Tool } from "@mcp-sluice/kit";
import { loadCommit } from "./toolsets/commit.js";
import { type HistorySettings, loadHistory } from "./toolsets/history.js";
import { loadReview, type ReviewSettings } from "./toolsets/review.js";
import { loadSearch, type SearchSettings } from "./toolsets/search.js";
import { loadSheets, type SheetsSettings } from "./toolsets/sheets.js";

export const TOOLSETS = ["history", "search", "review", "commit", "sheets"] as const;
export const DEFAULT_TOOLSETS = TOOLSETS.filter((name) => name !== "sheets");

export type ToolsetName = (typeof TOOLSETS)[number];

export interface Project extends HistorySettings, ReviewSettings, SearchSettings, SheetsSettings {
  root: string;
  /** Nobody named the root: it is `CLAUDE_PROJECT_DIR` or the working directory. */
  rootIsImplicit: boolean;
  /**
   * How long a call may take, or in Sheets each request to Google. The commit gate and
   * `wait_for_activity` keep their limits. Default: each toolset's own.
   */
  timeoutMs?: number;
  /** How many calls each caller may run at once, and how many requests to Google. Default: 10. */
  concurrency?: number;
}

type Loader = (project: Project) => Promise<Tool[]>;

// A toolset that is not asked for is never loaded.
const LOADERS: Record<ToolsetName, Loader> = {
  history: withChosenTimeout(loadHistory),
  review: loadReview,
  search: loadSearch,
  sheets: loadSheets,
  commit: loadCommit,
};

export async function loadToolsets(
  names: readonly ToolsetName[],
  project: Project,
): Promise<Tool[]> {
  const unknown = names.find((name) => !TOOLSETS.includes(name));
  if (unknown) {
    throw new TypeError(`There is no toolset "${String(unknown)}". Use: ${TOOLSETS.join(", ")}.`);
  }
  const chosen = TOOLSETS.filter((name) => names.includes(name));
  // Only Sheets reaches beyond the project and this server's own storage.
  const load = async (name: ToolsetName): Promise<Tool[]> =>
    (await LOADERS[name](project)).map((tool) => ({
      ...tool,
      annotations: { ...tool.annotations, openWorldHint: name === "sheets" },
    }));
  return (await Promise.all(chosen.map(load))).flat();
}

/**
 * For a toolset whose tools set a timeout, which would win over the server's. The commit gate keeps
 * its own, since its checks have their limits in the project's settings and a timeout there halts.
 * Search and Sheets take the timeout as an option, because their inner deadlines depend on it.
 */
function withChosenTimeout(load: Loader): Loader {
  return async (project) =>
    (await load(project)).map((tool) => ({
      ...tool,
      timeoutMs: project.timeoutMs ?? tool.timeoutMs,
    }));
}
