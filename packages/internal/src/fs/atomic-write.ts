import { randomUUID } from "node:crypto";
import { mkdir, open, rm, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";

// On Windows a rename fails while a virus scanner holds the file, so it is tried again this long.
const RENAME_WAIT_MS = 2000;

interface WriteOptions {
  /** Only the owner may read the file, or enter the folders made for it. */
  private?: boolean;
  /** Flush to disk before the rename, so that a power cut leaves the old or the new content. */
  durable?: boolean;
  /** The exact permissions, whatever the umask. */
  mode?: number;
}

/** Replaces a file so that a reader sees the old content or the new, never a part. */
export async function writeFileAtomic(
  path: string,
  content: string | Uint8Array | Iterable<string>,
  options: WriteOptions = {},
): Promise<void> {
  await mkdir(dirname(path), { recursive: true, mode: options.private ? 0o700 : 0o777 });
  // The leading dot keeps a half-written file from being listed, for instance as a halt.
  const temporary = join(dirname(path), `.${basename(path)}.${randomUUID()}.tmp`);
  try {
    const file = await open(temporary, "wx", options.mode ?? (options.private ? 0o600 : 0o666));
    try {
      await writeFile(file, content);
      if (options.mode !== undefined) await file.chmod(options.mode);
      if (options.durable) await file.sync();
    } finally {
      await file.close();
    }
    const { default: retrying } = await import("stubborn-fs");
    await retrying.retry.rename({ timeout: RENAME_WAIT_MS })(temporary, path);
  } catch (error) {
    await rm(temporary, { force: true });
    throw error;
  }
}
