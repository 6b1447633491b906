// What a person may do with a file store's folder as a whole.
import { readdir, readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { ifMissing } from "@mcp-sluice/internal/errors";
import { fieldsOf, tryParse } from "@mcp-sluice/internal/json";
import { fileNameOf, OUR_FILES, twinId } from "@mcp-sluice/output/private";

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

/** The results that have no owner, newest first. A file of version 1 does not hold its id. */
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

/** Removes the results of these ids, or with none every result of every owner. */
export async function clearFiles(folder: string, ids: readonly string[] = []): Promise<void> {
  const names = ids.flatMap((id) => [fileNameOf("", id), fileNameOf("", twinId(id))]);
  for (const file of await filesIn(folder)) {
    const isChosen = ids.length === 0 || names.some((name) => file.startsWith(name));
    if (isChosen) await rm(join(folder, file), { force: true });
  }
}
