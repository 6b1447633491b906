import { createHash } from "node:crypto";
import { basename } from "node:path";
import { runGit } from "@mcp-sluice/internal/process";
import type { QdrantOptions } from "../options.js";
import { collectionAt } from "./qdrant-client.js";

export interface CollectionName {
  name: string;
  /** Whether its vectors are known to be this project's, so that unused ones may be deleted. */
  isOwn: boolean;
}

/** `space` names the model and all else that decides a vector. */
export async function collectionFor(
  options: QdrantOptions,
  root: string,
  space: string,
): Promise<CollectionName> {
  const named = (start: string): string => `${start}-v1-${shortHash(space)}`;
  if (options.collection) return { name: named(options.collection), isOwn: true };
  const start = `sluice-${basename(root).replace(/[^\w-]/g, "_")}`;
  // Stored vectors may be under the folder's name alone, which other projects can have too.
  const { exists } = await collectionAt(options, named(start)).exists();
  if (exists) return { name: named(start), isOwn: false };
  return { name: named(`${start}-${shortHash(await identityOf(root))}`), isOwn: true };
}

/** Clones of one repository agree on this, whether they use HTTPS or SSH. */
async function identityOf(root: string): Promise<string> {
  const ask = async (...args: string[]): Promise<string> =>
    (await runGit(root, args).catch(() => "")).toString().trim();
  const origin = await ask("config", "--get", "remote.origin.url");
  if (!origin) return root;
  const address = origin.replace(/^(?:\w+:\/\/)?(?:[^/]*@)?|(?:\.git)?\/?$/g, "").replace(":", "/");
  return `${address} ${await ask("rev-parse", "--show-prefix")}`;
}

function shortHash(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 8);
}
