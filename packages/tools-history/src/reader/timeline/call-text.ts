// A call's input and output stay on disk until a query asks for them.
import { pace } from "@mcp-sluice/internal/process";
import { ToolError } from "@mcp-sluice/kit";
import { LRUCache } from "lru-cache";
import { groupBy } from "../../collections.js";
import { cleanText, cleanValue } from "../../text/clean.js";
import { errorSignature } from "../../text/signature.js";
import type { ToolResult, ToolUse } from "../files/file-index.js";
import { stringOf } from "../files/records.js";
import { changedMeanwhile, revisit } from "../files/revisit.js";
import { readSpill } from "../files/spilled.js";
import type { Call } from "./timeline.js";

const MIB = 1024 * 1024;
const CACHE_SIZE = 16 * MIB;
// Half the pipeline's limit on a result: escapes, field names and repeated errors need room too.
export const MAX_TEXT_SIZE = 128 * MIB;

/** Which text to load. `errors` is the output of the calls that failed. */
export interface Wanted {
  input?: boolean;
  output?: boolean;
  errors?: boolean;
}

export interface CallText {
  call: Call;
  input: unknown;
  /** Empty while the call is pending, and if it was not wanted. */
  output: string;
  /** Only for an error whose output was wanted. */
  signature: string | undefined;
}

/** The calls in the same order, each with the wanted text, whole and masked. */
export type WithText = (
  calls: readonly Call[],
  wanted: Wanted,
  signal: AbortSignal,
) => Promise<CallText[]>;

type Part = ToolUse | ToolResult;

export function createTextLoader(): WithText {
  // The key of a text is the record in an index, so a file that is read afresh misses.
  const cache = new LRUCache<Part, { value: unknown }>({ maxSize: CACHE_SIZE });
  const signatures = new WeakMap<ToolResult, string>();

  function signatureOf({ name, result }: Call, output: string | undefined): string | undefined {
    if (!result?.isError || output === undefined) return undefined;
    const signature = signatures.get(result) ?? errorSignature(name, output);
    signatures.set(result, signature);
    return signature;
  }

  return async (calls, wanted, signal) => {
    checkSize(calls, wanted);
    const values = new Map<Part, unknown>();
    const keep = (part: Part, value: unknown): void => {
      values.set(part, value);
      cache.set(part, { value }, { size: sizeOf(part) + 1 });
    };
    const missing: Part[] = [];
    for (const part of calls.flatMap((call) => partsOf(call, wanted))) {
      const cached = cache.get(part);
      const spilled = !cached && "spill" in part ? await readSpill(part) : undefined;
      if (cached) values.set(part, cached.value);
      else if (spilled === undefined) missing.push(part);
      else keep(part, cleanText(spilled));
    }

    const byLine = groupBy(missing, (part) => part.entry);
    await revisit(byLine.keys(), signal, (entry, blocks) => {
      for (const part of byLine.get(entry) ?? []) {
        const type = "size" in part ? "result" : "call";
        const block = blocks.find((each) => each.type === type && (each.id ?? part.id) === part.id);
        if (block?.type === "call") keep(part, cleanValue(block.input ?? {}));
        else if (block) keep(part, cleanText(block.text));
        else throw changedMeanwhile(entry.file);
      }
    });

    const texts: CallText[] = [];
    for (const call of calls) {
      const output = stringOf(call.result && values.get(call.result));
      const signature = signatureOf(call, output);
      texts.push({ call, input: values.get(call.use), output: output ?? "", signature });
      if (signature) await pace(signal);
    }
    return texts;
  };
}

function partsOf({ use, result }: Call, { input, output, errors }: Wanted): Part[] {
  const parts: Part[] = input ? [use] : [];
  if (result && (output || (errors && result.isError))) parts.push(result);
  return parts;
}

/** An input is most of its line, whereas a result's line often repeats it or holds an image. */
function sizeOf(part: Part): number {
  return "size" in part ? part.size : part.entry.length;
}

function checkSize(calls: readonly Call[], wanted: Wanted): void {
  const parts = calls.flatMap((call) => partsOf(call, wanted));
  const size = parts.reduce((sum, part) => sum + sizeOf(part), 0);
  if (size <= MAX_TEXT_SIZE) return;
  const message =
    `The ${calls.length} matching calls hold about ${Math.ceil(size / MIB)} MiB of text, ` +
    `over the limit of ${MAX_TEXT_SIZE / MIB} MiB for one query.`;
  throw new ToolError("LIMIT_EXCEEDED", message, {
    suggestion:
      "Narrow the query, or start the filter by picking fields: map({ToolName, Status}) | …",
  });
}
