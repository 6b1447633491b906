import { createReadStream, fstatSync, readFileSync, statSync } from "node:fs";
import { errorCode, errorMessage, ToolError } from "@mcp-sluice/internal/errors";
import { decodeText } from "@mcp-sluice/internal/fs";
import { Option } from "commander";
import { getStreamAsBuffer, MaxBufferError } from "get-stream";
import { usageError } from "./exit.js";

const MAX_INPUT_BYTES = 256 * 1024 * 1024;

// Node's module loader reads the buffer of the last plain stat. If that was of a pipe, it stops
// following links, and a package that pnpm linked no longer finds its dependencies.
const OWN_BUFFER = { bigint: true } as const;

const NAME_IT =
  "Name its encoding with --encoding, such as windows-1252 or utf-16le. If it is compressed, unpack it.";

const REASONS = new Map<unknown, string>([
  ["ENOENT", "there is no such file"],
  ["EISDIR", "it is a folder"],
  ["EACCES", "permission denied"],
]);

export interface EncodingFlag {
  encoding?: string;
}

export function encodingOption(): Option {
  return new Option("--encoding <name>", "the input's encoding, unless it has a byte order mark");
}

/** The text of a file, or of stdin for no name or "-". */
export async function readInput(file = "-", flags: EncodingFlag = {}): Promise<string> {
  if (file === "-" && process.stdin.isTTY) {
    throw usageError("There is nothing to read.", "Name a file, or pipe data in.");
  }
  const name = file === "-" ? "stdin" : file;
  const encoding = flags.encoding ? await knownEncoding(flags.encoding) : undefined;
  const text = decodeText(await readBytes(file, name), name, { encoding, suggestion: NAME_IT });
  // UTF-16 with no byte order mark is often valid UTF-8 too, in which every other character is NUL.
  if (text.slice(0, 2).includes("\0")) {
    const message = `${name} has NUL characters at its start, so it is binary or in another encoding, such as UTF-16.`;
    throw new ToolError("UNREADABLE_FILE", message, { suggestion: NAME_IT });
  }
  return text;
}

async function knownEncoding(label: string): Promise<string> {
  // Loading this entry point also gives `decodeText` the large tables of the Asian encodings.
  const encoding = (await import("@exodus/bytes/encoding.js")).normalizeEncoding(label);
  if (encoding && encoding !== "replacement") return encoding;
  throw usageError(
    `There is no encoding "${label}".`,
    "Use a name such as utf-8, windows-1251 or shift_jis.",
  );
}

async function readBytes(file: string, name: string): Promise<Buffer> {
  try {
    const stats = file === "-" ? fstatSync(0, OWN_BUFFER) : statSync(file, OWN_BUFFER);
    if (stats.size > MAX_INPUT_BYTES) throw new MaxBufferError();
    if (stats.isFile()) return readFileSync(file === "-" ? 0 : file);
    const stream = file === "-" ? process.stdin : createReadStream(file);
    return await getStreamAsBuffer(stream, { maxBuffer: MAX_INPUT_BYTES });
  } catch (error) {
    if (error instanceof MaxBufferError) {
      throw new ToolError("LIMIT_EXCEEDED", `${name} is larger than the limit of 256 MiB.`, {
        suggestion: "Split it, or pipe in a part.",
      });
    }
    const reason = REASONS.get(errorCode(error)) ?? errorMessage(error);
    throw new ToolError("UNREADABLE_FILE", `Cannot read ${name}: ${reason}.`, {
      suggestion: "Check the path. A filter goes after --jq.",
    });
  }
}
