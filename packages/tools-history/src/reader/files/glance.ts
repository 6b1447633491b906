// Reads a transcript only as far as its first piece of work, which shows whose it is.
import { decodeForDisplay } from "@mcp-sluice/internal/fs";
import type { FoundFile, Glance } from "../../agents/agent.js";
import { createIndex } from "./file-index.js";
import { encodingOfTranscript, scanLines } from "./lines.js";
import { openTranscript } from "./open.js";
import { parseLine } from "./records.js";

// A header with its instructions takes some tens of kilobytes.
const UNPACKED_BYTES = 1024 * 1024;
const CHUNK_BYTES = 64 * 1024;

export type Glancer = (file: FoundFile, signal: AbortSignal) => Promise<Glance>;

export function createGlancer(): Glancer {
  const known = new Map<string, { modified: number; glance: Glance }>();
  return async (file, signal) => {
    const earlier = known.get(file.path);
    if (earlier?.modified === file.stats.mtimeMs) return earlier.glance;
    const glance = await readStart(file, signal);
    known.set(file.path, { modified: file.stats.mtimeMs, glance });
    return glance;
  };
}

async function readStart({ agent, path }: FoundFile, signal: AbortSignal): Promise<Glance> {
  const index = createIndex(path, agent);
  const add = agent.indexer(index);
  const file = await openTranscript(path, { signal, upTo: UNPACKED_BYTES });
  try {
    const encoding = encodingOfTranscript(file.read);
    const range = { from: 0, to: file.size, encoding, signal, chunkBytes: CHUNK_BYTES };
    await scanLines(file.read, { ...range, isDone: () => index.hasWork }, (line) => {
      const text = line.bytes ? decodeForDisplay(line.bytes, encoding) : "";
      for (const record of parseLine(text).records) add(record, line);
    });
  } finally {
    file.close();
  }
  const { cwds, hasWork, ownId, namedSession, subagent, forkedFrom } = index;
  return { cwds, hasWork, ownId, namedSession, subagent, forkedFrom };
}
