import { searchHint } from "@mcp-sluice/internal/mcp";
import { defineTool, type Tool } from "@mcp-sluice/kit";
import { z } from "zod";
import { type Actions, TOOL_DEFAULTS } from "../actions.js";
import { folder, label, text } from "../fields.js";
import { exportToFile } from "../google/export.js";
import { files } from "../google/request.js";
import { fieldsOf } from "../google/session.js";
import { createSnapshot, listSnapshots, trashSnapshot } from "../google/snapshots.js";

const revision_id = label;
const path = text.describe("New .xlsx, .ods, .pdf, .csv or .tsv file in the project");

const revision = z.object({
  id: text,
  modifiedTime: text,
  lastModifyingUser: z.object({ displayName: text.optional() }).optional(),
});

function describe({ id, modifiedTime, lastModifyingUser }: z.output<typeof revision>): object {
  return {
    revision_id: id,
    modified: modifiedTime,
    author: lastModifyingUser?.displayName ?? null,
  };
}

export const versionsTool = ({ read, write, destroy }: Actions): Tool =>
  defineTool({
    ...TOOL_DEFAULTS,
    name: "sheets_versions",
    title: "Versions",
    meta: searchHint("spreadsheet backup download"),
    description: "Revisions, snapshots (copies in Drive), and export to a local file.",
    actions: {
      list_revisions: read({}, async (_input, book) => {
        book.note("Drive may leave out older revisions of a file that is often edited.");
        return (await book.list(files`/${book.id}/revisions`, "revisions", revision)).map(describe);
      }),

      get_revision: read({ revision_id }, async (input, book) => {
        const route = files`/${book.id}/revisions/${input.revision_id}`;
        return describe(
          await book.send({ ...route, query: { fields: fieldsOf(revision) } }, revision),
        );
      }),

      export_version: write({ path, revision_id: revision_id.optional() }, (input, book) =>
        exportToFile(book, input.path, input.revision_id),
      ),

      list_snapshots: read({}, (_input, book) => listSnapshots(book)),

      create_snapshot: write({ title: text.optional(), folder }, (input, book) =>
        createSnapshot(book, input.title, input.folder),
      ),

      delete_snapshot: destroy({ snapshot_id: text }, (input, book) =>
        trashSnapshot(book, input.snapshot_id),
      ),
    },
  });
