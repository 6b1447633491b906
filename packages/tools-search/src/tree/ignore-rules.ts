import { readFileSync, statSync } from "node:fs";
import { decodeForDisplay } from "@mcp-sluice/internal/fs";
import ignore, { type Ignore } from "ignore";

/** One ignore file, as seen from a folder at or below its own. */
interface Layer {
  patterns: Ignore;
  /** The way from the ignore file's folder to this one: empty, or ending in a slash. */
  prefix: string;
}

/** The ignore rules in force in one folder. A later layer overrides an earlier one. */
export interface Rules {
  layers: readonly Layer[];
  ignoreCase: boolean;
}

/** The text of a small file, or "" if there is none to read. */
export function textOf(path: string): string {
  try {
    return statSync(path).isFile() ? decodeForDisplay(readFileSync(path)) : "";
  } catch {
    return "";
  }
}

export function withPatterns(rules: Rules, text: string): Rules {
  if (text.trim() === "") return rules;
  const layer = { patterns: matcher(rules).add(text.split(/\r\n?|\n/)), prefix: "" };
  return { ...rules, layers: [...rules.layers, layer] };
}

/** `name` is an entry of the rules' folder, with a final slash if it is a folder. */
export function isIgnored({ layers }: Rules, name: string): boolean {
  for (const { patterns, prefix } of layers.toReversed()) {
    const { ignored, unignored } = patterns.test(prefix + name);
    if (ignored || unignored) return ignored;
  }
  return false;
}

/** The rules for the entries of a subfolder that is not ignored. */
export function rulesInside(rules: Rules, name: string): Rules {
  const layers = rules.layers.map(({ patterns, prefix: outer }) => {
    const prefix = `${outer}${name}/`;
    if (!patterns.ignores(prefix)) return { patterns, prefix };
    // A deeper file took the folder back. This layer must not go on ignoring all that is in it.
    const exception = `!/${prefix.replace(/[\\*?[\]]/g, "\\$&")}`;
    return { patterns: matcher(rules).add(patterns).add(exception), prefix };
  });
  return { ...rules, layers };
}

function matcher({ ignoreCase }: Rules): Ignore {
  return ignore({ ignoreCase, allowRelativePaths: true });
}
