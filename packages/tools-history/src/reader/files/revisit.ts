// Reads lines again from the places that the index remembers.
import { ToolError } from "@mcp-sluice/kit";
import type { Block } from "../../agents/blocks.js";
import { groupBy } from "../../collections.js";
import type { Entry, FileIndex } from "./file-index.js";
import { revisitLines } from "./lines.js";
import { openTranscript } from "./open.js";
import { parseLine } from "./records.js";

/** Visits each entry once, with the blocks of its line. */
export async function revisit(
  entries: Iterable<Entry>,
  signal: AbortSignal,
  visit: (entry: Entry, blocks: Block[]) => void,
): Promise<void> {
  for (const [index, spans] of groupBy(new Set(entries), (entry) => entry.file)) {
    spans.sort((a, b) => a.offset - b.offset);
    const { agent, encoding } = index;
    const file = await openTranscript(index.path, { signal }).catch(() => {
      signal.throwIfAborted();
      throw changedMeanwhile(index);
    });
    try {
      await revisitLines(file.read, { spans, encoding, signal }, (text, entry) => {
        const records = parseLine(text).records.filter(
          (record) => !agent.idOf || agent.idOf(record) === entry.uuid,
        );
        if (records.length === 0) throw changedMeanwhile(index);
        visit(
          entry,
          records.flatMap((record) => agent.blocksOf(record)),
        );
      });
    } finally {
      file.close();
    }
  }
}

export function changedMeanwhile(index: FileIndex): ToolError {
  index.outdated = true;
  return new ToolError("TRANSCRIPT_CHANGED", `${index.path} was rewritten while it was read.`, {
    suggestion: "Call again.",
    retryable: true,
  });
}
