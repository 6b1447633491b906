import { createHash } from "node:crypto";
import { readdir, readFile, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { FORMATS } from "@mcp-sluice/formatters";
import { ifMissing, ToolError } from "@mcp-sluice/internal/errors";
import { writeFileAtomic } from "@mcp-sluice/internal/fs";
import { fieldsOf, tryParse } from "@mcp-sluice/internal/json";
import { MIB } from "../core/limits.js";
import { piecesOf } from "../core/marks.js";
import { paceIfLarge, recentResults } from "../core/recent.js";
import {
  overCapacity,
  type ResultStore,
  type StoredResult,
  type StoreLimits,
} from "../core/store.js";

const DAY_MS = 24 * 60 * 60 * 1000;
const SWEEP_INTERVAL_MS = 60_000;

// A file is one line of JSON that describes the result, and then its text.
const VERSION = 1;
const OUR_FILES = /^\.?[\da-f]{64}\.result(\.[\da-f-]+\.tmp)?$/;

/** Keeps cut results in private files, for any process to read. Defaults: 1 GiB, one day. */
export function createFileStore(directory: string, limits: StoreLimits = {}): ResultStore {
  const { capacityBytes = 1024 * MIB, maxAgeMs = DAY_MS } = limits;
  let usedBytes = 0;
  let sweptAt = 0;
  const recent = recentResults();

  // Hashing keeps an id or an owner from ever being a path.
  const pathOf = (owner: string, id: string): string => {
    const name = createHash("sha256")
      .update(JSON.stringify([owner, id]))
      .digest("hex");
    return join(directory, `${name}.result`);
  };

  return {
    async put(owner, id, { text, ...header }) {
      const pieces = [`${JSON.stringify({ version: VERSION, ...header })}\n`, ...piecesOf(text)];
      let size = 0;
      for (const piece of pieces) {
        size += Buffer.byteLength(piece);
        await paceIfLarge(text);
      }
      if (size > capacityBytes) throw overCapacity(capacityBytes);
      if (usedBytes + size > capacityBytes || Date.now() - sweptAt > SWEEP_INTERVAL_MS) {
        sweptAt = Date.now();
        // Freeing a tenth more than is needed spares the next writes a sweep.
        usedBytes = await sweep(directory, Math.max(0, capacityBytes * 0.9 - size), maxAgeMs);
      }
      usedBytes += size;
      const path = pathOf(owner, id);
      await writeFileAtomic(path, pieces, { private: true });
      recent.forget(path);
    },
    async get(owner, id) {
      const path = pathOf(owner, id);
      const info = await stat(path).catch(ifMissing);
      if (!info || Date.now() - info.mtimeMs > maxAgeMs) return undefined;
      const known = recent.get(path);
      if (known) return known;
      const content = await readFile(path, "utf8").catch(ifMissing);
      return content === undefined ? undefined : recent.keep(path, decode(content));
    },
  };
}

function decode(content: string): StoredResult {
  const headerEnd = content.indexOf("\n");
  const header = tryParse(content.slice(0, Math.max(0, headerEnd)));
  const { version, kind, format: name, notes } = fieldsOf(header);
  const format = FORMATS.find((known) => known === name);
  const isKnown = kind === "value" || kind === "text" || kind === "partial";
  if (version !== VERSION || !isKnown || !format) {
    throw new ToolError(
      "UNREADABLE_FILE",
      "The stored result is damaged, or from a newer release.",
      {
        suggestion: "If the tool only reads, call it again.",
      },
    );
  }
  const warnings = Array.isArray(notes)
    ? notes.filter((note) => typeof note === "string")
    : undefined;
  return { kind, format, notes: warnings, text: content.slice(headerEnd + 1) };
}

/** Removes expired files, then the oldest past `keepBytes`. Returns the bytes that remain. */
async function sweep(directory: string, keepBytes: number, maxAgeMs: number): Promise<number> {
  const names = (await readdir(directory).catch(ifMissing)) ?? [];
  const paths = names.filter((name) => OUR_FILES.test(name)).map((name) => join(directory, name));
  const files = await Promise.all(
    paths.map(async (path) => {
      const { size = 0, mtimeMs = 0 } = (await stat(path).catch(ifMissing)) ?? {};
      return { path, size, age: Date.now() - mtimeMs };
    }),
  );

  let kept = 0;
  let seen = 0;
  for (const { path, size, age } of files.sort((a, b) => a.age - b.age)) {
    seen += size;
    const beingWritten = path.endsWith(".tmp") && age < SWEEP_INTERVAL_MS;
    if (beingWritten || (age <= maxAgeMs && seen <= keepBytes)) kept += size;
    else await rm(path, { force: true });
  }
  return kept;
}
