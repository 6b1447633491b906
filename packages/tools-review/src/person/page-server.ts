import { timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer, type IncomingMessage } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { errorMessage } from "@mcp-sluice/internal/errors";
import { ToolError } from "@mcp-sluice/kit";
import type { Desk } from "./desk.js";
import { type Address, loadAddress, newSecret, type Owner, saveAddress } from "./page-address.js";

const HOST = "127.0.0.1";
const MAX_BODY_BYTES = 1024 * 1024;

const ASSETS = new Map([
  ["", ["index.html", "text/html"]],
  ["page.js", ["page.js", "text/javascript"]],
  ["page.css", ["page.css", "text/css"]],
]);

// Should markup ever reach the page, it could neither run nor fetch anything.
const HEADERS = {
  "content-security-policy":
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  "referrer-policy": "same-origin",
  "x-content-type-options": "nosniff",
  "cache-control": "no-store",
};

export interface PageOptions {
  /** The folder of the built page. */
  assets: string;
  owner: Owner;
  /** 0 takes any free one. Default: the last one. */
  port?: number;
  /** Replace the secret. */
  renew?: boolean;
}

export interface Served {
  url: string;
  /** The page's own port, if something else was listening there. */
  takenPort?: number;
}

type Response = [status: number, type: string, body: string | Buffer];

/** Serves the page on loopback until the process ends. */
export async function servePage(desk: Desk, options: PageOptions): Promise<Served> {
  const { assets, owner, port, renew } = options;
  const kept = await loadAddress(owner);
  const secret = kept && !renew ? kept.secret : newSecret();
  let takenPort: number | undefined;
  const address = await listen(desk, assets, { port: port ?? kept?.port ?? 0, secret }).catch(
    (error: unknown) => {
      if (port !== undefined || !kept) throw error;
      takenPort = kept.port;
      // An open tab has been sending the kept secret to whatever holds that port.
      return listen(desk, assets, { port: 0, secret: newSecret() });
    },
  );
  // A second page beside a running one must not take away the address of the first.
  if (takenPort === undefined || renew) await saveAddress(owner, address);
  return { url: `http://${HOST}:${address.port}/${address.secret}/`, takenPort };
}

async function listen(desk: Desk, assets: string, { port, secret }: Address): Promise<Address> {
  async function respond(request: IncomingMessage): Promise<Response> {
    const { host = "", origin } = request.headers;
    const own = [HOST, "localhost"].map((name) => `${name}:${request.socket.localPort}`);
    if (!own.includes(host) || (origin !== undefined && origin !== `http://${host}`)) {
      return [403, "text/plain", "This page answers only to its own address."];
    }
    const url = new URL(request.url ?? "", `http://${host}`);
    const [, given = "", route] = /^\/(\w+)\/(.*)$/.exec(url.pathname) ?? [];
    if (route === undefined || !isSame(given, secret)) {
      return [403, "text/plain", "Open the whole address that `sluice review ui` last printed."];
    }
    const [file, type] = ASSETS.get(route) ?? [];
    if (file && type) return [200, type, await readFile(join(assets, file))];
    const data = await callApi(desk, route, url.searchParams, request);
    if (!data) return [404, "text/plain", "There is no such page."];
    return [200, "application/json", JSON.stringify(data)];
  }

  const server = createServer((request, response) => {
    void respond(request)
      .catch(failure)
      .then(([status, type, body]) =>
        response
          .writeHead(status, { ...HEADERS, "content-type": `${type}; charset=utf-8` })
          .end(body),
      );
  });
  await once(server.listen(port, HOST), "listening").catch((error: unknown) => {
    throw new ToolError("CONFIG_ERROR", `Cannot listen on port ${port}: ${errorMessage(error)}.`, {
      suggestion: "Give another --port, or none for any free one.",
    });
  });
  const address = server.address();
  return { port: typeof address === "object" && address ? address.port : port, secret };
}

async function callApi(
  desk: Desk,
  route: string,
  parameters: URLSearchParams,
  request: IncomingMessage,
): Promise<object | undefined> {
  const query = parseJson(parameters.get("with") ?? "{}");
  const [, name, id = ""] = /^api\/(\w+)(?:\/([^/]+))?$/.exec(route) ?? [];
  switch (`${request.method} ${name}`) {
    case "GET news":
      return desk.news({});
    case "GET queue":
      return desk.queue(query);
    case "GET items": {
      const view = await desk.view(id, query);
      await desk.markRead(view);
      return view;
    }
    case "GET texts":
      return desk.text(id, query);
    case "GET places":
      return desk.follow(id, query);
    case "POST comments":
      return desk.comment(id, await bodyOf(request));
    case "POST items":
      return desk.judge(id, await bodyOf(request));
    default:
      return undefined;
  }
}

async function bodyOf(request: IncomingMessage): Promise<unknown> {
  if (!(Number(request.headers["content-length"]) <= MAX_BODY_BYTES)) {
    throw new ToolError("LIMIT_EXCEEDED", "A request must state its length, of at most 1 MiB.");
  }
  return parseJson(await text(request));
}

function parseJson(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    throw new ToolError("VALIDATION_ERROR", "What the request holds is not JSON.");
  }
}

function failure(error: unknown): Response {
  const isExpected = error instanceof ToolError;
  const body = { error: isExpected ? error : { message: errorMessage(error) } };
  return [isExpected ? 400 : 500, "application/json", JSON.stringify(body)];
}

function isSame(given: string, secret: string): boolean {
  return given.length === secret.length && timingSafeEqual(Buffer.from(given), Buffer.from(secret));
}
