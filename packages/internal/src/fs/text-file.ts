import { readFile, stat } from "node:fs/promises";
import { ifMissing } from "../errors/thrown.js";
import { ToolError } from "../errors/tool-error.js";
import { writeFileAtomic } from "./atomic-write.js";
import { decodeText, encodingOf } from "./decode.js";

export interface TextFile {
  exists: boolean;
  /** Without a byte order mark, and with its own line ends. Empty if the file is missing. */
  text: string;
  /** A file in UTF-16 can be read, but only one in UTF-8 is ever written. */
  canBeSaved: boolean;
  /** Replaces the file atomically, keeping its byte order mark and mode. */
  save: (text: string) => Promise<void>;
}

/** A user's text file, opened so that an edit leaves every other byte as it was. */
export async function openTextFile(path: string): Promise<TextFile> {
  const found = await readFile(path).catch(ifMissing);
  const bytes = found ?? Buffer.alloc(0);
  const text = decodeText(bytes, path);
  const canBeSaved = encodingOf(bytes) === "utf-8";
  const mark = bytes.toString("utf8", 0, 3) === "\uFEFF" ? "\uFEFF" : "";

  async function save(next: string): Promise<void> {
    if (!canBeSaved) {
      throw new ToolError("UNREADABLE_FILE", `${path} is in UTF-16, so it was not changed.`, {
        suggestion: "Save it as UTF-8.",
      });
    }
    const mode = found && (await stat(path)).mode;
    await writeFileAtomic(path, mark + next, { durable: true, mode });
  }
  return { exists: found !== undefined, text, canBeSaved, save };
}
