// A snapshot is a copy in Drive, marked with the id of the spreadsheet that it was taken of.
import { z } from "zod";
import { notFound } from "../errors.js";
import { parseReference } from "../spreadsheet/reference.js";
import type { Spreadsheet } from "../spreadsheet/spreadsheet.js";
import { ALL_DRIVES, addFile, findFiles, quoted } from "./drive-files.js";
import { files } from "./request.js";

const VERSION = "1";

/** Clears the marks in a copy, so that a copy of a snapshot is a spreadsheet in its own right. */
export const NOT_A_SNAPSHOT = { sluiceSnapshotOf: null, sluiceSnapshotVersion: null };

const marked = z.object({ appProperties: z.record(z.string(), z.string()).default({}) });

export async function createSnapshot(
  book: Spreadsheet,
  title: string | undefined,
  folder: string | undefined,
): Promise<object> {
  const name = title ?? `${(await book.layout()).properties.title} (${new Date().toISOString()})`;
  const appProperties = { sluiceSnapshotOf: book.id, sluiceSnapshotVersion: VERSION };
  // Some organisations open every new file to all their members, and a backup must not do that.
  const query = { ignoreDefaultVisibility: true };
  return addFile(book, { ...files`/${book.id}/copy`, query }, { name, folder, appProperties });
}

export function listSnapshots(book: Spreadsheet): Promise<object[]> {
  return findFiles(book, [
    `appProperties has { key='sluiceSnapshotOf' and value=${quoted(book.id)} }`,
  ]);
}

/** To the trash, and only a file that is marked as a snapshot of this spreadsheet. */
export async function trashSnapshot(book: Spreadsheet, snapshot: string): Promise<object> {
  const { id } = parseReference(snapshot);
  const { appProperties } = await book.send(
    { ...files`/${id}`, query: { ...ALL_DRIVES, fields: "appProperties" } },
    marked,
  );
  if (appProperties.sluiceSnapshotOf !== book.id) {
    throw notFound(
      `${id} is not a snapshot of this spreadsheet.`,
      "Take an id from list_snapshots.",
    );
  }
  await book.send(
    { ...files`/${id}`, method: "PATCH", query: ALL_DRIVES, body: { trashed: true } },
    z.object({}),
  );
  return { trashed: id };
}
