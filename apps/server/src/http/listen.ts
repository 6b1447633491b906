import { once, setMaxListeners } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { setTimeout as delay } from "node:timers/promises";
import { errorMessage, ToolError } from "@mcp-sluice/internal/errors";
import type { Tool } from "@mcp-sluice/kit";
import { projectOf, serverMaker, sluiceFor } from "../create-server.js";
import { sharedStorage } from "../state.js";
import { loadToolsets, type ToolsetName } from "../toolsets.js";
import { exchange } from "./exchange.js";
import { hostChecker, isLoopback, urlHost } from "./hosts.js";
import type { HttpOptions, HttpServer } from "./index.js";
import { Refusal, sendJson, sendRefusal, unavailable } from "./refusal.js";
import { type Grant, grantFinder } from "./tokens.js";

// Inside the 30 s after which Kubernetes kills a process.
const DRAIN_MS = 25_000;
// Longer than a load balancer's usual 60 s, so that it never reuses a connection as we close it.
const KEEP_ALIVE_MS = 65_000;
// An upload that trickles in holds one of the places for requests no longer than this.
const UPLOAD_MS = 60_000;
const HEALTH_MS = 3000;

export async function listen(options: HttpOptions): Promise<HttpServer> {
  const {
    host = "127.0.0.1",
    port,
    tokens = [],
    maxRequests = 500,
    toolsets = ["review"],
  } = options;
  checkExposure(options, host, toolsets);
  const checkHost = hostChecker(host, options.allowHosts ?? []);
  const findGrant = grantFinder(tokens);
  const [newServer, sluice] = await Promise.all([serverMaker(toolsets), sluiceFor(options)]);
  const toolsByGrant = await loadTools(options, toolsets);
  const usesDatabase = toolsets.includes("review") || Boolean(process.env.SLUICE_DATABASE_URL);
  const draining = new AbortController();
  setMaxListeners(0, draining.signal);
  const inFlight = new Set<ServerResponse>();

  async function route(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const [path] = (request.url ?? "").split("?");
    if (draining.signal.aborted) throw unavailable("The server is shutting down.");
    // A probe comes by IP address and has no token, so this route says nothing but its status.
    if (path === "/health") return health(response, usesDatabase);
    checkHost(request.headers);
    if (path !== "/mcp") throw new Refusal(404, "The routes are POST /mcp and GET /health.");

    const grant = findGrant(request.headers.authorization);
    const tools = toolsByGrant.get(grant);
    if (!tools) {
      throw new Refusal(401, "Send a valid token as Authorization: Bearer <token>.", {
        headers: { "www-authenticate": "Bearer" },
      });
    }
    if (request.method !== "POST") {
      throw new Refusal(405, "This server keeps no sessions, so it takes only POST.", {
        headers: { allow: "POST" },
      });
    }
    if (inFlight.size >= maxRequests) {
      throw unavailable(`The server is at its limit of ${maxRequests} requests at once.`);
    }

    inFlight.add(response);
    response.once("close", () => {
      inFlight.delete(response);
      if (draining.signal.aborted) http.closeIdleConnections();
    });
    const server = await newServer((grant ?? options).role, (made) =>
      sluice.register(made, tools, { owner: grant?.actor }),
    );
    await exchange({ request, response, server, tools, draining: draining.signal });
  }

  const limits = { keepAliveTimeout: KEEP_ALIVE_MS, requestTimeout: UPLOAD_MS };
  const http = createServer(limits, (request, response) => {
    route(request, response).catch((error: unknown) => {
      if (response.headersSent) response.destroy();
      else {
        sendRefusal(
          response,
          error instanceof Refusal ? error : new Refusal(500, errorMessage(error)),
        );
      }
    });
  });
  await once(http.listen(port, host), "listening").catch((error: unknown) => {
    throw new ToolError(
      "CONFIG_ERROR",
      `Cannot listen on ${urlHost(host)}:${port}: ${errorMessage(error)}.`,
      {
        suggestion: "Give another port, or 0 for any free one.",
      },
    );
  });

  const address = http.address();
  return {
    url: `http://${urlHost(host)}:${typeof address === "object" ? address?.port : port}/mcp`,
    async close() {
      draining.abort();
      const deadline = setTimeout(() => http.closeAllConnections(), DRAIN_MS);
      await new Promise((resolve) => http.close(resolve));
      clearTimeout(deadline);
    },
  };
}

function checkExposure(
  { tokens = [], actor, role }: HttpOptions,
  host: string,
  toolsets: readonly ToolsetName[],
): void {
  if (tokens.length > 0) {
    if (actor === undefined && role === undefined) return;
    throw new ToolError("CONFIG_ERROR", "Each token names its own actor and role.", {
      suggestion: "Leave out --actor and --role.",
    });
  }
  if (isLoopback(host) && !toolsets.includes("commit")) return;
  const reason = isLoopback(host)
    ? "The commit toolset runs commands"
    : `${host} can be reached from other machines`;
  throw new ToolError("CONFIG_ERROR", `${reason}, so the server needs bearer tokens.`, {
    suggestion: "Set SLUICE_TOKENS to actor:role:token entries, or give --tokens-file.",
  });
}

/** Each caller has review tools of its own, and all share the rest. With no tokens, there is one. */
async function loadTools(
  options: HttpOptions,
  toolsets: readonly ToolsetName[],
): Promise<Map<Grant | undefined, Tool[]>> {
  const { allowGitDiff = false } = options;
  const project = projectOf({ ...options, allowGitDiff }, "http-client");
  const shared = await loadToolsets(
    toolsets.filter((name) => name !== "review"),
    project,
  );
  const byGrant = new Map<Grant | undefined, Tool[]>();
  for (const grant of options.tokens?.length ? options.tokens : [undefined]) {
    const own = await loadToolsets(
      toolsets.filter((name) => name === "review"),
      { ...project, ...grant },
    );
    byGrant.set(grant, [...own, ...shared]);
  }
  return byGrant;
}

async function health(response: ServerResponse, usesDatabase: boolean): Promise<void> {
  const answers = (): Promise<boolean> =>
    sharedStorage()
      .check()
      .then(
        () => true,
        () => false,
      );
  const isUp =
    !usesDatabase || (await Promise.race([answers(), delay(HEALTH_MS, false, { ref: false })]));
  sendJson(response, isUp ? 200 : 503, { status: isUp ? "ok" : "database unavailable" });
}
