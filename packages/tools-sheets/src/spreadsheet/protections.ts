import { z } from "zod";
import { formatRange } from "./a1.js";
import { readParts } from "./cells.js";
import { gridRange } from "./layout.js";
import type { Spreadsheet } from "./spreadsheet.js";

const emails = z.array(z.string()).default([]);
const flag = z.boolean().default(false);

export const protection = z.object({
  protectedRangeId: z.number(),
  range: gridRange.prefault({}),
  unprotectedRanges: z.array(gridRange).default([]),
  description: z.string().optional(),
  warningOnly: flag,
  requestingUserCanEdit: flag,
  editors: z.object({ users: emails, groups: emails, domainUsersCanEdit: flag }).optional(),
});

export async function listProtections(book: Spreadsheet): Promise<object[]> {
  const found = await readParts(book, "protectedRanges", protection);
  if (found.some(({ part }) => !part.editors && !part.warningOnly)) {
    book.note(
      "Where can_edit is false, Google does not say who may edit, so those lists are empty.",
    );
  }
  return found.map(({ title, part }) => ({
    protection_id: part.protectedRangeId,
    range: formatRange(title, part.range),
    description: part.description,
    warning_only: part.warningOnly,
    editors: part.editors?.users ?? [],
    groups: part.editors?.groups ?? [],
    domain_can_edit: part.editors?.domainUsersCanEdit ?? false,
    can_edit: part.requestingUserCanEdit,
    unprotected: part.unprotectedRanges.map((range) => formatRange(title, range)),
  }));
}
