import { createHash } from "node:crypto";
import { ToolError } from "@mcp-sluice/internal/errors";
import type { Role } from "@mcp-sluice/tools-review";

const MIN_TOKEN_LENGTH = 16;
const TOKEN_CHARACTERS = /^[\w.~+/=-]+$/;

/** Whom a bearer token stands for. */
export interface Grant {
  token: string;
  actor: string;
  /** Default: both roles. */
  role?: Role;
}

/** Reads `actor:role:token` entries, one a line or between commas. `#` starts a comment. */
export function parseTokens(text: string): Grant[] {
  const entries = text
    .replace(/#.*/g, "")
    .split(/[,\r\n]/)
    .filter((entry) => entry.trim() !== "");
  return entries.map((entry, index) => {
    const [actor = "", given = "", token, ...extra] = entry.split(":").map((part) => part.trim());
    const role = given.toLowerCase();
    if (token === undefined || extra.length > 0) throw badEntry(index, "is not actor:role:token");
    if (role === "both") return { actor, token };
    if (role === "worker" || role === "reviewer") return { actor, role, token };
    throw badEntry(index, "has a role other than worker, reviewer or both");
  });
}

/** Returns the function that finds the grant of an Authorization header. */
export function grantFinder(
  grants: readonly Grant[],
): (header: string | undefined) => Grant | undefined {
  // By digest, so that the time of a lookup says nothing about a token.
  const byDigest = new Map<string, Grant>();
  for (const [index, grant] of grants.entries()) {
    if (!grant.actor.trim()) throw badEntry(index, "names no actor");
    if (grant.token.length < MIN_TOKEN_LENGTH || !TOKEN_CHARACTERS.test(grant.token)) {
      throw badEntry(
        index,
        `needs a token of at least ${MIN_TOKEN_LENGTH} letters, digits or ._~+/=-`,
      );
    }
    if (byDigest.has(digestOf(grant.token))) throw badEntry(index, "repeats an earlier token");
    byDigest.set(digestOf(grant.token), grant);
  }
  return (header) => byDigest.get(digestOf(/^bearer +(\S+)$/i.exec(header ?? "")?.[1] ?? ""));
}

function digestOf(token: string): string {
  return createHash("sha256").update(token).digest("base64");
}

// An entry is named by its place, since any part of it may be the secret.
function badEntry(index: number, problem: string): ToolError {
  return new ToolError("CONFIG_ERROR", `Token entry ${index + 1} ${problem}.`, {
    suggestion: "Write ann:worker:<token>, and make a token with `openssl rand -hex 24`.",
  });
}
