import type { ReplyOptions } from "@mcp-sluice/kit";
import type { Caller } from "./db/transaction.js";
import { MAX_INTEGER } from "./fields.js";

// Loading every row for a reply that shows 20 would make a list slower as the database grows.
const ROWS_TO_PAGE_THROUGH = 1000;

/** The rows to load. */
export interface Page {
  limit: number;
  offset: number;
  /** The caller gave no limit. */
  isDefault: boolean;
}

export function pageOf(
  { limit, offset = 0 }: { limit?: number; offset?: number },
  { needsAllRows }: Caller,
): Page {
  const byDefault = needsAllRows ? MAX_INTEGER : ROWS_TO_PAGE_THROUGH;
  return { limit: limit ?? byDefault, offset, isDefault: limit === undefined };
}

/** What a list of `total` rows shows by default, with a warning if some were not loaded. */
export function pageOptions(page: Page, total: number, showRows: number): ReplyOptions {
  if (!page.isDefault) return {};
  const warning =
    `This result holds only ${page.limit} of the ${total} rows that match. ` +
    "For more, call the tool again with limit, or with jq_filter, which sees them all.";
  return { showRows, notes: page.offset + page.limit < total ? [warning] : [] };
}
