import { closeSync, constants, fstatSync, openSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { errorCode } from "@mcp-sluice/internal/errors";
import { decodeForDisplay, isBinary } from "@mcp-sluice/internal/fs";
import { isTooLarge, type SkipReason } from "./skip.js";
import { type Stamp, stampToKeep, statsOf, UNSETTLED } from "./stamp.js";

// The file may have become a link or a pipe since it was listed.
const PLAIN_FILE = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;

export interface Source {
  stamp: Stamp;
  /** With LF line ends, whatever the file's encoding and line ends. */
  text: string;
  skipped?: SkipReason;
}

export function readSource(root: string, path: string): Source {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(join(root, path), PLAIN_FILE);
    const stats = fstatSync(descriptor);
    const stamp = stampToKeep(stats);
    if (!stats.isFile()) return { stamp, text: "", skipped: "unreadable" };
    if (isTooLarge(path, stats.size)) return { stamp, text: "", skipped: "too_large" };
    const bytes = readFileSync(descriptor);
    if (isBinary(bytes)) return { stamp, text: "", skipped: "binary" };
    return { stamp, text: decodeForDisplay(bytes).replace(/\r\n?/g, "\n") };
  } catch (error) {
    // New permissions change the stamp. Any other cause may pass unseen, so it is tried again.
    const stats = errorCode(error) === "EACCES" ? statsOf(join(root, path)) : undefined;
    return { stamp: stats ? stampToKeep(stats) : UNSETTLED, text: "", skipped: "unreadable" };
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
