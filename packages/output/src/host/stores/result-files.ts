// How one result lies on disk. Version 2 is `<name>.txt`, which is its text and nothing else, and
// `<name>.json`, which describes it. Version 1 is one `.result` file: a line of JSON, then the text.
import { readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import { FORMATS } from "@mcp-sluice/formatters";
import { ifMissing, ToolError } from "@mcp-sluice/internal/errors";
import { writeFileAtomic } from "@mcp-sluice/internal/fs";
import { type Fields, fieldsOf, tryParse } from "@mcp-sluice/internal/json";
import {
  fileNameOf,
  type StoredHeader,
  type StoredResult,
  version1NameOf,
} from "../../contract/store.js";
import { piecesOf } from "../../result/marks.js";

const VERSION = 2;

/** Gives a file's result name, which both its files share, and the mark of its owner. */
export const OUR_FILES =
  /^\.?(?<name>(?<owner>[\da-f]{8})-[\da-f]{24}|[\da-f]{64})\.(?:txt|json|result)(?:\.[\da-f-]+\.tmp)?$/;

export async function writeResult(
  folder: string,
  owner: string,
  id: string,
  { text, ...header }: StoredResult,
): Promise<void> {
  const path = join(folder, fileNameOf(owner, id));
  await writeFileAtomic(`${path}.txt`, piecesOf(text), { private: true });
  const { size: bytes } = await stat(`${path}.txt`);
  const description = {
    version: VERSION,
    id,
    ...header,
    bytes,
    storedAt: new Date().toISOString(),
  };
  // The description comes last, so a result that has one is whole.
  await writeFileAtomic(`${path}.json`, `${JSON.stringify(description)}\n`, { private: true });
}

export interface ResultFile {
  header: StoredHeader;
  storedAt: number;
  readText(): Promise<string | undefined>;
}

/** Undefined if there is no such result. Throws if it is damaged. */
export async function openResult(
  folder: string,
  owner: string,
  id: string,
): Promise<ResultFile | undefined> {
  const path = join(folder, fileNameOf(owner, id));
  const json = await readFile(`${path}.json`, "utf8").catch(ifMissing);
  if (json === undefined) {
    return openVersion1(join(folder, version1NameOf(owner, id)));
  }
  const fields = fieldsOf(tryParse(json));
  const header = headerIn(fields, VERSION);
  const info = await stat(`${path}.txt`).catch(ifMissing);
  if (!info) return undefined;
  if (info.size !== fields.bytes) {
    throw unreadable(`has ${info.size} bytes, and was stored with ${String(fields.bytes)}`);
  }
  const readText = (): Promise<string | undefined> =>
    readFile(`${path}.txt`, "utf8").catch(ifMissing);
  return { header, storedAt: info.mtimeMs, readText };
}

async function openVersion1(path: string): Promise<ResultFile | undefined> {
  const info = await stat(path).catch(ifMissing);
  const content = info && (await readFile(path, "utf8").catch(ifMissing));
  if (!info || content === undefined) return undefined;
  const headerEnd = content.indexOf("\n");
  const header = headerIn(fieldsOf(tryParse(content.slice(0, Math.max(0, headerEnd)))), 1);
  return { header, storedAt: info.mtimeMs, readText: async () => content.slice(headerEnd + 1) };
}

function headerIn(fields: Fields, expectedVersion: number): StoredHeader {
  const { version, kind, notes, server, tool } = fields;
  const format = FORMATS.find((known) => known === fields.format);
  const isKnown = kind === "value" || kind === "text" || kind === "partial";
  if (version !== expectedVersion || !isKnown || !format) {
    throw unreadable("is damaged, or from a newer release");
  }
  return {
    kind,
    format,
    ...(Array.isArray(notes) && { notes: notes.filter((note) => typeof note === "string") }),
    ...(typeof server === "string" && { server }),
    ...(typeof tool === "string" && { tool }),
  };
}

function unreadable(problem: string): ToolError {
  return new ToolError("UNREADABLE_FILE", `The stored result ${problem}.`, {
    suggestion: "If the tool only reads, call it again.",
  });
}
