import { readlink, realpath } from "node:fs/promises";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { errorCode } from "../errors/thrown.js";
import { cutToCharacters } from "../text/cut.js";
import { ToolError } from "../errors/tool-error.js";
import { holds } from "./paths.js";

const MAX_LINKS = 40;

// What runs commands or grants permissions. Windows ignores a trailing dot or space in a name.
const PROTECTED = /^(?:\.git|git~1|\.claude|sluice\.config\.json)[. ]*$/i;

/**
 * The real path of `path`, which need not exist yet, taken from `root` with links followed.
 * Refuses one that leaves the root. For a write, it also refuses git's and the agent's settings.
 */
export async function confine(
  root: string,
  path: string,
  access: "read" | "write",
): Promise<string> {
  const refuse = (reason: string): ToolError =>
    new ToolError("PATH_REFUSED", `${JSON.stringify(cutToCharacters(path, 200))} ${reason}.`, {
      suggestion: `Give a plain path inside ${root}.`,
    });
  if (path.includes("\0")) throw refuse("holds a NUL character");

  const realRoot = await realPathOf(resolve(root));
  const real = await realPathOf(resolve(realRoot, path)).catch((error: unknown) => {
    throw refuse(`cannot be resolved (${errorCode(error) ?? "too many links"})`);
  });
  if (!holds(realRoot, real)) throw refuse("leads outside its folder");

  const steps = relative(realRoot, real).split(sep);
  const isHaltState = /(?:^|[\\/])\.sluice[\\/]state(?:[\\/]|$)/i.test(real);
  if (access === "write" && (isHaltState || steps.some((step) => PROTECTED.test(step)))) {
    throw refuse("is protected from writes");
  }
  return real;
}

/** `realpath` for a path whose end is missing. A dangling link still counts as where it points. */
async function realPathOf(path: string, links = 0): Promise<string> {
  try {
    return await realpath(path);
  } catch (error) {
    const isMissing = errorCode(error) === "ENOENT" || errorCode(error) === "ENOTDIR";
    if (!isMissing || links > MAX_LINKS || dirname(path) === path) throw error;
  }
  const folder = await realPathOf(dirname(path), links);
  const entry = join(folder, basename(path));
  const target = await readlink(entry).catch(() => undefined);
  return target === undefined ? entry : realPathOf(resolve(folder, target), links + 1);
}
