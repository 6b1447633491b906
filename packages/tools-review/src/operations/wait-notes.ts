// Why a wait may have ended with no news although there is something to do.
import { countOpenItems } from "../db/counts.js";
import { eventsWhere, measureEvents } from "../db/events.js";
import { loadScope, type Scope } from "../db/scope.js";
import type { Transaction } from "../db/transaction.js";
import type { Input } from "../inputs.js";
import type { Role } from "../vocabulary.js";
import { counted } from "../wording.js";
import { questionsFor } from "./lists.js";

export async function notesOnSilence(
  tx: Transaction,
  input: Input<"wait_for_activity">,
  { since, onlyRole }: { since: number; onlyRole?: Role },
): Promise<string[]> {
  const scope = await loadScope(tx.db, input);
  const toReview = onlyRole === "worker" ? 0 : await countToReview(tx, scope);
  const toRevise = onlyRole === "reviewer" ? 0 : await countToRevise(tx, scope);
  const { count: ownEvents } = await measureEvents(
    eventsWhere(tx.db, scope.filter)
      .where("id", ">", since)
      .where("wakes", "=", 1)
      .where("actor", "=", tx.actor),
  );
  return [
    toReview > 0 &&
      `Nothing new came, but the queue already holds ${counted(toReview, "item")}. See get_pending_reviews.`,
    toRevise > 0 &&
      `Changes are already requested on ${counted(toRevise, "item")} of yours. See get_review_feedback.`,
    ownEvents > 0 &&
      `The wait passed over ${counted(ownEvents, "event")} under your own name, ${tx.actor}. ` +
        "If another agent has that name too, start each server with its own --role or --actor.",
  ].filter((note) => note !== false);
}

async function countToReview(tx: Transaction, scope: Scope): Promise<number> {
  const { item } = scope;
  const { projectId } = scope.filter;
  const asked = (await questionsFor(tx, { projectId })).filter(
    (question) => !item || question.itemId === item.id,
  );
  if (item) return Number(item.status === "pending_review" || asked.length > 0);
  const waiting = await countOpenItems(tx.db, { projectId, status: "pending_review" });
  return waiting + asked.filter(({ status }) => status !== "pending_review").length;
}

async function countToRevise({ db, actor }: Transaction, { filter }: Scope): Promise<number> {
  const status = "changes_requested";
  const { count } = await db
    .selectFrom("reviewItems")
    .select(({ fn }) => fn.countAll().as("count"))
    .where((is) =>
      is.and({ status, submittedBy: actor, id: filter.itemId, projectId: filter.projectId }),
    )
    .executeTakeFirstOrThrow();
  return Number(count);
}
