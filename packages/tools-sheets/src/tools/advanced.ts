import { searchHint } from "@mcp-sluice/internal/mcp";
import { defineTool, type Tool } from "@mcp-sluice/kit";
import { z } from "zod";
import { type Actions, TOOL_DEFAULTS } from "../actions.js";
import { invalid, notFound } from "../errors.js";
import { email, flag, range, text } from "../fields.js";
import { ownEmail } from "../google/permissions.js";
import { describeRange, findNamedRange } from "../spreadsheet/layout.js";
import { deleteMetadata, readMetadata, setMetadata } from "../spreadsheet/metadata.js";
import { patch } from "../spreadsheet/patch.js";
import { listProtections, protection } from "../spreadsheet/protections.js";
import type { Spreadsheet } from "../spreadsheet/spreadsheet.js";

const name = text;
const emails = z.array(email).optional();

async function idOf(book: Spreadsheet, name: string): Promise<string> {
  const found = findNamedRange(await book.layout(), name);
  if (found) return found.namedRangeId;
  throw notFound(
    `There is no named range ${JSON.stringify(name)}.`,
    "Take a name from list_named_ranges.",
  );
}

/** With no list, Google lets every editor in. It refuses one that names others and not the caller. */
async function editorList(book: Spreadsheet, editors: string[] = []): Promise<string[]> {
  return editors.length === 0 ? [] : [...new Set([...editors, await ownEmail(book)])];
}

export const advancedTool = ({ read, write, destroy }: Actions): Tool =>
  defineTool({
    ...TOOL_DEFAULTS,
    name: "sheets_advanced",
    title: "Ranges",
    meta: searchHint("spreadsheet lock"),
    description: "Named ranges, protected ranges and hidden metadata.",
    actions: {
      list_named_ranges: read({}, async (_input, book) => {
        const layout = await book.layout();
        return layout.namedRanges.map(({ name, range }) => ({
          name,
          range: describeRange(layout, range),
        }));
      }),

      add_named_range: write({ name, range }, async ({ name, range }, book) =>
        book.change({
          addNamedRange: { namedRange: { name, range: (await book.area(range)).grid } },
        }),
      ),

      update_named_range: write(
        { name, new_name: text.optional(), range: range.optional() },
        async (input, book) => {
          const area = input.range === undefined ? undefined : await book.area(input.range);
          const { update, fields } = patch({ name: input.new_name, range: area?.grid });
          const namedRange = { namedRangeId: await idOf(book, input.name), ...update };
          return book.change({ updateNamedRange: { namedRange, fields } });
        },
      ),

      delete_named_range: destroy({ name }, async (input, book) =>
        book.change({ deleteNamedRange: { namedRangeId: await idOf(book, input.name) } }),
      ),

      list_protected_ranges: read({}, (_input, book) => listProtections(book)),

      add_protected_range: write(
        {
          range,
          description: text.optional(),
          editors: emails.describe("Emails"),
          warning_only: flag,
        },
        async ({ range, description, editors, warning_only }, book) => {
          if (warning_only && editors?.length) {
            throw invalid(
              "With warning_only, every editor may edit.",
              "Give it or editors, not both.",
            );
          }
          const protectedRange = {
            range: (await book.place(range)).grid,
            description,
            warningOnly: warning_only,
            editors: warning_only ? undefined : { users: await editorList(book, editors) },
          };
          const added = await book.changeAndRead(
            { addProtectedRange: { protectedRange } },
            z.object({ protectedRange: protection }),
          );
          return { protection_id: added.protectedRange.protectedRangeId };
        },
      ),

      delete_protected_range: destroy({ protection_id: z.int() }, (input, book) =>
        book.change({ deleteProtectedRange: { protectedRangeId: input.protection_id } }),
      ),

      get_metadata: read({ key: text.optional() }, (input, book) => readMetadata(book, input.key)),

      set_metadata: write({ key: text, value: text }, ({ key, value }, book) =>
        setMetadata(book, key, value),
      ),

      delete_metadata: destroy({ key: text }, (input, book) => deleteMetadata(book, input.key)),
    },
  });
