import { type Dirent, readdirSync } from "node:fs";
import { join } from "node:path";
import { gitFolders } from "@mcp-sluice/internal/fs";
import { isSecretFolder } from "@mcp-sluice/internal/text";
import { isIgnored, type Rules, rulesInside, textOf, withPatterns } from "./ignore-rules.js";
import { type SkipReason, skipByName } from "./skip.js";
import { type Stamp, stampToKeep, statsOf } from "./stamp.js";

const VERSION_CONTROL = new Set([".git", ".hg", ".svn", ".jj"]);

interface Entry {
  /** Relative to the root, with forward slashes. */
  path: string;
  absolute: string;
}

export interface Folder extends Entry {
  /** The rules from above. "all" takes every entry, and "none" only the exceptions. */
  rules: Rules | "all" | "none";
  listing?: Listing;
}

interface IgnoreFile {
  absolute: string;
  /** Undefined while there is no such file. */
  stamp: Stamp | undefined;
  text: string;
}

/** A folder's entries, which hold for as long as its stamp and those of its ignore files do. */
export interface Listing {
  stamp: Stamp;
  ignoreFile?: IgnoreFile;
  /** The `info/exclude` of a nested repository. */
  excludeFile?: IgnoreFile;
  files: Entry[];
  folders: Folder[];
  skipped: SkipReason[];
}

export interface Policy {
  globalRules: Rules;
  /** Paths that are taken whole although they are ignored. */
  exceptions: ReadonlySet<string>;
  /** The folders on the way to those. */
  leadToExceptions: ReadonlySet<string>;
  /** Sluice's own state, which may lie inside the root. */
  stateDir: string;
}

export function listFolder(folder: Folder, stamp: Stamp, policy: Policy): Listing {
  const listing: Listing = {
    stamp: stampToKeep(stamp),
    files: [],
    folders: [],
    skipped: [],
  };
  const entries = entriesOf(folder.absolute);
  if (!entries) return { ...listing, skipped: ["unreadable"] };

  let { rules } = folder;
  if (folder.path !== "" && entries.some(({ name }) => name === ".git")) {
    const { own, common } = gitFolders(folder.absolute);
    if (/[\\/]worktrees[\\/][^\\/]+$/.test(own)) return { ...listing, skipped: ["worktree"] };
    listing.excludeFile = readIgnoreFile(join(common, "info/exclude"));
    if (typeof rules === "object") {
      rules = withPatterns(policy.globalRules, listing.excludeFile.text);
    }
  }
  const ignoreFile = join(folder.absolute, ".gitignore");
  // Git follows no link here, and a new file shows in the folder's own stamp.
  if (statsOf(ignoreFile)?.isFile()) listing.ignoreFile = readIgnoreFile(ignoreFile);
  if (typeof rules === "object") rules = withPatterns(rules, listing.ignoreFile?.text ?? "");

  for (const entry of entries) {
    const skipped = addEntry(listing, entry, { ...folder, rules }, policy);
    if (skipped) listing.skipped.push(skipped);
  }
  keepSubfolders(listing, folder.listing);
  return listing;
}

/** Adds a file or folder to the listing, or returns why not. */
function addEntry(
  listing: Listing,
  entry: Dirent,
  parent: Folder,
  policy: Policy,
): SkipReason | undefined {
  const { name } = entry;
  const path = parent.path === "" ? name : `${parent.path}/${name}`;
  const absolute = join(parent.absolute, name);
  if (VERSION_CONTROL.has(name) || absolute === policy.stateDir) return undefined;

  const rules = policy.exceptions.has(path) ? "all" : rulesFor(entry, parent.rules);
  if (rules === "none" && !policy.leadToExceptions.has(path)) return "ignored";
  // What a link inside the root points to is found under its own name.
  if (entry.isSymbolicLink()) return "link";
  // A name that is not UTF-8 is listed with a mark for each bad byte, and cannot be opened by that.
  if (name.includes("\uFFFD") && !statsOf(absolute)) return "unreadable";
  if (entry.isDirectory()) {
    if (isSecretFolder(name)) return "secret";
    listing.folders.push({ path, absolute, rules });
    return undefined;
  }
  const skipped = entry.isFile() ? skipByName(name) : "unreadable";
  if (!skipped) listing.files.push({ path, absolute });
  return skipped;
}

function rulesFor(entry: Dirent, rules: Folder["rules"]): Folder["rules"] {
  if (typeof rules !== "object") return rules;
  if (!entry.isDirectory()) return isIgnored(rules, entry.name) ? "none" : "all";
  return isIgnored(rules, `${entry.name}/`) ? "none" : rulesInside(rules, entry.name);
}

/** Under unchanged rules, a new entry here is no reason to list all the folders below again. */
function keepSubfolders(listing: Listing, before: Listing | undefined): void {
  if (!before || before.excludeFile?.text !== listing.excludeFile?.text) return;
  if (before.ignoreFile?.text !== listing.ignoreFile?.text) return;
  const known = new Map(before.folders.map((folder) => [folder.path, folder]));
  listing.folders = listing.folders.map((folder) => known.get(folder.path) ?? folder);
}

function readIgnoreFile(absolute: string): IgnoreFile {
  const stats = statsOf(absolute);
  return { absolute, stamp: stats && stampToKeep(stats), text: textOf(absolute) };
}

function entriesOf(absolute: string): Dirent[] | undefined {
  try {
    return readdirSync(absolute, { withFileTypes: true });
  } catch {
    return undefined;
  }
}
