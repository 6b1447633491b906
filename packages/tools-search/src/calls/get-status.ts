import { type Reply, reply, type RunContext } from "@mcp-sluice/kit";
import type { Project } from "../project.js";
import type { Progress, Update } from "../store/code-index.js";
import type { SkipCounts } from "../tree/skip.js";
import { notesOn } from "./notes.js";
import { createWaiter } from "./waiting.js";

const SCAN_PATIENCE_MS = 10_000;

export interface Status {
  root: string;
  state: "not_indexed" | "indexing" | "outdated" | "ready";
  files: number;
  chunks: number;
  /** Files that are yet to be read or dropped. */
  pending?: number;
  last_update?: Update;
  skipped: SkipCounts;
  include?: string[];
  mode: "lexical" | "hybrid";
  vectors?: { model: string; store: "embedded" | "qdrant"; embedding?: Progress };
  index_file: string;
}

export async function getStatus(project: Project, context: RunContext): Promise<Reply<Status>> {
  const { index } = project;
  let pending: number | undefined;
  // A scan has to wait for files that are being read, and a status must not.
  if (!index.progress) {
    const scan = index.pending().then((count) => (pending = count));
    let stopListening = (): void => {};
    const reading = new Promise<void>((resolve) => (stopListening = index.onReading(resolve)));
    const wait = createWaiter(project, context);
    await wait(Promise.race([scan, reading]), SCAN_PATIENCE_MS).finally(stopListening);
  }
  const status = statusOf(project, pending);
  return reply(status, { notes: status.state === "ready" ? notesOn(project, true) : [] });
}

/** `pending` is from a scan that has just ended. Nothing stored ever says that all is done. */
export function statusOf(project: Project, pending: number | undefined): Status {
  const { root, index, database, semantic } = project;
  const { corpus, progress, include } = index;
  const files = corpus.documents.length;
  return {
    root,
    state: stateOf(files, progress ? undefined : pending),
    files,
    chunks: corpus.chunkLengths.length,
    pending: progress ? progress.total - progress.done : pending,
    last_update: index.lastUpdate,
    skipped: index.skipped,
    include: include.length > 0 ? include : undefined,
    mode: semantic && !semantic.problem ? "hybrid" : "lexical",
    vectors: semantic && {
      model: semantic.embedding.model,
      store: semantic.qdrant ? "qdrant" : "embedded",
      embedding: semantic.progress && { ...semantic.progress },
    },
    index_file: database.path,
  };
}

function stateOf(files: number, pending: number | undefined): Status["state"] {
  if (pending === undefined) return "indexing";
  if (pending === 0) return "ready";
  return files === 0 ? "not_indexed" : "outdated";
}
