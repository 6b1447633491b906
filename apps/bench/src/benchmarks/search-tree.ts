// A large tree of real source, made from the packages that the lock file installs.
import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { fileURLToPath } from "node:url";

const PACKAGES = fileURLToPath(new URL("../../../node_modules/.pnpm", import.meta.url));
const SOURCE = /(?<!\.min)\.(?:[cm]?[jt]s|md)$/;
const MAX_FILE_LINES = 10_000;
const MAX_MEAN_LINE = 100;

/** Fills `root` to this many lines. */
export function writeTree(root: string, lines: number): void {
  const seen = new Set<string>();
  let written = 0;
  for (const path of shuffledSources()) {
    const text = readFileSync(join(PACKAGES, path), "utf8");
    const count = text.split("\n").length;
    const digest = hashOf(text);
    if (count > MAX_FILE_LINES || text.length / count > MAX_MEAN_LINE || seen.has(digest)) continue;
    seen.add(digest);
    const target = join(root, path.replaceAll("node_modules", "src"));
    mkdirSync(dirname(target), { recursive: true });
    writeFileSync(target, text);
    written += count;
    if (written >= lines) return;
  }
  throw new Error(`node_modules has only ${written} lines of source, and ${lines} are needed.`);
}

/** In an order that is fixed, and that makes a small tree a fair sample of a large one. */
function shuffledSources(): string[] {
  return filesIn(PACKAGES)
    .filter((path) => SOURCE.test(path))
    .map((path) => relative(PACKAGES, path))
    .map((path) => ({ path, order: hashOf(path) }))
    .sort((a, b) => (a.order < b.order ? -1 : 1))
    .map(({ path }) => path);
}

function filesIn(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return filesIn(path);
    return entry.isFile() ? path : [];
  });
}

function hashOf(text: string): string {
  return createHash("sha256").update(text).digest("hex");
}
