import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { RELEASES, recordOf } from "../../../test/pins/record.js";
import { DIALECTS } from "../../storage/test/databases.js";
import { exportReviews, importReviews } from "../src/index.js";
import { openDesk } from "../src/private.js";
import { agentOn, idea, newStorage, revision, teamOn, verdict, WORK, work } from "./team.js";

/** A database with every kind of record and event. */
async function busyTeam(dialect) {
  const team = await teamOn(dialect, { allowSelfReview: true });
  const { ann, rob, submit } = team;
  await submit({ content: "nul\0 'é' \r\n", metadata: { priority: "high" } });
  await submit({ draft: true, metadata: { dependencies: ["work_001"] } });
  await rob.ok("claim_review", WORK);
  await rob.ok("claim_review", { ...WORK, ttlSeconds: 0 });
  await rob.ok("submit_review", verdict("request_changes", { suggestions: [idea()] }));
  await rob.ok("add_suggestion", idea({ reviewId: "review_001", location: { startLine: 1 } }));
  await ann.ok("respond_to_review", {
    ...WORK,
    reviewId: "review_001",
    response: "R",
    action: "disagree",
  });
  await ann.ok("mark_suggestion_resolved", { suggestionId: "sug_002", resolution: "rejected" });
  await ann.ok("update_work", revision({ resolvedSuggestions: ["sug_001"] }));
  await ann.ok("submit_review", verdict("comment"));
  await ann.ok("submit_review", verdict("approve"));
  await ann.ok("merge_work", WORK);
  await rob.ok("claim_review", { workItemId: (await submit()).id });
  await ann.ok("create_project", { id: "old", name: "Old" });
  await ann.ok("archive_project", { projectId: "old", reason: "Done" });
  return team;
}

test.each(DIALECTS.flatMap((from) => DIALECTS.map((to) => [from, to])))(
  "a backup of %s gives the same answers on %s, and work goes on there",
  async (from, to) => {
    const { storage, ann } = await busyTeam(from);
    const json = await exportReviews(storage);
    const target = await newStorage(to);
    expect(await importReviews(target, json)).toEqual({
      projects: 2,
      workItems: 3,
      reviews: 3,
      events: 17,
    });
    expect(await exportReviews(target)).toBe(json);

    const moved = await agentOn(target, "ann");
    for (const [name, args] of [
      ["get_project", { projectId: "p" }],
      ["get_work_detail", { ...WORK, includeHistory: true }],
      ["get_review_feedback", { ...WORK, includeResolved: true }],
      ["list_work_items", { status: "in_review" }],
      ["search_work", { query: "two" }],
      ["get_conversation", { format: "summary" }],
      ["get_history", {}],
    ]) {
      expect(await moved.ok(name, args), name).toEqual(await ann.ok(name, args));
    }
    expect((await moved.ok("submit_work", work())).workItem.id).toBe("work_004");
    await expect(importReviews(target, json)).rejects.toMatchObject({ code: "DATABASE_NOT_EMPTY" });
  },
);

test.each(RELEASES)(
  "a person sees every version and suggestion that %s stored",
  async (release) => {
    const backup = recordOf(release).readRecord("stored/backup-sqlite.json");
    const storage = await newStorage("sqlite");
    await importReviews(storage, JSON.stringify(backup));
    const pat = await openDesk(storage, "pat");
    expect(backup.suggestions).not.toEqual([]);
    for (const { itemId, version, content } of backup.versions) {
      const { text, files, suggestions } = await pat.view(`work_00${itemId}`, { version });
      expect(text ?? files.map(({ patch }) => patch).join("")).toBe(content);
      const stored = backup.suggestions.filter((each) => each.itemId === itemId);
      expect(suggestions.map(({ title, originalLocation }) => [title, originalLocation])).toEqual(
        stored.map(({ details }) => [details.title, details.location]),
      );
    }
  },
);

test("a backup of version 1 loads whole, however its times are spelt", async () => {
  const json = readFileSync(new URL("fixtures/backup-v1.json", import.meta.url), "utf8");
  for (const text of [json, json.replace(/(\d)T([\d:.]+)Z/g, "$1 $2+0000")]) {
    const storage = await newStorage("sqlite");
    await importReviews(storage, text);
    const old = JSON.parse(json);
    const personRules = { locked: false, requirePerson: false };
    expect(JSON.parse(await exportReviews(storage))).toEqual({
      ...old,
      version: 2,
      projects: old.projects.map((project) => ({ ...project, personRules })),
      reviews: old.reviews.map((review) => ({ ...review, role: "reviewer" })),
      changes: [],
      blobs: [],
    });
  }
});

describe("a faulty backup", () => {
  test("is refused whole, with the place of the fault", async () => {
    const json = await exportReviews((await busyTeam("sqlite")).storage);
    const edited = (edit) => {
      const backup = JSON.parse(json);
      edit(backup);
      return JSON.stringify(backup);
    };
    const target = await newStorage("sqlite");
    for (const [text, message] of [
      [" ", "is empty"],
      [json.slice(0, -50), "not valid JSON at line"],
      [json + json, "more than one JSON value"],
      ["[]", 'lacks "format"'],
      [edited((b) => (b.version = 3)), "has version 3"],
      [edited((b) => (b.workItems[1].status = "done")), "at workItems[1].status"],
      [edited((b) => (b.events[2].extra = 1)), "at events[2]"],
      [edited((b) => (b.events[2].details.version = "1")), "at events[2].details.version"],
      [edited((b) => b.events.push(b.events[0])), "repeats an earlier record at events[17]"],
      [edited((b) => b.versions.splice(1, 1)), "a newest version for workItems[0]"],
      [edited((b) => b.reviews.shift()), "a review for suggestions[0]"],
      [edited((b) => (b.workItems[2].claimedBy = null)), "fits its status for workItems[2]"],
    ]) {
      await expect(importReviews(target, text)).rejects.toThrow(message);
    }
    expect(JSON.parse(await exportReviews(target)).projects).toEqual([]);
  });
});
