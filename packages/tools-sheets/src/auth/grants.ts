// Google's auth library, loaded at the first token request. Only JWT and OAuth2Client are used,
// with explicit credentials: GoogleAuth would look for default ones, and probe a metadata address.
import { errorCode } from "@mcp-sluice/internal/errors";
import { isRecord } from "@mcp-sluice/internal/json";
import { ToolError, ToolFailure } from "@mcp-sluice/kit";
import type { Credentials, OAuth2Client, OAuth2ClientOptions } from "google-auth-library";
import { z } from "zod";
import type { Endpoints } from "../google/endpoints.js";
import type { OAuthClient, ServiceKey } from "./credential-files.js";

// Sharing, comments and revisions are Drive's, and its narrower scopes see only an app's own files.
export const SCOPES = [
  "https://www.googleapis.com/auth/spreadsheets",
  "https://www.googleapis.com/auth/drive",
];

const DEFAULT_LIFE_MS = 3_600_000;

const refusal = z.object({
  status: z.number(),
  data: z
    .object({ error: z.string(), error_description: z.string().optional() })
    .optional()
    .catch(undefined),
});

export interface Token {
  accessToken: string;
  expiresAt: number;
  refreshToken?: string;
}

export async function serviceToken(
  key: ServiceKey,
  endpoints: Endpoints,
  signal: AbortSignal,
): Promise<Token> {
  const { JWT } = await import("google-auth-library");
  const jwt = new JWT({
    email: key.client_email,
    key: key.private_key,
    scopes: SCOPES,
    ...transport(endpoints, signal),
  });
  const { accessToken, expiresAt } = await granted(
    jwt.authorize(),
    "Check that the key has not been deleted, and that this machine's clock is right.",
  );
  return { accessToken, expiresAt };
}

export async function openOAuth(
  client: OAuthClient,
  endpoints: Endpoints,
  signal: AbortSignal,
): Promise<OAuth2Client> {
  const library = await import("google-auth-library");
  return new library.OAuth2Client({
    clientId: client.client_id,
    clientSecret: client.client_secret,
    endpoints: { oauth2AuthBaseUrl: endpoints.authorize },
    ...transport(endpoints, signal),
  });
}

/** The token that a request gave, or its failure as ours. `fix` is the advice for a refusal. */
export async function granted(request: Promise<Credentials>, fix: string): Promise<Token> {
  const { access_token, expiry_date, refresh_token } = await request.catch((error: unknown) => {
    throw explainRefusal(error, fix);
  });
  if (!access_token) throw new ToolFailure("bad_response", "Google's token reply holds no token.");
  return {
    accessToken: access_token,
    expiresAt: expiry_date ?? Date.now() + DEFAULT_LIFE_MS,
    refreshToken: refresh_token ?? undefined,
  };
}

/** The library has a service account's token address built in, so the address is set here. */
function transport(
  endpoints: Endpoints,
  signal: AbortSignal,
): Pick<OAuth2ClientOptions, "transporterOptions"> {
  const fetchImplementation: typeof fetch = (_address, init) =>
    fetch(endpoints.token, { ...init, signal, redirect: "manual" });
  return { transporterOptions: { fetchImplementation } };
}

// The library's error holds the request, secrets and all, so it is never kept as a cause.
function explainRefusal(error: unknown, fix: string): Error {
  const { response, cause } = isRecord(error) ? error : {};
  const { data: answer } = refusal.safeParse(response);
  if (!answer) {
    const code = errorCode(isRecord(cause) ? cause.cause : undefined) ?? "no reply";
    return new ToolFailure("connection", `Google's token service gave no answer (${code}).`);
  }
  if (answer.status === 429 || answer.status >= 500) {
    return new ToolError("UNAVAILABLE", `Google's token service answered ${answer.status}.`, {
      suggestion: "Nothing was changed. Try again shortly.",
      retryable: true,
    });
  }
  const why = [answer.data?.error ?? answer.status, answer.data?.error_description]
    .filter(Boolean)
    .join(": ");
  return new ToolError("UNAUTHENTICATED", `Google refused the credentials (${why}).`, {
    suggestion: fix,
  });
}
