// The words that `sluice wrap` puts before a server's command, and which servers it leaves alone.
import { existsSync } from "node:fs";
import type { Launcher } from "../launcher.js";
import type { Server } from "./entries.js";

const SLUICE_PROGRAM = /(?:^|[\\/])sluice(?:\.\w+)?$/;
const SLUICE_PACKAGE = /^mcp-sluice(?:@|$)/;
const SLUICE_SCRIPT = /(?:mcp-sluice|apps[\\/]cli)[\\/]dist[\\/]index\.js$|sluice\.mjs$/;
const LOADS_CODE = /(?:^|\s)(?:-r|--(?:require|import|inspect|(?:experimental-)?loader))\b/;

export interface Wrapping {
  /** The words that start Sluice. */
  sluice: string[];
  /** How many words `headOf` wrote. */
  headLength: number;
  /** Options of the proxy that the person has added since. */
  options: string[];
  /** The server's own program and arguments. */
  command: string[];
}

export function headOf({ words, home }: Launcher, name: string): string[] {
  return [...words, "proxy", "--label", name, ...(home ? ["--home", home] : [])];
}

/** Undefined for a command that `sluice wrap` did not write. */
export function wrappingOf(words: string[]): Wrapping | undefined {
  const [start, end] = [words.indexOf("proxy"), words.indexOf("--")];
  const label = words.indexOf("--label", start);
  const isSluice = start === 1 ? isSluiceCommand(words) : words[start - 1]?.endsWith("index.js");
  if (!isSluice || label < 0 || label > end || end === words.length - 1) return undefined;
  // Where an option was put before the label, all the options count as the person's.
  const ownWords = label > start + 1 ? 0 : words[label + 2] === "--home" ? 4 : 2;
  const headLength = start + 1 + ownWords;
  return {
    sluice: words.slice(0, start),
    headLength,
    options: words.slice(headLength, end),
    command: words.slice(end + 1),
  };
}

function isSluiceCommand([program = "", ...args]: string[]): boolean {
  const [script = "", next = "serve"] = args;
  return (
    SLUICE_PROGRAM.test(program) ||
    args.slice(0, 2).some((word) => SLUICE_PACKAGE.test(word)) ||
    (SLUICE_SCRIPT.test(script) && /^(?:serve$|proxy$|-)/.test(next))
  );
}

/** Why a server that is not wrapped must stay so, if there is a reason. */
export function reasonToLeave({ entry, words, env }: Server): string | undefined {
  const [program] = words;
  if (entry.url ?? entry.httpUrl ?? entry.serverUrl) {
    return "It is reached by URL, and behind the proxy the client could not sign in to it.";
  }
  if (!program) return "It has no command, or a part of its command is not a string.";
  if (isSluiceCommand(words)) return "It runs Sluice already.";
  if (entry.sandboxEnabled) return "It runs in a sandbox, where the proxy could store nothing.";
  if (/\s/.test(program) && !/[${]/.test(program) && !existsSync(program)) {
    return 'Its command seems to hold arguments. Move them to "args".';
  }
  if (typeof env.NODE_OPTIONS === "string" && LOADS_CODE.test(env.NODE_OPTIONS)) {
    return "Its NODE_OPTIONS would act on the proxy too. Move them to its arguments.";
  }
  return undefined;
}
