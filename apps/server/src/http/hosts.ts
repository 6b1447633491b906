// A web page can reach a loopback server by pointing its own name at 127.0.0.1, so names are checked.
import type { IncomingHttpHeaders } from "node:http";
import { isIPv4, isIPv6 } from "node:net";
import { ToolError } from "@mcp-sluice/internal/errors";
import { Refusal } from "./refusal.js";

const LOOPBACK_NAMES = ["localhost", "127.0.0.1", "[::1]"];
const WILDCARDS = ["0.0.0.0", "[::]"];

/** A host as it stands in a URL. */
export function urlHost(host: string): string {
  return isIPv6(host) ? `[${host}]` : host;
}

export function isLoopback(host: string): boolean {
  return (
    LOOPBACK_NAMES.includes(urlHost(host).toLowerCase()) ||
    (isIPv4(host) && host.startsWith("127."))
  );
}

/** Returns the function that refuses a request for, or from, a name that is not the server's. */
export function hostChecker(
  bound: string,
  others: readonly string[],
): (headers: IncomingHttpHeaders) => void {
  const unusable = others.find((name) => !/^[\w.:/[\]-]+$/.test(name));
  if (unusable !== undefined) {
    throw new ToolError("CONFIG_ERROR", `"${unusable}" is not a host's name.`, {
      suggestion: "Give each name in full, with no wildcard.",
    });
  }
  const own = [bound, ...others].map((name) =>
    nameIn(name.includes("://") ? name : `http://${urlHost(name)}`),
  );
  const allowed = new Set([
    ...LOOPBACK_NAMES,
    ...own.filter((name) => name && !WILDCARDS.includes(name)),
  ]);

  return ({ host = "", origin }) => {
    const advice = "Start the server with --allow-host <name> to accept it.";
    if (!/^[\w.:[\]-]+$/.test(host) || !allowed.has(nameIn(`http://${host}`))) {
      throw new Refusal(403, `The Host header is not a name of this server. ${advice}`);
    }
    if (origin !== undefined && !allowed.has(nameIn(origin))) {
      throw new Refusal(403, `The Origin header is not a name of this server. ${advice}`);
    }
  };
}

function nameIn(url: string): string {
  return URL.canParse(url) ? new URL(url).hostname : "";
}
