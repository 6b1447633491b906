// What a person says of work. No claim, ban on self-review or archive stands in their way.
import { ToolError } from "@mcp-sluice/kit";
import { z } from "zod";
import { findChange } from "../db/changes.js";
import { loadItem, moveItem, noSuchVersion } from "../db/items.js";
import { recordReading, versionRead } from "../db/readings.js";
import type { Item } from "../db/records.js";
import { reviewsOf } from "../db/reviews.js";
import type { Transaction } from "../db/transaction.js";
import * as field from "../fields.js";
import { recordReview } from "../operations/reviewing.js";
import { type Status, VERDICTS } from "../vocabulary.js";
import { oneLine } from "../wording.js";

const TITLE_CHARACTERS = 80;
const APPROVED = "Approved.";

export const REMARK = z.strictObject({
  message: field.statement,
  version: field.between(1),
  location: field.suggestion.shape.location,
});
export const JUDGEMENT = REMARK.extend({ verdict: z.enum(VERDICTS) }).partial({ version: true });

type Remark = z.output<typeof REMARK>;
export type Judgement = z.output<typeof JUDGEMENT>;

export interface Outcome {
  status: Status;
  version: number;
}

/** A verdict is refused unless it is about the newest version. */
export async function judge(tx: Transaction, id: string, judgement: Judgement): Promise<Outcome> {
  const item = await loadItem(tx.db, id);
  const version = judgement.version ?? (await versionRead(asReader(tx), item.id)) ?? item.version;
  if (version < item.version) {
    throw new ToolError(
      "STALE_VERSION",
      `You saw version ${version} of ${id}, which is now at version ${item.version}.`,
      {
        suggestion: `See what changed with "sluice review show ${id} --from ${version}", then give your verdict again with --version ${item.version}.`,
      },
    );
  }
  const { location } = judgement;
  if (location?.startLine && !location.file) await refuseIfSeveralFiles(tx, item, version);
  // A verdict counts as a reading, so that the next one cannot pass over an update unnoticed.
  await recordReading(asReader(tx), item.id, item.version);
  return record(tx, item, { ...judgement, version });
}

/** A comment decides nothing, so it stays on the version that it was written about. */
export async function comment(tx: Transaction, id: string, remark: Remark): Promise<Outcome> {
  return record(tx, await loadItem(tx.db, id), { ...remark, verdict: "comment" });
}

/** What an agent of the same name has read says nothing of what the person has. */
export function asReader(tx: Transaction): Transaction {
  return { ...tx, actor: `person:${tx.actor}` };
}

async function record(tx: Transaction, item: Item, said: Judgement & Remark): Promise<Outcome> {
  const { verdict, message, version, location } = said;
  if (version > item.version) throw noSuchVersion(item, version);
  if (await repeatsApproval(tx, item, said)) return { status: item.status, version };
  // An agent may merge while a person is still writing, and their words must not be lost for it.
  const isAfterword = item.status === "merged" && verdict === "comment";
  const { status } = isAfterword ? item : await moveItem(tx, item, verdict);
  const title = oneLine(message, TITLE_CHARACTERS);
  const suggestions = location
    ? [{ type: "improvement", severity: "minor", title, explanation: message, location } as const]
    : [];
  await recordReview(tx, { ...item, version }, { verdict, summary: message, suggestions });
  return { status, version: item.version };
}

/** A second click, or a second try after an answer was lost, says nothing new. */
async function repeatsApproval(tx: Transaction, item: Item, said: Judgement): Promise<boolean> {
  if (said.verdict !== "approve" || said.location) return false;
  const last = await tx.db
    .selectFrom("reviewEvents")
    .select(["type", "actor", "role"])
    .where("itemId", "=", item.id)
    .orderBy("id", "desc")
    .limit(1)
    .executeTakeFirst();
  if (last?.type !== "approve" || last.role !== "person" || last.actor !== tx.actor) return false;
  return [APPROVED, (await reviewsOf(tx.db, item.id)).at(-1)?.summary].includes(said.message);
}

async function refuseIfSeveralFiles(
  { db }: Transaction,
  item: Item,
  version: number,
): Promise<void> {
  const change = await findChange(db, { itemId: item.id, version });
  if (!change || change.files.length < 2) return;
  throw new ToolError(
    "VALIDATION_ERROR",
    `This change has ${change.files.length} files, so a line needs its file.`,
    { suggestion: "Name the file with --file." },
  );
}
