import { lstat, mkdir, rm, writeFile } from "node:fs/promises";
import { dirname, extname } from "node:path";
import { errorCode, ifMissing } from "@mcp-sluice/internal/errors";
import { confine, writeFileAtomic } from "@mcp-sluice/internal/fs";
import { ToolError, ToolFailure } from "@mcp-sluice/kit";
import { z } from "zod";
import { invalid, notFound } from "../errors.js";
import type { Spreadsheet } from "../spreadsheet/spreadsheet.js";
import { files, type GoogleRequest } from "./request.js";

const TYPES = new Map([
  [".xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"],
  [".ods", "application/vnd.oasis.opendocument.spreadsheet"],
  [".pdf", "application/pdf"],
  [".csv", "text/csv"],
  [".tsv", "text/tab-separated-values"],
]);

// A field that starts with such a sign, unless it is an amount or the sign alone.
const FORMULA = /^"?(?:[=@]|[+-](?![\d\s.,%\p{Sc}]*(?:e[+-]?\d+)?"?$))/iu;
// Google quotes a field of CSV that needs it, and never one of TSV.
const FIELDS = new Map([
  ["text/csv", /"[^"]*(?:""[^"]*)*"|[^,\r\n]+/g],
  ["text/tab-separated-values", /[^\t\r\n]+/g],
]);

const links = z.object({ exportLinks: z.record(z.string(), z.string()).default({}) });

/** Saves the spreadsheet, or one revision of it, as a new file under the root. */
export async function exportToFile(
  book: Spreadsheet,
  path: string,
  revision: string | undefined,
): Promise<unknown> {
  const mimeType = TYPES.get(extname(path).toLowerCase());
  if (!mimeType) {
    throw invalid(
      `${JSON.stringify(path)} names no format.`,
      `End it with one of ${[...TYPES.keys()].join(", ")}.`,
    );
  }
  const target = await confine(book.settings.root, path, "write");
  const refuse = (error: unknown): never => {
    throw unwritable(path, errorCode(error));
  };
  if (await lstat(target).catch(ifMissing).catch(refuse)) throw unwritable(path, "EEXIST");

  const request =
    revision === undefined
      ? { ...files`/${book.id}/export`, query: { mimeType } }
      : await revisionRequest(book, revision, mimeType);
  if (book.dryRun) return { dry_run: true, would_write: target };

  const { bytes: sent, contentType } = await book.download(request);
  if (contentType.startsWith("text/html")) {
    throw new ToolFailure("bad_response", "Google sent a web page in place of the export.");
  }
  const field = FIELDS.get(mimeType);
  if (field) book.note("This format holds the first sheet only.");
  const bytes = field ? withoutFormulas(book, sent, field) : sent;
  await writeNewFile(target, bytes).catch(refuse);
  return { path: target, bytes: bytes.length };
}

/** An export holds values only, so what looks like a formula is text, which a spreadsheet would run. */
function withoutFormulas(book: Spreadsheet, bytes: Buffer, field: RegExp): Buffer {
  let count = 0;
  const text = bytes.toString().replace(field, (cell) => {
    if (!FORMULA.test(cell)) return cell;
    count++;
    return cell.replace(/^"?/, "$&'");
  });
  if (count === 0) return bytes;
  book.note(
    `An apostrophe was put before text that a spreadsheet program would run as a formula (cells: ${count}). Use .xlsx to keep it as it is.`,
  );
  return Buffer.from(text);
}

/** `files.export` knows only the present, so an old revision comes through its own link. */
async function revisionRequest(
  book: Spreadsheet,
  revision: string,
  mimeType: string,
): Promise<GoogleRequest> {
  const { exportLinks } = await book.send(
    { ...files`/${book.id}/revisions/${revision}`, query: { fields: "exportLinks" } },
    links,
  );
  const link = exportLinks[mimeType];
  if (!link) throw notFound(`Revision ${revision} has no export as ${mimeType}.`, "Try .xlsx.");
  const { docs } = book.settings.endpoints;
  // The request carries the access token, so it goes to no other host.
  if (!link.startsWith(`${docs}/`)) {
    throw new ToolFailure("bad_response", `The revision's export link does not lead to ${docs}.`);
  }
  return { api: "docs", path: link.slice(docs.length) };
}

async function writeNewFile(path: string, bytes: Buffer): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  // Claims the name, in case something took it during the download.
  await writeFile(path, "", { flag: "wx" });
  try {
    await writeFileAtomic(path, bytes, { durable: true });
  } catch (error) {
    await rm(path, { force: true });
    throw error;
  }
}

function unwritable(path: string, code: unknown): ToolError {
  const problem = code === "EEXIST" ? "exists already" : `cannot be written (${String(code)})`;
  return new ToolError("PATH_REFUSED", `${JSON.stringify(path)} ${problem}.`, {
    suggestion: "Give the path of a new file. An export never replaces one.",
  });
}
