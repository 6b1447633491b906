import { join, resolve } from "node:path";
import { stateFolder } from "@mcp-sluice/internal/project";
import { type Endpoints, endpointsAt } from "./google/endpoints.js";

export interface AccountOptions {
  /** Where tokens are kept. Default: `SLUICE_HOME`, else the platform's data folder. */
  stateDir?: string;
  /** One address that stands in for all of Google's hosts. Default: `SLUICE_SHEETS_ENDPOINT`. */
  endpoint?: string;
}

export interface SheetsToolsOptions extends AccountOptions {
  /** The folder that exports go under. */
  root: string;
  /** A service account's JSON key. Default: `SLUICE_SHEETS_KEY_FILE`, else the stored login. */
  keyFile?: string;
  /** Let a call open a spreadsheet to anyone who has the link. Default: false. */
  allowPublicLinks?: boolean;
  /** Let a call give a spreadsheet away. Default: false. */
  allowOwnershipTransfer?: boolean;
  /** The most cells that one call may overwrite or erase. Default: 50,000. */
  maxCells?: number;
  /** The most Sheets reads in a minute, and the most writes. Default: 60, Google's quota. */
  requestsPerMinute?: number;
  /** How many requests to Google may be in flight. Default: 10. */
  concurrency?: number;
  /** How long each request may take. Under a minute, it also limits waits. Default: 190 s. */
  timeoutMs?: number;
}

export interface Account {
  tokenFile: string;
  endpoints: Endpoints;
}

export interface Settings extends Account {
  root: string;
  keyFile: string | undefined;
  allowPublicLinks: boolean;
  allowOwnershipTransfer: boolean;
  maxCells: number;
  requestsPerMinute: number;
  concurrency: number;
  timeoutMs: number;
  firstBackoffMs: number;
}

export function resolveAccount({ stateDir, endpoint }: AccountOptions): Account {
  return {
    tokenFile: join(resolve(stateDir || stateFolder()), "sheets", "tokens.json"),
    endpoints: endpointsAt(endpoint || process.env.SLUICE_SHEETS_ENDPOINT),
  };
}

export function resolveSettings(options: SheetsToolsOptions): Settings {
  const { root, maxCells = 50_000, requestsPerMinute = 60, concurrency = 10 } = options;
  // Google itself gives up after 180 s, and its answer should arrive before this does.
  const { timeoutMs = 190_000 } = options;
  if (!root) throw new TypeError("sheetsTools needs a root: the folder that exports go under.");
  const limits = { maxCells, requestsPerMinute, concurrency, timeoutMs };
  for (const [name, value] of Object.entries(limits)) {
    if (!(value >= 1)) throw new RangeError(`${name} must be at least 1, not ${value}.`);
  }
  const keyFile = options.keyFile || process.env.SLUICE_SHEETS_KEY_FILE;
  return {
    ...resolveAccount(options),
    root: resolve(root),
    keyFile: keyFile ? resolve(keyFile) : undefined,
    allowPublicLinks: options.allowPublicLinks === true,
    allowOwnershipTransfer: options.allowOwnershipTransfer === true,
    ...limits,
    firstBackoffMs: 1000,
  };
}
