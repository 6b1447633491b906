import type { Upstream } from "@mcp-sluice/proxy";
import type { Command } from "commander";
import { usageError } from "../terminal/exit.js";
import { collect } from "./flag-values.js";

// Some clients would put the secret itself in place of `${NAME}`. None knows `{{NAME}}`.
const VARIABLE = /\$\{(\w+)\}|\{\{(\w+)\}\}/g;

/** A header with its variables in the form that no client expands, and their names. */
export function protectVariables(header: string): { header: string; names: string[] } {
  const names = [...header.matchAll(VARIABLE)].map(
    ([, braced, doubled]) => braced ?? doubled ?? "",
  );
  return { header: header.replace(VARIABLE, "{{$1$2}}"), names };
}

export interface UpstreamFlags {
  url?: string;
  header?: string[];
}

/** How `proxy` and `lint` name a server. Flags after its command are the server's own. */
export function addUpstreamOptions(command: Command): Command {
  return command
    .passThroughOptions()
    .option("--url <url>", "a Streamable HTTP server, in place of a command")
    .option(
      "--header <name: value>",
      "a header for --url; ${NAME} or {{NAME}} is read from the environment",
      collect,
    );
}

export function toUpstream(
  [command, ...args]: string[],
  { url, header = [] }: UpstreamFlags,
): Upstream {
  if (command && url === undefined && header.length === 0) return { command, args };
  if (url === undefined || command) {
    throw usageError(
      "Name one server: a command after --, or --url with any --header.",
      "Sluice's own options go before the command.",
    );
  }
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) {
    throw usageError(
      "--url needs an http or https address.",
      "Give it in full, such as http://127.0.0.1:3000/mcp.",
    );
  }
  return { url, headers: Object.fromEntries(header.map(parseHeader)) };
}

// A client's configuration has no shell, and a secret in an argument shows in every process list.
function parseHeader(text: string): [string, string] {
  const colon = text.indexOf(":");
  const name = text.slice(0, Math.max(0, colon)).trim().toLowerCase();
  const value = text
    .slice(colon + 1)
    .trim()
    .replace(VARIABLE, (_, braced?: string, doubled?: string) => {
      const variable = braced ?? doubled ?? "";
      const found = process.env[variable];
      if (found === undefined) throw usageError(`${variable} is not set.`, "A --header needs it.");
      return found;
    });
  if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name) || /[^\t -~]/.test(value)) {
    throw usageError("A --header is not valid.", 'Write it on one line, as "Name: value".');
  }
  return [name, value];
}
