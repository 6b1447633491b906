import { projectRoot } from "@mcp-sluice/internal/project";
import type { SluiceOptions, Tool, ToolHost, TypedSluice } from "@mcp-sluice/kit";
import type { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import manifest from "../package.json" with { type: "json" };
import { serveNewerRevision } from "./layers/newer-revision.js";
import { refuseUnknownTools } from "./layers/unknown-tools.js";
import { routingHost } from "./right-project.js";
import { openResultStore } from "./state.js";
import { instructionsFor } from "./instructions.js";
import { loadCommitPrompts } from "./toolsets/commit.js";
import { announceSubmissions, denyOtherRole } from "./toolsets/review-connection.js";
import { DEFAULT_TOOLSETS, loadToolsets, type Project, type ToolsetName } from "./toolsets.js";

export interface ServerOptions
  extends Omit<Project, "root" | "rootIsImplicit" | "unnamedClient">,
    Pick<
      SluiceOptions,
      "structured" | "schemaStyle" | "onFailure" | "notify" | "onCall" | "onError"
    > {
  /** The project. Default: the client's workspace, `CLAUDE_PROJECT_DIR`, then the working directory. */
  root?: string;
  /** Commit even while the client works in another repository than the root's. */
  allowOtherRepository?: boolean;
  /** Default: all but `sheets`. */
  toolsets?: readonly ToolsetName[];
}

/**
 * The bundled server, not yet connected to a transport.
 *
 * @example
 * ```ts
 * import { createServer, serveStdio } from "@mcp-sluice/server";
 *
 * await serveStdio(() => createServer({ toolsets: ["history", "search"] }));
 * ```
 */
export async function createServer(options: ServerOptions = {}): Promise<McpServer> {
  const { toolsets = DEFAULT_TOOLSETS, allowOtherRepository = false } = options;
  const toolsAt = (root: string | undefined): Promise<Tool[]> =>
    loadToolsets(toolsets, projectOf({ ...options, root }, "unknown-client"));
  // Loaded only now, so that `serveStdio` has claimed stdout before any of them can print.
  const [newServer, sluice, tools] = await Promise.all([
    serverMaker(toolsets),
    sluiceFor(options),
    toolsAt(options.root),
  ]);
  const register = async (host: ToolHost, root: string): Promise<void> => {
    (await sluiceFor({ ...options, root })).register(host, await toolsAt(root));
  };

  return newServer(options.role, async (server) => {
    const root = projectRoot(options.root);
    const projects = { root, follows: !options.root, allowOtherRepository, register };
    sluice.register(routingHost(server, projects), tools);
    if (toolsets.some((name) => name === "review")) await announceSubmissions(server, options.role);
  });
}

export function projectOf(options: ServerOptions, unnamedClient: string): Project {
  const root = projectRoot(options.root);
  return { ...options, root, rootIsImplicit: !options.root, unnamedClient };
}

/** It holds one project's limiter and failure handler, which any number of servers may share. */
export async function sluiceFor(options: ServerOptions): Promise<TypedSluice> {
  const { createSluice } = await import("@mcp-sluice/kit");
  return createSluice({ ...options, root: projectRoot(options.root), store: openResultStore() });
}

/** `setUp` registers the tools. All else about a server is the same on stdio and on HTTP. */
type NewServer = (
  role: Project["role"],
  setUp: (server: McpServer) => unknown,
) => Promise<McpServer>;

export async function serverMaker(toolsets: readonly ToolsetName[]): Promise<NewServer> {
  const [sdk, prompts] = await Promise.all([
    import("@modelcontextprotocol/sdk/server/mcp.js"),
    toolsets.includes("commit") ? loadCommitPrompts() : [],
  ]);
  const serverInfo = { name: "sluice", version: manifest.version };
  const instructions = instructionsFor(toolsets);
  const capabilities = { tools: {}, ...(prompts.length > 0 && { prompts: {} }) };
  // Only elicitation uses it, which no tool does, and the SDK's own is slow to set up.
  const jsonSchemaValidator = {
    getValidator(): never {
      throw new Error("This server asks its client no questions.");
    },
  };

  return async (role, setUp) => {
    const server = new sdk.McpServer(serverInfo, { instructions, jsonSchemaValidator });
    refuseUnknownTools(server);
    await setUp(server);
    for (const { name, config, get } of prompts) server.registerPrompt(name, config, get);
    if (toolsets.includes("review")) await denyOtherRole(server, role);
    serveNewerRevision(server, { serverInfo, instructions, capabilities });
    return server;
  };
}
