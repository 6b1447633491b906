// node:http and not fetch, which gives up on a reply after five minutes.
import http, { type Agent, type IncomingMessage } from "node:http";
import https from "node:https";
import { getProxyForUrl } from "proxy-from-env";
import type { CookieJar } from "tough-cookie";

const USER_AGENT = "mcp-sluice";
// The other redirects would turn a POST into a GET.
const REPEATS_REQUEST: unknown[] = [307, 308];
const MAX_REDIRECTS = 5;
const LOOPBACK = /^(?:localhost|127(?:\.\d+){3}|\[::1\])$/;

export interface HttpRequest {
  method: "GET" | "POST" | "DELETE";
  headers: Record<string, string>;
  body?: string;
  signal: AbortSignal;
}

/** Sends requests to one server. It never leaves that origin, so no header or cookie can. */
export function httpClient(
  address: URL,
  given: Readonly<Record<string, string>> = {},
): (request: HttpRequest) => Promise<IncomingMessage> {
  const { cookie: ownCookie, ...own } = Object.fromEntries(
    Object.entries(given).map(([name, value]) => [name.toLowerCase(), value]),
  );
  let jar: Promise<CookieJar> | undefined;

  async function send(url: URL, { body, ...options }: HttpRequest): Promise<IncomingMessage> {
    const cookie = [ownCookie, await (await jar)?.getCookieString(url.href)]
      .filter(Boolean)
      .join("; ");
    const headers = {
      "user-agent": USER_AGENT,
      ...own,
      ...(cookie && { cookie }),
      ...options.headers,
    };
    const agent = await agentFor(url);
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      (url.protocol === "https:" ? https : http)
        .request(url, { ...options, headers, agent }, resolve)
        .on("error", reject)
        .end(body);
    });
    for (const header of response.headers["set-cookie"] ?? []) {
      jar ??= import("tough-cookie").then(({ CookieJar }) => new CookieJar());
      // It is not awaited, since the caller must listen to the response before it can break.
      jar = jar.then((cookies) => {
        cookies.setCookieSync(header, url.href, { ignoreError: true });
        return cookies;
      });
    }
    return response;
  }

  return async (request) => {
    for (let [url, redirects] = [address, 0]; ; redirects++) {
      const response = await send(url, request);
      const next = redirectOf(response, url);
      if (next?.origin !== address.origin || redirects === MAX_REDIRECTS) return response;
      response.destroy();
      url = Object.assign(next, { username: address.username, password: address.password });
    }
  };
}

function redirectOf(
  { statusCode, headers: { location } }: IncomingMessage,
  from: URL,
): URL | undefined {
  const isRedirect = REPEATS_REQUEST.includes(statusCode) && location !== undefined;
  return isRedirect && URL.canParse(location, from.href) ? new URL(location, from) : undefined;
}

/** Each request gets a connection of its own, since a kept one that has been closed would fail a write. */
async function agentFor(url: URL): Promise<Agent | false> {
  // To a proxy on another machine, a loopback address would mean that machine.
  const proxy = LOOPBACK.test(url.hostname) ? "" : getProxyForUrl(url.href);
  if (!proxy) return false;
  return url.protocol === "https:"
    ? new (await import("https-proxy-agent")).HttpsProxyAgent(proxy)
    : new (await import("http-proxy-agent")).HttpProxyAgent(proxy);
}
