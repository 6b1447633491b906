import { searchHint } from "@mcp-sluice/internal/mcp";
import { defineTool, type Tool } from "@mcp-sluice/kit";
import { z } from "zod";
import { type Actions, TOOL_DEFAULTS } from "../actions.js";
import { folder, range, text } from "../fields.js";
import { addFile, findFiles, quoted } from "../google/drive-files.js";
import { files } from "../google/request.js";
import { NOT_A_SNAPSHOT } from "../google/snapshots.js";
import { formatBounds } from "../spreadsheet/a1.js";
import { patch } from "../spreadsheet/patch.js";
import { spreadsheetUrl } from "../spreadsheet/reference.js";
import { openSpreadsheet, type Spreadsheet } from "../spreadsheet/spreadsheet.js";

const title = text.optional();
const spreadsheets = z
  .array(text)
  .min(1)
  .max(20)
  .meta({ "x-aliases": ["spreadsheetIds"] });

const PREFIX_NOTE =
  'Drive matches by prefix: "Hello" finds "HelloWorld", and "World" does not. To match anywhere, leave title out and use jq_filter.';

async function describe(book: Spreadsheet): Promise<object> {
  const { properties, sheets, namedRanges } = await book.layout();
  return {
    id: book.id,
    title: properties.title,
    url: spreadsheetUrl(book.id),
    locale: properties.locale,
    time_zone: properties.timeZone,
    sheets,
    named_ranges: namedRanges.map(({ name }) => name),
  };
}

export const spreadsheetTool = ({ read, write, account }: Actions): Tool =>
  defineTool({
    ...TOOL_DEFAULTS,
    name: "sheets_spreadsheet",
    title: "Spreadsheets",
    meta: searchHint("spreadsheet workbook"),
    description: "Find, describe, create and copy spreadsheets.",
    actions: {
      list: account.read({ title }, ({ title }, session) => {
        if (!title) return findFiles(session, []);
        session.note(PREFIX_NOTE);
        return findFiles(session, [`name contains ${quoted(title)}`]);
      }),

      get: read({}, (_input, book) => describe(book)),

      batch_get: account.read({ spreadsheets }, (input, session) => {
        const books = input.spreadsheets.map((each) => openSpreadsheet(session, each));
        return Promise.all(books.map(describe));
      }),

      get_url: read({ range: range.optional() }, async (input, book) => {
        const { sheet, grid } = await book.place(input.range);
        const cells = formatBounds(grid);
        return { url: `${spreadsheetUrl(book.id)}#gid=${sheet.id}${cells && `&range=${cells}`}` };
      }),

      create: account.write({ title: text, folder }, (input, session) =>
        addFile(session, files``, { name: input.title, folder: input.folder }),
      ),

      copy: write({ title, folder }, (input, book) =>
        addFile(book, files`/${book.id}/copy`, {
          name: input.title,
          folder: input.folder,
          appProperties: NOT_A_SNAPSHOT,
        }),
      ),

      update_properties: write(
        { title, locale: text.optional(), time_zone: text.optional() },
        (input, book) => {
          const { update, fields } = patch({
            title: input.title,
            locale: input.locale,
            timeZone: input.time_zone,
          });
          return book.change({ updateSpreadsheetProperties: { properties: update, fields } });
        },
      ),
    },
  });
