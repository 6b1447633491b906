// What a person may do with a file store's folder as a whole.
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { ifMissing } from "@mcp-sluice/internal/errors";
import { fieldsOf, tryParse } from "@mcp-sluice/internal/json";
import { fileNameOf, OUR_FILES, twinId, version1NameOf } from "@mcp-sluice/output/private";

export interface ListedResult {
  id: string;
  storedAt: string;
  bytes: number;
  server?: string;
  tool?: string;
}

async function filesIn(folder: string): Promise<string[]> {
  return ((await readdir(folder).catch(ifMissing)) ?? []).filter((file) => OUR_FILES.test(file));
}

/** A file of version 1 holds neither its id nor its owner, so these can only be counted. */
export async function countVersion1(folder: string): Promise<number> {
  return (await filesIn(folder)).filter((name) => name.endsWith(".result")).length;
}

/** The results of version 2 that have no owner, newest first. */
export async function listFiles(folder: string): Promise<ListedResult[]> {
  const results: ListedResult[] = [];
  for (const file of (await filesIn(folder)).filter((name) => name.endsWith(".json"))) {
    const json = (await readFile(join(folder, file), "utf8").catch(ifMissing)) ?? "";
    const { id, storedAt, bytes, server, tool } = fieldsOf(tryParse(json));
    if (
      typeof id !== "string" ||
      id.endsWith(twinId("")) ||
      file !== `${fileNameOf("", id)}.json`
    ) {
      continue;
    }
    results.push({
      id,
      storedAt: String(storedAt),
      bytes: Number(bytes),
      ...(typeof server === "string" && { server }),
      ...(typeof tool === "string" && { tool }),
    });
  }
  return results.sort((a, b) => b.storedAt.localeCompare(a.storedAt));
}

/** The paths of one result's files in either version, or with no id those of every owner's results. */
export async function pathsOf(folder: string, id?: string): Promise<string[]> {
  const ids = id === undefined ? [] : [id, twinId(id)];
  const names = ids.flatMap((each) => [fileNameOf("", each), version1NameOf("", each)]);
  return (await filesIn(folder))
    .filter((file) => id === undefined || names.some((name) => file.startsWith(name)))
    .map((file) => join(folder, file));
}
