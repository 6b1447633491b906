import type { Tool } from "@mcp-sluice/kit";

export interface SheetsSettings {
  /** A service account's JSON key. Default: `SLUICE_SHEETS_KEY_FILE`, else the stored login. */
  sheetsKeyFile?: string;
  /** Let a call open a spreadsheet to anyone who has the link. */
  sheetsAllowPublicLinks?: boolean;
  /** Let a call give a spreadsheet away. */
  sheetsAllowOwnershipTransfer?: boolean;
  /** The most cells that one call may overwrite or erase. Default: 50,000. */
  sheetsMaxCells?: number;
  /** The most Sheets reads in a minute, and the most writes. Default: 60. */
  sheetsRequestsPerMinute?: number;
}

export async function loadSheets(
  settings: SheetsSettings & { root: string; timeoutMs?: number; concurrency?: number },
): Promise<Tool[]> {
  const { sheetsTools } = await import("@mcp-sluice/tools-sheets");
  return sheetsTools({
    root: settings.root,
    keyFile: settings.sheetsKeyFile,
    allowPublicLinks: settings.sheetsAllowPublicLinks,
    allowOwnershipTransfer: settings.sheetsAllowOwnershipTransfer,
    maxCells: settings.sheetsMaxCells,
    requestsPerMinute: settings.sheetsRequestsPerMinute,
    concurrency: settings.concurrency,
    timeoutMs: settings.timeoutMs,
  });
}
