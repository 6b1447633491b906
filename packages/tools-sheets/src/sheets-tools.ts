import type { Tool } from "@mcp-sluice/kit";
import { createClient } from "./google/client.js";
import { resolveSettings, type Settings, type SheetsToolsOptions } from "./settings.js";
import { createActions } from "./actions.js";
import { advancedTool } from "./tools/advanced.js";
import { analysisTool } from "./tools/analysis.js";
import { cellsTool } from "./tools/cells.js";
import { chartsTool } from "./tools/charts.js";
import { commentsTool } from "./tools/comments.js";
import { dimensionsTool } from "./tools/dimensions.js";
import { filterSortTool } from "./tools/filter-sort.js";
import { formatTool } from "./tools/format.js";
import { pivotTool } from "./tools/pivot.js";
import { rulesTool } from "./tools/rules.js";
import { sharingTool } from "./tools/sharing.js";
import { sheetTool } from "./tools/sheet.js";
import { spreadsheetTool } from "./tools/spreadsheet.js";
import { valuesTool } from "./tools/values.js";
import { versionsTool } from "./tools/versions.js";

const TOOLS = [
  valuesTool,
  spreadsheetTool,
  sheetTool,
  cellsTool,
  formatTool,
  dimensionsTool,
  rulesTool,
  chartsTool,
  pivotTool,
  filterSortTool,
  sharingTool,
  commentsTool,
  versionsTool,
  analysisTool,
  advancedTool,
];

/**
 * The fifteen tools, over one client. No credential is read until one of them is called.
 *
 * @example
 * ```ts
 * import { createSluice } from "@mcp-sluice/kit";
 * import { sheetsTools } from "@mcp-sluice/tools-sheets";
 *
 * const root = process.cwd();
 * createSluice({ root }).register(server, sheetsTools({ root, keyFile: "key.json" }));
 * ```
 */
export function sheetsTools(options: SheetsToolsOptions): Tool[] {
  return toolsWith(resolveSettings(options));
}

export function toolsWith(settings: Settings): Tool[] {
  const actions = createActions(createClient(settings), settings);
  return TOOLS.map((define) => define(actions));
}
