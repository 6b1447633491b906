// Spreadsheets as files in Drive.
import { z } from "zod";
import { invalid } from "../errors.js";
import { spreadsheetUrl } from "../spreadsheet/reference.js";
import { files, type GoogleRequest } from "./request.js";
import type { Session } from "./session.js";

const SPREADSHEET_TYPE = "application/vnd.google-apps.spreadsheet";
/** Without this, Drive says that a file on a shared drive does not exist. */
export const ALL_DRIVES = { supportsAllDrives: true };

const file = z.object({ id: z.string(), name: z.string() });
const datedFile = file.extend({ createdTime: z.string(), modifiedTime: z.string() });

interface NewFile {
  name: string | undefined;
  folder: string | undefined;
  appProperties?: Record<string, string | null>;
}

/** Creates a spreadsheet, or copies one, by the request's route. */
export async function addFile(
  session: Session,
  request: GoogleRequest,
  { folder, ...metadata }: NewFile,
): Promise<object> {
  const parents = folder === undefined ? undefined : [folderId(folder)];
  const body = { ...metadata, mimeType: SPREADSHEET_TYPE, parents };
  const { id, name } = await session.send(
    { ...request, method: "POST", query: { ...ALL_DRIVES, ...request.query }, body },
    file,
  );
  return { id, title: name, url: spreadsheetUrl(id) };
}

/** The spreadsheets that meet these conditions in Drive's query language, newest first. */
export async function findFiles(session: Session, conditions: string[]): Promise<object[]> {
  const q = [`mimeType = ${quoted(SPREADSHEET_TYPE)}`, "trashed = false", ...conditions].join(
    " and ",
  );
  const query = {
    ...ALL_DRIVES,
    includeItemsFromAllDrives: true,
    // The default leaves out files that the account sees only as a member of a shared drive.
    corpora: "allDrives",
    q,
    fields: "incompleteSearch",
    orderBy: "modifiedTime desc",
    pageSize: 1000,
  };
  const found = await session.list({ ...files``, query }, "files", datedFile);
  return found.map(({ id, name, createdTime, modifiedTime }) => ({
    id,
    title: name,
    created: createdTime,
    modified: modifiedTime,
  }));
}

/** A string in Drive's query language. */
export function quoted(text: string): string {
  return `'${text.replace(/['\\]/g, "\\$&")}'`;
}

function folderId(reference: string): string {
  const id = /^(?:https:\/\/drive\.google\.com\/.*folders\/)?([\w-]+)\/?(?:[?#].*)?$/.exec(
    reference.trim(),
  )?.[1];
  if (id) return id;
  throw invalid(
    `${JSON.stringify(reference)} is not a folder.`,
    "Give a Drive folder's id or URL.",
  );
}
