// What is known of each client, by the name that it gives itself. test/clients holds it to account.

interface KnownClient {
  /** The largest result that it shows whole, with room for what it puts round one. */
  page?: { bytes: number; lines?: number };
  /** How much of a longer result it shows. */
  shownOfLonger?: number;
  /** It parses a first text that is JSON, and fails the call unless that or `structuredContent` is an object. */
  needsObject?: boolean;
  /** Its model calls tools from scripts, which must be able to ask for JSON. */
  runsScripts?: boolean;
  /** Its model can run commands on the machine that the client runs on. */
  hasShell?: boolean;
}

const UNNAMED = "an unnamed client over HTTP";

const KNOWN_CLIENTS = new Map<string | undefined, KnownClient>([
  ["claude-code", { page: { bytes: 48_000 }, shownOfLonger: 2000, hasShell: true }],
  [
    "codex-mcp-client",
    { page: { bytes: 36_000 }, shownOfLonger: 40_000, runsScripts: true, hasShell: true },
  ],
  [
    "gemini-cli-mcp-client",
    { page: { bytes: 36_000 }, shownOfLonger: 40_000, needsObject: true, hasShell: true },
  ],
  ["opencode", { page: { bytes: 48_000, lines: 1950 }, shownOfLonger: 51_200, hasShell: true }],
  // It may be any of those above, so its page must fit them all.
  [UNNAMED, { page: { bytes: 36_000, lines: 1950 } }],
]);

export function knownClient(name: string | undefined): KnownClient {
  return KNOWN_CLIENTS.get(name) ?? {};
}

/** Before revision 2026-07-28, a stateless HTTP server gets no client's name with a call. */
export function assumedClientName(name: string | undefined, isRemote: boolean): string | undefined {
  return name ?? (isRemote ? UNNAMED : undefined);
}
