// Sends each call to the tools of the project in which the client is working.
import { existsSync, realpathSync } from "node:fs";
import { isAbsolute, relative } from "node:path";
import { ToolError } from "@mcp-sluice/internal/errors";
import { checkoutOf, repositoryOf } from "@mcp-sluice/internal/fs";
import { fieldsOf } from "@mcp-sluice/internal/json";
import type { ToolHost } from "@mcp-sluice/kit";
import type { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { noteWorkspaces, workspacesIn } from "./layers/workspaces.js";

const COMMITTING_TOOL = "run_commit_procedure";

type Handler = Parameters<ToolHost["registerTool"]>[2];

interface Projects {
  /** The project at the start. */
  root: string;
  /** Nobody named the root, so the client's workspace may replace it. */
  follows: boolean;
  allowOtherRepository: boolean;
  /** Registers the tools of another project. */
  register(host: ToolHost, root: string): Promise<void>;
}

/** A host on which to register the first project's tools. */
export function routingHost(server: McpServer, projects: Projects): ToolHost {
  const { follows, allowOtherRepository } = projects;
  const start = existsSync(projects.root) ? realpathSync(projects.root) : projects.root;
  const others = new Map<string, Promise<Map<string, Handler>>>();
  noteWorkspaces(server, (tool) => follows || (tool === COMMITTING_TOOL && !allowOtherRepository));

  // The kit learns the client's name from a host's `server`.
  const hostWith = (registerTool: ToolHost["registerTool"]): ToolHost & { server: unknown } => ({
    server: server.server,
    registerTool,
  });

  async function load(root: string): Promise<Map<string, Handler>> {
    const handlers = new Map<string, Handler>();
    await projects.register(
      hostWith((name, _, handler) => handlers.set(name, handler)),
      root,
    );
    return handlers;
  }

  const host: ToolHost = server;
  return hostWith((name, config, ownHandler) =>
    host.registerTool(name, config, async (args, context) => {
      const workspaces = workspacesIn(fieldsOf(context)._meta);
      const root = follows ? rootAmong(workspaces, start) : start;
      if (name === COMMITTING_TOOL && !allowOtherRepository && !isWorkingIn(workspaces, root)) {
        return otherRepository(root, workspaces).toResult();
      }
      if (root === start) return ownHandler(args, context);
      const handlers = others.get(root) ?? load(root);
      others.set(root, handlers);
      return ((await handlers).get(name) ?? ownHandler)(args, context);
    }),
  );
}

/** The server's own folder stays while the client works in it, as it may be a project in a subfolder. */
function rootAmong(workspaces: string[], start: string): string {
  const [first = start] = workspaces;
  const isOtherWorktree =
    repositoryOf(first) === repositoryOf(start) && checkoutOf(first) !== checkoutOf(start);
  return !isOtherWorktree && workspaces.some((folder) => holds(folder, start)) ? start : first;
}

function isWorkingIn(workspaces: string[], root: string): boolean {
  const belongs = (folder: string): boolean => {
    const repository = repositoryOf(folder);
    return repository ? repository === repositoryOf(root) : holds(folder, root);
  };
  return workspaces.length === 0 || workspaces.some(belongs);
}

function holds(folder: string, path: string): boolean {
  const steps = relative(folder, path);
  return !/^\.\.(?:[\\/]|$)/.test(steps) && !isAbsolute(steps);
}

function otherRepository(root: string, workspaces: string[]): ToolError {
  return new ToolError(
    "ROOT_REFUSED",
    `Nothing was committed. This server's project is ${root}, but the client is working in ${workspaces.join(", ")}.`,
    {
      suggestion:
        "Tell the user to remove --root from the server's entry, or to add --allow-other-repository.",
    },
  );
}
