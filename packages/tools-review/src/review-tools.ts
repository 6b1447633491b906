import { defineTool, type Tool, type RunContext, ToolError } from "@mcp-sluice/kit";
import type { Storage } from "@mcp-sluice/storage";
import { CATALOG } from "./catalog.js";
import { INPUTS } from "./inputs.js";
import { ROLES, type Role } from "./vocabulary.js";

const ACTOR_NAME = /^[^\p{Cc}\p{Cs}]{1,200}$/u;

export interface ReviewToolsOptions {
  /** From `openStorage`. Any number of toolsets may share one. */
  storage: Storage;
  /** Who is calling: a name, or a function that finds it anew for each call. */
  actor: string | ((context: RunContext) => string | Promise<string>);
  /** Gives only this role's tools. Default: both roles'. */
  role?: Role;
  /** A folder in the git repository that `gitDiff` reads. With none, `gitDiff` is refused. */
  root?: string;
}

/**
 * The peer review tools. They keep nothing in memory, and open nothing until one is called.
 *
 * @example
 * ```ts
 * import { createSluice } from "@mcp-sluice/kit";
 * import { openStorage } from "@mcp-sluice/storage";
 * import { reviewTools } from "@mcp-sluice/tools-review";
 *
 * const tools = reviewTools({ storage: openStorage(), actor: "second-agent", role: "reviewer" });
 * createSluice().register(server, tools);
 * ```
 */
export function reviewTools({ storage, actor, role, root }: ReviewToolsOptions): Tool[] {
  if (!storage) throw new TypeError("reviewTools needs a storage, from openStorage().");
  if (role !== undefined && !ROLES.includes(role)) {
    throw new TypeError(`There is no role "${role}". Use worker or reviewer, or none for both.`);
  }
  if (typeof actor !== "function") checkActor(actor);

  const entries = CATALOG.filter((entry) => !role || !entry.role || entry.role === role);
  return entries.map(({ role: toolRole, ...entry }) =>
    defineTool({
      ...entry,
      input: INPUTS[entry.name],
      format: "json",
      listParams: [],
      async run(input, context) {
        const { perform } = await import("./operations/index.js");
        return perform(entry.name, input, {
          storage,
          actor: checkActor(typeof actor === "function" ? await actor(context) : actor),
          role: toolRole ?? role ?? "worker",
          onlyRole: role,
          root,
          signal: context.signal,
          needsAllRows: context.needsAllRows,
        });
      },
    }),
  );
}

export function checkActor(name: unknown): string {
  if (typeof name === "string" && ACTOR_NAME.test(name.trim())) return name.trim();
  throw new ToolError("CONFIG_ERROR", `${JSON.stringify(name)} cannot be an actor's name.`, {
    suggestion: "Give a name of 1 to 200 characters, with no control characters.",
  });
}
