import { type Reply, reply, type RunContext } from "@mcp-sluice/kit";
import type { Project } from "../project.js";
import type { IndexInput } from "../search-tools.js";
import type { Update } from "../store/code-index.js";
import { indexPathOf } from "../tree/paths.js";
import { scopeOf } from "../tree/scope.js";
import { PLAIN_TEXT } from "../vectors/embedder.js";
import type { Pruning } from "../vectors/semantic-index.js";
import { type Status, statusOf } from "./get-status.js";
import { notesOn } from "./notes.js";
import { createWaiter } from "./waiting.js";

export async function indexCode(
  project: Project,
  { path, force = false, include }: IndexInput,
  context: RunContext,
): Promise<Reply<Status>> {
  const { root, index } = project;
  const scope = await scopeOf(root, { path });
  if (include) index.setInclude(await Promise.all(include.map((each) => indexPathOf(root, each))));

  index.doubt();
  let update: Update | undefined;
  let pending: number | undefined;
  const work = async (): Promise<void> => {
    update = await (force ? index.rebuild(scope.path) : index.refreshWithin(scope.path));
    pending = scope.path ? await index.pending() : 0;
    // The rest of the project may not be indexed yet, and its vectors are still wanted.
    await embedAll(project, scope.path ? "none" : force ? "all" : "unshared");
  };
  const isDone = await createWaiter(project, context)(work());

  const notes = notesOn(project, update !== undefined, scope);
  if (!isDone) notes.push("The work goes on. get_status shows how far it is.");
  return reply({ ...statusOf(project, pending), last_update: update }, { notes });
}

async function embedAll({ index, semantic }: Project, pruning: Pruning): Promise<void> {
  if (!semantic) return;
  semantic.forgetRefusals();
  try {
    const { length } = await semantic.embedQuery(PLAIN_TEXT);
    await semantic.sync(() => index.corpus, length, pruning);
  } catch (error) {
    if (!semantic.problem) throw error;
  }
}
