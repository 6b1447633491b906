import { projectRoot } from "@mcp-sluice/internal/project";
import type { SluiceOptions, Tool } from "@mcp-sluice/kit";
import type { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import manifest from "../package.json" with { type: "json" };
import { answerForRetired } from "./retired-tools.js";
import { openResultStore } from "./state.js";
import { loadCommitPrompts } from "./toolsets/commit.js";
import { announceSubmissions, denyOtherRole } from "./toolsets/review-connection.js";
import { DEFAULT_TOOLSETS, loadToolsets, type Project, type ToolsetName } from "./toolsets.js";

export interface ServerOptions
  extends Omit<Project, "root" | "rootIsImplicit" | "clientName">,
    Pick<SluiceOptions, "structured" | "schemaStyle" | "onFailure" | "notify" | "onCall"> {
  /** The project. Default: `CLAUDE_PROJECT_DIR`, then the working directory. */
  root?: string;
  /** Default: all but `sheets`. */
  toolsets?: readonly ToolsetName[];
}

/** The bundled server, not yet connected to a transport. */
export async function createServer(options: ServerOptions = {}): Promise<McpServer> {
  const clientName = (): string | undefined => server.server.getClientVersion()?.name;
  const toolsets = options.toolsets ?? DEFAULT_TOOLSETS;
  // Loaded only now, so that `serveStdio` has claimed stdout before any of them can print.
  const [newServer, tools] = await Promise.all([
    serverMaker({ ...options, toolsets }),
    loadToolsets(toolsets, projectOf(options, clientName)),
  ]);
  const server = newServer(tools);
  if (toolsets.some((name) => name === "review")) {
    await denyOtherRole(server, options.role);
    await announceSubmissions(server, options.role);
  }
  return server;
}

export function projectOf(options: ServerOptions, clientName: Project["clientName"]): Project {
  return { ...options, root: projectRoot(options.root), rootIsImplicit: !options.root, clientName };
}

/** The servers that it makes share one limiter, one store and one failure handler. */
export async function serverMaker(
  options: ServerOptions,
): Promise<(tools: Tool[], owner?: string) => McpServer> {
  const [sdk, { createSluice }, prompts] = await Promise.all([
    import("@modelcontextprotocol/sdk/server/mcp.js"),
    import("@mcp-sluice/kit"),
    options.toolsets?.includes("commit") ? loadCommitPrompts() : [],
  ]);
  const sluice = createSluice({
    ...options,
    root: projectRoot(options.root),
    store: openResultStore(),
  });
  // Only elicitation uses it, which no tool does, and the SDK's own is slow to set up.
  const jsonSchemaValidator = {
    getValidator(): never {
      throw new Error("This server asks its client no questions.");
    },
  };

  return (tools, owner) => {
    const server = new sdk.McpServer(
      { name: "sluice", version: manifest.version },
      { jsonSchemaValidator },
    );
    sluice.register(server, tools, { owner });
    answerForRetired(server, tools);
    for (const { name, config, get } of prompts) server.registerPrompt(name, config, get);
    return server;
  };
}
