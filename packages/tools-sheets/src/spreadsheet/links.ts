// A link can lie in a cell's format, in a run of its text, in a formula or in a smart chip.
import { z } from "zod";
import { invalid } from "../errors.js";
import { type FoundCell, fillCells, readCells } from "./cells.js";
import type { Change, Spreadsheet } from "./spreadsheet.js";
import { codeOf } from "./typed-input.js";

const LINK = "userEnteredFormat.textFormat.link";

// Loose, because the runs are sent back whole, and must lose nothing but their links.
const textFormat = z.looseObject({ link: z.unknown().optional() });
const chip = z.object({ richLinkProperties: z.unknown().optional() });
const linkable = z.object({
  hyperlink: z.string().optional(),
  userEnteredValue: z.object({ formulaValue: z.string().optional() }).optional(),
  userEnteredFormat: z.object({ textFormat: textFormat.optional() }).optional(),
  textFormatRuns: z.array(z.looseObject({ format: textFormat.default({}) })).default([]),
  chipRuns: z.array(z.object({ chip: chip.optional() })).default([]),
});

/** Puts the link in the format, and not in a formula, so that the cell's text stays as it is. */
export async function setLink(book: Spreadsheet, range: string, url: string): Promise<object> {
  if (!/^(?:https?:\/\/|mailto:|#gid=)/i.test(url)) {
    throw invalid(
      `${JSON.stringify(url)} is not a link.`,
      "Start it with https://, http://, mailto: or #gid=.",
    );
  }
  const userEnteredFormat = { textFormat: { link: { uri: url } } };
  const left = linksThatStay(book, await readCells(book, range, linkable));
  const done = await fillCells(book, await book.area(range), { userEnteredFormat }, LINK);
  return { ...done, ...left };
}

/** Clears the links that are formats, and names the cells whose content is itself a link. */
export async function clearLinks(book: Spreadsheet, range: string): Promise<object> {
  const { grid } = await book.area(range);
  const cells = await readCells(book, range, linkable);
  const inRuns = cells.flatMap(({ row, column, data }): Change[] => {
    if (!data.textFormatRuns.some(({ format }) => format.link)) return [];
    const textFormatRuns = data.textFormatRuns.map((run) => ({
      ...run,
      format: { ...run.format, link: undefined },
    }));
    const start = { sheetId: grid.sheetId, rowIndex: row, columnIndex: column };
    const rows = [{ values: [{ textFormatRuns }] }];
    return [{ updateCells: { start, rows, fields: "textFormatRuns" } }];
  });
  const left = linksThatStay(book, cells);
  const done = await book.change([
    { repeatCell: { range: grid, cell: {}, fields: LINK } },
    ...inRuns,
  ]);
  return { ...done, ...left };
}

/** The part of a reply that names the cells whose content is itself a link, if there are any. */
function linksThatStay(book: Spreadsheet, cells: FoundCell<z.output<typeof linkable>>[]): object {
  const left = cells.filter(({ data }) => isLinkItself(data)).map(({ cell }) => cell);
  if (left.length === 0) return {};
  book.note("A link that a formula or a smart chip makes stays until you write over its cell.");
  return { still_linked: left };
}

function isLinkItself(cell: z.output<typeof linkable>): boolean {
  const formula = cell.userEnteredValue?.formulaValue;
  if (formula === undefined) return cell.chipRuns.some(({ chip }) => chip?.richLinkProperties);
  // A formula can also pass on the link of a cell that it refers to.
  const isComputed = cell.hyperlink !== undefined && !cell.userEnteredFormat?.textFormat?.link;
  return isComputed || /\bHYPERLINK\s*\(/i.test(codeOf(formula));
}
