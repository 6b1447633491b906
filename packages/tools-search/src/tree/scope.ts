import { extensionOf, extensionsOf, LANGUAGE_NAMES } from "@mcp-sluice/internal/code";
import { ToolError } from "@mcp-sluice/kit";
import { compileGlob } from "./glob.js";
import { indexPathOf, isWithin } from "./paths.js";

/** The files that a call is about. */
export interface Scope {
  /** The file or folder that holds them all, or "" for the root. */
  path: string;
  /** A glob or a language leaves some of its files out. */
  isFiltered: boolean;
  has: (path: string) => boolean;
}

interface Limits {
  path?: string;
  glob?: string;
  language?: string;
}

export async function scopeOf(root: string, { path, glob, language }: Limits): Promise<Scope> {
  const within = path ? await indexPathOf(root, path) : "";
  const tests = [(file: string) => isWithin(within, file)];
  if (language) tests.push(isWrittenIn(language));
  if (glob) {
    const matches = await compileGlob(glob);
    tests.push((file) => matches(file, within));
  }
  return {
    path: within,
    isFiltered: tests.length > 1,
    has: (file) => tests.every((test) => test(file)),
  };
}

function isWrittenIn(name: string): (path: string) => boolean {
  const extensions = extensionsOf(name);
  if (extensions) return (path) => extensions.includes(extensionOf(path));
  throw new ToolError("VALIDATION_ERROR", `${JSON.stringify(name)} is not a known language.`, {
    suggestion: `Use glob, as in "*.ext", or one of: ${LANGUAGE_NAMES.join(", ")}.`,
  });
}
