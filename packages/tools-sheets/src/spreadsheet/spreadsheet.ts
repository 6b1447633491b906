import { z } from "zod";
import { type GoogleRequest, spreadsheets } from "../google/request.js";
import type { Session } from "../google/session.js";
import { formatRange } from "./a1.js";
import type { Area } from "./area.js";
import {
  findSheet,
  isGrid,
  LAYOUT_FIELDS,
  type Layout,
  layoutReply,
  locate,
  requireGrid,
  type Sheet,
} from "./layout.js";
import { parseReference } from "./reference.js";

// These set a state, so a second one changes nothing. A kind that is not here is sent only once.
const IDEMPOTENT = new Set([
  "autoResizeDimensions",
  "clearBasicFilter",
  "repeatCell",
  "setBasicFilter",
  "setDataValidation",
  "unmergeCells",
  "updateBorders",
  "updateCells",
  "updateChartSpec",
  "updateDeveloperMetadata",
  "updateDimensionProperties",
  "updateEmbeddedObjectPosition",
  "updateNamedRange",
  "updateSheetProperties",
  "updateSpreadsheetProperties",
]);

/** One request of `spreadsheets.batchUpdate`, such as `{ addSheet: { … } }`. */
export type Change = Record<string, object>;

/** One spreadsheet, for the length of one call. */
export interface Spreadsheet extends Session {
  id: string;
  /** Fetched once for each call, and never kept: people rename and delete sheets at any time. */
  layout(): Promise<Layout>;
  /** By title or id. Default: the URL's sheet, else the first. */
  sheet(name?: string): Promise<Sheet>;
  /** The same, for what needs cells. A preview has filters and formats, so some actions take one. */
  grid(name: string, options?: { orPreview: boolean }): Promise<Sheet>;
  /** Default: all of the default sheet. Cells that name no sheet lie on `home`, else on that one. */
  area(range?: string, home?: number): Promise<Area>;
  /** The same, where a sheet that is no grid will do. */
  place(range?: string, home?: number): Promise<Area>;
  /** Every grid, as a range. A note names the data sources that this leaves out. */
  grids(): Promise<string[]>;
  /** Reads these fields of the spreadsheet, for some ranges or for all of it. */
  get<Reply>(fields: string, reply: z.ZodType<Reply>, ranges?: string[]): Promise<Reply>;
  /** Google makes all of a list's changes, or none. */
  change(changes: Change | Change[]): Promise<{ done: true }>;
  /** The same, for a change whose reply matters. `reply` describes what is under its name. */
  changeAndRead<Reply>(change: Change, reply: z.ZodType<Reply>): Promise<Reply>;
}

export function openSpreadsheet(session: Session, reference: string): Spreadsheet {
  const { id, gid } = parseReference(reference);
  let fetched: Promise<Layout> | undefined;

  const get: Spreadsheet["get"] = (fields, reply, ranges) =>
    session.send({ ...spreadsheets`/${id}`, query: { fields, ranges } }, reply);
  const layout = (): Promise<Layout> => (fetched ??= get(LAYOUT_FIELDS, layoutReply));
  const place: Spreadsheet["place"] = async (range, home = gid) =>
    locate(await layout(), range, home);
  const batchUpdate = (requests: Change[]): GoogleRequest => ({
    ...spreadsheets`/${id}:batchUpdate`,
    method: "POST",
    body: { requests },
    safety: requests.flatMap(Object.keys).every((kind) => IDEMPOTENT.has(kind))
      ? "idempotent"
      : "once",
  });

  return {
    ...session,
    id,
    get,
    layout,
    sheet: async (name) => findSheet(await layout(), name ?? gid),
    async grid(name, options) {
      const sheet = findSheet(await layout(), name);
      if (!(options?.orPreview && sheet.type === "data_source")) requireGrid(sheet);
      return sheet;
    },
    place,
    async area(range, home) {
      const area = await place(range, home);
      requireGrid(area.sheet);
      return area;
    },
    async grids() {
      const { sheets } = await layout();
      const whole = ({ title }: Sheet): string => formatRange(title, {});
      const previews = sheets.filter(({ type }) => type === "data_source").map(whole);
      if (previews.length > 0) {
        session.note(`Sheets that preview a data source were not read: ${previews.join(", ")}.`);
      }
      return sheets.filter(isGrid).map(whole);
    },
    async change(changes) {
      await session.send(batchUpdate([changes].flat()), z.object({}));
      return { done: true };
    },
    changeAndRead(change, reply) {
      const [kind = ""] = Object.keys(change);
      const first = z
        .object({ replies: z.tuple([z.looseObject({})]) })
        .transform(({ replies }) => reply.parse(replies[0][kind] ?? {}));
      return session.send(batchUpdate([change]), first);
    },
  };
}
