import { kindOf } from "@mcp-sluice/internal/code";
import { isSecretFile } from "@mcp-sluice/internal/text";

export type SkipReason =
  | "ignored"
  | "secret"
  | "binary"
  | "minified"
  | "lockfile"
  | "too_large"
  | "link"
  | "worktree"
  | "unreadable";

export type SkipCounts = Partial<Record<SkipReason, number>>;

const MAX_SOURCE_BYTES = 4 * 2 ** 20;
const MAX_DATA_BYTES = 512 * 2 ** 10;
const LONG_LINE = 1000;

const PRIVATE_KEY = /-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----/;

const BINARY = [
  /\.(?:png|jpe?g|gif|webp|avif|ico|bmp|tiff?|svg|pdf|woff2?|[ot]tf|eot|mp[34]|mov|webm|wav|ogg)$/i,
  /\.(?:zip|gz|tgz|bz2|xz|zst|7z|tar|jar|class|pyc|o|a|so|dylib|dll|exe|node|wasm|sqlite3?|db)$/i,
];
const MINIFIED = /[.-]min\.(?:[cm]?js|css)$|\.(?:[cm]?[jt]s|css)\.map$/i;
const LOCKFILE = /\.lock$|[.-]lock\.(?:json|ya?ml)$|^(?:npm-shrinkwrap\.json|go\.sum)$/i;

export function skipByName(name: string): SkipReason | undefined {
  if (isSecretFile(name)) return "secret";
  if (BINARY.some((pattern) => pattern.test(name))) return "binary";
  if (MINIFIED.test(name)) return "minified";
  return LOCKFILE.test(name) ? "lockfile" : undefined;
}

export function isTooLarge(path: string, bytes: number): boolean {
  return bytes > (kindOf(path) === "data" ? MAX_DATA_BYTES : MAX_SOURCE_BYTES);
}

export function skipByContent(path: string, text: string): SkipReason | undefined {
  const kind = kindOf(path);
  // Source code can have a stray NUL in a string.
  const nuls = text.includes("\0") ? text.split("\0").length - 1 : 0;
  if (nuls > (kind === "data" ? 0 : text.length / 100)) return "binary";
  if (kind === "data" && PRIVATE_KEY.test(text)) return "secret";
  // Prose often has a paragraph on each line.
  return kind !== "prose" && isMinified(text) ? "minified" : undefined;
}

/** Mostly very long lines. One long constant in a file of ordinary code does not count. */
function isMinified(text: string): boolean {
  const lines = text.split("\n");
  const long = lines.filter((line) => line.length > LONG_LINE);
  const inLongLines = long.reduce((sum, line) => sum + line.length, 0);
  return inLongLines > text.length / 2 && text.length / lines.length > LONG_LINE / 5;
}

export function addSkip(counts: SkipCounts, reason: SkipReason): void {
  counts[reason] = (counts[reason] ?? 0) + 1;
}
