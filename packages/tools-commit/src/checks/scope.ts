// Which files a check is for, and how they become its arguments.
import { posix } from "node:path";
import picomatch from "picomatch";
import type { Check } from "./settings.js";

export const FILES = "{files}";

// Well below what a command line may hold: 8,191 characters in cmd.exe, and 128 KiB or more elsewhere.
const MAX_ARGUMENT_BYTES = process.platform === "win32" ? 6000 : 100_000;
const BYTES_FOR_EACH_ARGUMENT = 9;

export function takesFiles({ words, glob }: Check): boolean {
  return glob !== undefined && words.includes(FILES);
}

/** Those of the paths, which are relative to the root, that the check is for. */
export function pathsFor({ cwd, glob = ["**"] }: Check, paths: string[]): string[] {
  const excluded = glob.filter((pattern) => pattern.startsWith("!"));
  const included = glob.filter((pattern) => !pattern.startsWith("!"));
  const isIncluded = matcher(included.length > 0 ? included : ["**"], cwd);
  const isExcluded = matcher(
    excluded.map((pattern) => pattern.slice(1)),
    cwd,
  );
  return paths.filter((path) => isIncluded(path) && !isExcluded(path));
}

/** One command line, or several if the files would not fit on one. */
export function commandLines(check: Check, files: string[]): string[][] {
  if (!takesFiles(check)) return [check.words];
  const batches: string[][] = [];
  let room = 0;
  for (const argument of files.map((file) => asArgument(file, check.cwd))) {
    const size = Buffer.byteLength(argument) + BYTES_FOR_EACH_ARGUMENT;
    if (size > room) {
      batches.push([]);
      room = MAX_ARGUMENT_BYTES;
    }
    batches.at(-1)?.push(argument);
    room -= size;
  }
  return batches.map((batch) => check.words.flatMap((word) => (word === FILES ? batch : word)));
}

/** A program may read a leading `-`, `@`, `+`, `:` or `!` as something other than a name. */
function asArgument(file: string, cwd: string): string {
  const path = posix.relative(`/${cwd}`, `/${file}`);
  return /^[\p{L}\p{N}_.]/u.test(path) ? path : `./${path}`;
}

/** As in .gitignore, a glob with no slash matches at any depth, and a closing slash means a folder. */
function matcher(globs: string[], cwd: string): (path: string) => boolean {
  const tests = globs.map((glob) => {
    const [, up = "", rest = ""] = /^((?:\.\.\/)*)(?:\.?\/)?(.*)/s.exec(glob) ?? [];
    const folder = posix.join("/", cwd, up, "/").slice(1);
    const depth = glob.slice(0, -1).includes("/") ? "" : "**/";
    const pattern = depth + rest + (rest === "" || rest.endsWith("/") ? "**" : "");
    // The flag lets a wildcard match a line break, which a name may hold.
    const matches = picomatch(pattern, { dot: true, flags: "s" });
    return (path: string) => path.startsWith(folder) && matches(path.slice(folder.length));
  });
  return (path) => tests.some((test) => test(path));
}
