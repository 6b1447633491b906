import { describe, expect, test } from "vitest";
import { noticeOf, texts } from "../../../test/helpers.js";
import { DIALECTS } from "../../storage/test/databases.js";
import { agentOn, idsOf, revision, teamOn, verdict, WORK, work } from "./team.js";

describe.each(DIALECTS)("on %s", (dialect) => {
  test("a wait takes no slot, and ends at another's event in its scope", async () => {
    const { storage, rob, submit } = await teamOn(dialect);
    const ann = await agentOn(storage, "ann", { concurrency: 1 });
    await submit();
    const { cursor } = await ann.ok("get_review_feedback", WORK);
    const waiting = ann.ok("wait_for_activity", { ...WORK, cursor });
    await ann.ok("update_work", revision());
    await rob.ok("submit_work", work());
    await rob.ok("submit_review", verdict("approve"));
    expect(await waiting).toMatchObject({ events: [{ type: "approve", ...WORK }], cursor: 5 });
  });

  test("drafts, and submissions without notifyOnSubmit, are no news", async () => {
    const { ann, rob, submit } = await teamOn(dialect);
    await submit({ draft: true });
    await ann.ok("update_project", { projectId: "p", settings: { notifyOnSubmit: false } });
    await submit();
    await ann.ok("update_work", revision());
    const all = await rob.ok("wait_for_activity", { cursor: 0 });
    expect(all.events.map((event) => event.type)).toEqual(["project", "project"]);
    const none = { success: true, events: [], cursor: 5, hasMore: false };
    expect(await rob.ok("wait_for_activity", { cursor: 3, timeoutSeconds: 1 })).toEqual(none);
    expect(await rob.ok("wait_for_activity", { timeoutSeconds: 0 })).toEqual(none);
  });

  test("a wait with no news tells of waiting work, and of another agent with its name", async () => {
    const { storage, ann, rob, submit } = await teamOn(dialect);
    const noteFor = async (agent, args?) =>
      texts(await agent.call("wait_for_activity", { timeoutSeconds: 0, ...args }))[1];
    expect(await noteFor(rob)).toBeUndefined();
    await submit();
    expect(await noteFor(rob)).toContain("already holds 1 item");
    expect(await noteFor(await agentOn(storage, "ann", { role: "worker" }))).toBeUndefined();
    expect(await noteFor(await agentOn(storage, "ann"), { cursor: 1 })).toContain("--actor");
    await rob.ok("submit_review", verdict("request_changes"));
    expect(await noteFor(ann, WORK)).toContain("already requested on 1 item");
  });

  test("need_discussion is in its reviewer's queue until they answer", async () => {
    const { ann, rob, sue, submit } = await teamOn(dialect);
    await submit();
    await rob.ok("submit_review", verdict("request_changes"));
    const asked = { reviewId: "review_001", response: '"action":"need_discussion"' };
    await ann.ok("respond_to_review", { ...WORK, ...asked, action: "will_fix" });
    expect((await rob.ok("get_pending_reviews")).total).toBe(0);
    await ann.ok("respond_to_review", { ...WORK, ...asked, action: "need_discussion" });
    expect(await rob.ok("get_pending_reviews")).toMatchObject({
      pendingReviews: [{ id: "work_001", status: "changes_requested", needsDiscussion: asked }],
      total: 1,
    });
    expect((await sue.ok("get_pending_reviews")).total).toBe(0);
    await rob.ok("submit_review", verdict("comment"));
    expect((await rob.ok("get_pending_reviews")).total).toBe(0);
  });

  test("a cursor meets each event of racing writers once, in batches that are never cut", async () => {
    const { rob, submit } = await teamOn(dialect);
    const writes = Array.from({ length: 60 }, () => submit({ title: "龘𠀀".repeat(140) }));
    const seen = [];
    for (let cursor = 1; seen.length < writes.length; ) {
      const result = await rob.call("wait_for_activity", { cursor });
      expect(noticeOf(result)).toBeUndefined();
      const news = JSON.parse(texts(result)[0]);
      seen.push(...idsOf(news.events));
      cursor = news.cursor;
    }
    await Promise.all(writes);
    expect(seen).toEqual(writes.map((_, index) => index + 2));
    const backlog = await rob.call("wait_for_activity", { cursor: 1 });
    expect(noticeOf(backlog)).toBeUndefined();
    expect(JSON.parse(texts(backlog)[0])).toMatchObject({ cursor: 21, hasMore: true });
  });
});
