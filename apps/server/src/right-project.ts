// Sends each call to the tools of the project in which the client is working.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, relative } from "node:path";
import { ToolError } from "@mcp-sluice/internal/errors";
import { checkoutOf, holds, realOrSame, repositoryOf } from "@mcp-sluice/internal/fs";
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
  const start = realOrSame(projects.root);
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
      const choices = follows ? rootsAmong(workspaces, start) : [];
      const [root = start] = choices;
      if (name === COMMITTING_TOOL && !allowOtherRepository) {
        const refusal = refusalToCommit(root, choices, workspaces);
        if (refusal) return refusal.toResult();
      }
      if (root === start) return ownHandler(args, context);
      const handlers = others.get(root) ?? load(root);
      others.set(root, handlers);
      return ((await handlers).get(name) ?? ownHandler)(args, context);
    }),
  );
}

/** The projects that the client may mean, best first. */
function rootsAmong(workspaces: string[], start: string): string[] {
  // Nobody means to search or commit the whole of their home folder.
  const folders = workspaces.filter(
    (folder) =>
      existsSync(folder) && folder !== dirname(folder) && relative(homedir(), folder) !== "",
  );
  const top = checkoutOf(start);
  const isOwnCheckout = (folder: string): boolean =>
    holds(folder, start) && checkoutOf(folder) === top;
  const worktree =
    top &&
    folders.find(
      (folder) => repositoryOf(folder) === repositoryOf(start) && checkoutOf(folder) !== top,
    );
  if (worktree && !folders.some(isOwnCheckout)) {
    // A project in a subfolder is the same subfolder of the other worktree.
    const same = join(checkoutOf(worktree) ?? worktree, relative(top, start));
    return [existsSync(same) && holds(worktree, same) ? same : worktree];
  }
  return folders.some((folder) => holds(folder, start)) ? [start] : folders;
}

function refusalToCommit(
  root: string,
  choices: string[],
  workspaces: string[],
): ToolError | undefined {
  const isClear =
    choices.length > 0
      ? new Set(choices.map(checkoutOf)).size === 1
      : isWorkingIn(workspaces, root);
  if (isClear) return undefined;
  const suggestion =
    choices.length > 0
      ? "Tell the user to name one of them with --root in the server's entry."
      : "Tell the user to correct or remove --root in the server's entry, or to add --allow-other-repository.";
  const message = `Nothing was committed. This server's project is ${root}, but the client is working in ${workspaces.join(", ")}.`;
  return new ToolError("ROOT_REFUSED", message, { suggestion });
}

function isWorkingIn(workspaces: string[], root: string): boolean {
  const belongs = (folder: string): boolean => {
    const repository = repositoryOf(folder);
    return repository ? repository === repositoryOf(root) : holds(folder, root);
  };
  return workspaces.length === 0 || workspaces.some(belongs);
}
