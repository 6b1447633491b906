import { readFile, stat } from "node:fs/promises";
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { windows1252fromString } from "@exodus/bytes/single-byte.js";
import { ifMissing } from "../errors/thrown.js";
import { ToolError } from "../errors/tool-error.js";
import { decodeText, encodingOf, isBinary } from "./decode.js";
import { writeFileAtomic } from "./atomic-write.js";

export interface TextFile {
  exists: boolean;
  /** Without a byte order mark, and with its own line ends. Empty if the file is missing. */
  text: string;
  /** Replaces the file atomically, keeping its encoding, byte order mark and mode. */
  save: (text: string) => Promise<void>;
}

/** A user's text file, opened so that an edit leaves every other byte as it was. */
export async function openTextFile(path: string): Promise<TextFile> {
  const found = await readFile(path).catch(ifMissing);
  const bytes = found ?? Buffer.alloc(0);
  if (isBinary(bytes)) throw unreadable(`${path} is not text.`);
  const encoding = encodingOf(bytes);
  const text = decodeText(bytes, encoding);
  const mark = getBOMEncoding(bytes) ? "\uFEFF" : "";

  function encode(content: string): Uint8Array {
    if (encoding === "utf-8") return Buffer.from(mark + content);
    if (encoding === "utf-16le") return Buffer.from(mark + content, "utf16le");
    if (encoding === "utf-16be") return Buffer.from(mark + content, "utf16le").swap16();
    const escape = path.endsWith(".json") ? asJsonEscape : asCharacterReference;
    const fitting = (character: string): string =>
      isInWindows1252(character) ? character : escape(character);
    return windows1252fromString(content.replace(/\P{ASCII}/gu, fitting));
  }

  async function save(next: string): Promise<void> {
    if (!bytes.equals(encode(text))) {
      throw unreadable(`${path} has damaged characters, which a write would lose.`);
    }
    const mode = found && (await stat(path)).mode;
    await writeFileAtomic(path, encode(next), { durable: true, mode });
  }
  return { exists: found !== undefined, text, save };
}

function isInWindows1252(character: string): boolean {
  try {
    return windows1252fromString(character).length > 0;
  } catch {
    return false;
  }
}

/** Markdown shows such a reference as the character itself. */
function asCharacterReference(character: string): string {
  return `&#${character.codePointAt(0)};`;
}

function asJsonEscape(character: string): string {
  return character.replace(
    /[^]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

function unreadable(message: string): ToolError {
  return new ToolError("UNREADABLE_FILE", message, { suggestion: "Save it as UTF-8 text." });
}
