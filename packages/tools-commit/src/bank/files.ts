import { createHash } from "node:crypto";
import { stat } from "node:fs/promises";
import { basename } from "node:path";
import { ToolError } from "@mcp-sluice/internal/errors";
import { confine } from "@mcp-sluice/internal/fs";
import { TRUNCATION_MARKER } from "@mcp-sluice/internal/text";
import type { Config } from "../config.js";
import { editText, exists, openText, relativePath } from "../files.js";
import { bankFiles, bankPath, roadmapPath } from "./paths.js";
import { countLines, withLineEnds } from "./text.js";

const VERSION_LINE = /(?:\r?\n)?<!-- sluice version: [\da-f]{12} -->\s*$/;
const CUT_MARKERS = [TRUNCATION_MARKER, "[OUTPUT TRUNCATED"];
const MAX_QUIET_SHRINK = 400;

export interface Edit {
  /** Relative to the root. */
  path: string;
  changed: boolean;
}

/** The version comes last and is given nowhere else, so a read that was cut does not have it. */
export async function readBankFile(config: Config, file: string): Promise<string> {
  const opened = await openText(await bankPath(config, file, "read"));
  if (!opened.exists) throw notFound(file);
  return `${opened.text}\n<!-- sluice version: ${versionOf(opened.text)} -->`;
}

export async function writeBankFile(
  config: Config,
  {
    file,
    content,
    version,
    allow_shrink,
  }: { file: string; content: string; version?: string; allow_shrink?: boolean },
  signal: AbortSignal,
): Promise<Edit & { version: string }> {
  const path = await bankPath(config, file, "write");
  let next = content.replace(VERSION_LINE, "").toWellFormed();
  const changed = await editText(
    path,
    (current) => {
      if (current.exists || version !== undefined) checkVersion(file, current.text, version);
      checkWhole(next, current.text);
      next = withLineEnds(next, current.text);
      if (!allow_shrink) checkNotAPart(next, current.text);
      return next;
    },
    signal,
  );
  return { path: relativePath(config.root, path), changed, version: versionOf(next) };
}

export async function appendToBankFile(
  config: Config,
  { file, content, once }: { file: string; content: string; once?: boolean },
  signal: AbortSignal,
): Promise<Edit> {
  const path = await bankPath(config, file, "write");
  const endLine = (text: string): string => (text === "" || text.endsWith("\n") ? "" : "\n");
  function append({ text }: { text: string }): string {
    const lines = withLineEnds(content + endLine(content), text);
    if (once && `\n${text}`.includes(`\n${lines}`)) return text;
    return text + withLineEnds(endLine(text), text) + lines;
  }
  return { path: relativePath(config.root, path), changed: await editText(path, append, signal) };
}

/** One row for a file, or for each file of the memory bank. */
export async function describeBankFiles(config: Config, file?: string): Promise<object[]> {
  const paths = file ? [await bankPath(config, file, "read")] : await bankFiles(config);
  const folder = await confine(config.root, config.bank.folder, "read");
  const roadmap = await roadmapPath(config, "read");
  const rows = paths.map(async (path) => {
    if (!(await exists(path))) throw notFound(file ?? path);
    const { size, mtime } = await stat(path);
    const opened = await openText(path).catch((error: unknown) => {
      if (file) throw error;
    });
    return {
      file: path === roadmap ? basename(config.bank.roadmap) : relativePath(folder, path),
      bytes: size,
      lines: opened ? countLines(opened.text) : null,
      modified: mtime.toISOString(),
    };
  });
  return Promise.all(rows);
}

function versionOf(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 12);
}

function checkVersion(file: string, text: string, version: string | undefined): void {
  if (version === versionOf(text)) return;
  const suggestion =
    "Read the file to its last line, which gives the version. " +
    "For a small change, use append, add_entry or complete_entry.";
  throw version === undefined
    ? new ToolError("VERSION_REQUIRED", `${file} exists, so a write needs its version.`, {
        suggestion,
      })
    : new ToolError("STALE_COPY", `${file} has changed since that version.`, { suggestion });
}

function checkWhole(next: string, current: string): void {
  const marker = CUT_MARKERS.find((text) => next.includes(text) && !current.includes(text));
  if (!marker) return;
  throw new ToolError("CUT_CONTENT", `The content holds "${marker}": it is from a cut read.`, {
    suggestion: "Get the rest with read_result, or use append, add_entry or complete_entry.",
  });
}

/** A filter or a later page can give the version along with only a part of the text. */
function checkNotAPart(next: string, current: string): void {
  const dropped = current.length - next.length;
  if (dropped <= MAX_QUIET_SHRINK || (dropped < next.length && !current.includes(next))) return;
  throw new ToolError(
    "CUT_CONTENT",
    `The write would drop ${dropped} of ${current.length} characters.`,
    {
      suggestion:
        "If you hold only a part of the file, read the rest. If you mean it, add allow_shrink.",
    },
  );
}

function notFound(file: string): ToolError {
  return new ToolError("NOT_FOUND", `The memory bank has no file ${JSON.stringify(file)}.`, {
    suggestion: "The metadata action lists its files; write makes a new one.",
  });
}
