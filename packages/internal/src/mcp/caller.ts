// Who is behind a request over HTTP.
import { createHash } from "node:crypto";
import { headerIn } from "../errors/http.js";
import { fieldsOf, isRecord } from "../json/fields.js";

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

/** Whether a message came over HTTP, by what its transport or a handler's context says of it. */
export function isRemote(extra: unknown): boolean {
  const { authInfo, requestInfo, request, http } = fieldsOf(extra);
  return [authInfo, requestInfo, request, http].some((each) => each !== undefined);
}

/** Hosts such as fastmcp keep what they found to themselves, so the request's header stands in. */
export function ownerOfRequest(extra: unknown): string | undefined {
  // SDK 1.x passes the headers as a plain object in `requestInfo`, and 2.x passes a fetch `Request`.
  const { authInfo, requestInfo, request = requestInfo } = fieldsOf(extra);
  return ownerOf(authInfo ?? { token: headerIn(fieldsOf(request).headers, "authorization") });
}
