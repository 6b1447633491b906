// Who is behind a request over HTTP.
import { createHash } from "node:crypto";
import { isRecord } from "../json/fields.js";

/** What the server's auth middleware found out. SDK 1.x and 2.x both call it `AuthInfo`. */
export interface Auth {
  token: string;
  clientId: string;
  scopes: string[];
  expiresAt?: number;
  resource?: URL;
  extra?: Record<string, unknown>;
}

export function isAuth(value: unknown): value is Auth {
  return isRecord(value) && typeof value.token === "string";
}

/** Never the `clientId`, which all users of one app share. */
export function ownerOf(auth: unknown): string | undefined {
  if (!isAuth(auth)) return undefined;
  const subject = auth.extra?.sub;
  if (typeof subject === "number" || (typeof subject === "string" && subject)) {
    return String(subject);
  }
  return `token:${createHash("sha256").update(auth.token).digest("hex").slice(0, 32)}`;
}
