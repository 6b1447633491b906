import { mkdir, readFile } from "node:fs/promises";
import { dirname } from "node:path";
import { ifMissing, ToolError } from "@mcp-sluice/internal/errors";
import { writeFileAtomic } from "@mcp-sluice/internal/fs";
import { isRecord, tryParse } from "@mcp-sluice/internal/json";
import { withFileLock } from "./file-lock.js";

const VERSION = 1;

export interface StoredToken {
  /** Counts the writes to this key, which is how a newer token is recognised. */
  revision: number;
  token: unknown;
}

export async function readTokens(file: string): Promise<Map<string, StoredToken>> {
  const text = (await readFile(file, "utf8").catch(ifMissing))?.trim();
  if (!text) return new Map();

  const content = tryParse(text);
  if (!isRecord(content) || content.version !== VERSION || !isRecord(content.tokens)) {
    throw new ToolError("UNREADABLE_FILE", `${file} is not a version ${VERSION} token file.`, {
      suggestion: "It was left as it is. Upgrade if a newer release wrote it, or move it away.",
    });
  }
  const entries = Object.entries(content.tokens).map(([key, entry]): [string, StoredToken] => {
    const { revision, token } = isRecord(entry) ? entry : {};
    return [key, { revision: Number(revision) || 0, token }];
  });
  return new Map(entries);
}

export function writeTokens(file: string, tokens: Map<string, StoredToken>): Promise<void> {
  const content = JSON.stringify({ version: VERSION, tokens: Object.fromEntries(tokens) });
  return writeFileAtomic(file, `${content}\n`, { private: true, durable: true });
}

export async function withTokenFileLock<Result>(
  file: string,
  work: () => Promise<Result>,
  signal?: AbortSignal,
): Promise<Result> {
  // The lock lies beside the file, and would otherwise make their folder open to everyone.
  await mkdir(dirname(file), { recursive: true, mode: 0o700 });
  return withFileLock(file, work, { signal });
}
