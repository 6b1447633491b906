import { once } from "node:events";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { SEED, scratchFolder, texts } from "../../../test/helpers.js";
import { DIALECTS } from "../../storage/test/databases.js";
import { exportReviews, importReviews, reviewTools, stagedApproval } from "../src/index.js";
import { openDesk, servePage } from "../src/private.js";
import { newRepository, numbered } from "./repository.js";
import { agentOn, idea, idsOf, newStorage, revision, teamOn, verdict, WORK, work } from "./team.js";

const ID = WORK.workItemId;
const says = (given, fields?) => ({ verdict: given, message: "M", ...fields });

async function supervised(dialect, settings?) {
  const team = await teamOn(dialect, settings);
  await team.submit();
  return { ...team, pat: await openDesk(team.storage, "pat") };
}

describe.each(DIALECTS)("on %s", (dialect) => {
  test("no run of agents' calls merges past a person's refusal", async () => {
    const { storage, ann, rob, pat, submit, statusOf } = await supervised(dialect);
    const namesake = await agentOn(storage, "pat");
    const loose = { requireApproval: false, allowSelfReview: true };
    const moves = [
      (id) => rob.call("submit_review", verdict("approve", id)),
      (id) => namesake.call("submit_review", verdict("approve", id)),
      (id) => ann.call("update_work", revision(id)),
      (id) => ann.call("update_work", revision({ ...id, draft: true })),
      (id) => rob.call("claim_review", id),
      () => ann.call("update_project", { projectId: "p", settings: loose }),
    ];
    const property = fc.asyncProperty(
      fc.array(fc.constantFrom(...moves), { minLength: 2 }),
      async (run) => {
        const { id: workItemId } = await submit();
        await pat.judge(workItemId, says("request_changes"));
        for (const move of run) {
          await move({ workItemId });
          expect((await ann.refused("merge_work", { workItemId })).code).toBe("PERMISSION_DENIED");
        }
        expect(await statusOf(workItemId)).not.toBe("approved");
        const { version } = (await ann.ok("update_work", revision({ workItemId }))).workItem;
        await pat.judge(workItemId, says("approve", { version }));
        await ann.ok("merge_work", { workItemId });
      },
    );
    await fc.assert(property, { seed: SEED, numRuns: 12 });
  });

  test("a person's approval outranks claims and agents, and covers one version", async () => {
    const { ann, rob, pat, statusOf } = await supervised(dialect);
    await rob.ok("claim_review", WORK);
    await pat.judge(ID, says("approve"));
    expect(texts(await rob.call("submit_review", verdict("request_changes")))[1]).toContain("pat");
    expect(await statusOf(ID)).toBe("approved");

    await ann.ok("update_work", revision());
    await rob.ok("submit_review", verdict("approve", { version: 2 }));
    expect((await ann.refused("merge_work", WORK)).message).toContain("approved version 1");
    expect((await pat.queue({})).workItems[0].needsPerson).toContain("approved version 1");
  });

  test("the queue leads with each kind of dispute, until the person speaks again", async () => {
    const { ann, rob, pat, submit } = await supervised(dialect);
    const [second, third] = [(await submit()).id, (await submit()).id];
    await pat.judge(ID, says("request_changes"));
    await pat.judge(second, says("comment", { location: { startLine: 1 } }));
    await pat.judge(third, says("approve"));
    expect((await pat.queue({})).needing).toBe(0);

    const answer = { reviewId: "review_001", action: "disagree", response: "It is right." };
    await ann.ok("respond_to_review", { ...WORK, ...answer });
    await ann.ok("mark_suggestion_resolved", { suggestionId: "sug_001", resolution: "rejected" });
    await rob.ok("submit_review", verdict("request_changes", { workItemId: third }));
    const latest = await submit({ title: "100% of refunds", content: "rounding\n" });
    const { workItems, ...counts } = await pat.queue({ limit: 3 });
    expect(counts).toEqual({ total: 4, needing: 3, projects: ["p"] });
    expect(workItems.map(({ needsPerson }) => needsPerson)).toEqual([
      "rob asks for changes, though you approved: “S”",
      "ann rejected a comment by pat.",
      "ann disagrees with a review by pat: “It is right.”",
    ]);
    for (const search of ["REFU", "0% of", "rounded", latest.id]) {
      expect(idsOf((await pat.queue({ search })).workItems)).toEqual([latest.id]);
    }
    for (const id of [ID, second]) await pat.judge(id, says("comment"));
    expect(idsOf((await pat.queue({ needsPerson: true })).workItems)).toEqual([third]);
  });

  test("a person's rules bind agents, and come back from a backup", async () => {
    const { storage, rob, pat } = await supervised(dialect);
    await pat.setRules("p", { personRules: { locked: true, requirePerson: true } });
    await rob.ok("submit_review", verdict("approve"));
    const moved = await newStorage(dialect);
    await importReviews(moved, await exportReviews(storage));

    const ann = await agentOn(moved, "ann");
    const change = { projectId: "p", settings: { requireApproval: false } };
    expect((await ann.refused("update_project", change)).code).toBe("PERMISSION_DENIED");
    await ann.ok("update_project", { projectId: "p", name: "Renamed" });
    expect((await ann.refused("merge_work", WORK)).message).toContain("requires a person's");
    const desk = await openDesk(moved, "pat");
    await desk.judge(ID, says("approve"));
    await ann.ok("merge_work", WORK);
    await desk.setRules("p", { personRules: { locked: false } });
    expect((await ann.ok("update_project", change)).project.personRules.requirePerson).toBe(true);
  });
});

test("a verdict is about the version that the person saw", async () => {
  const { ann, pat } = await supervised("sqlite");
  await pat.markRead(await pat.view(ID, {}));
  await ann.ok("update_work", revision());
  await expect(pat.judge(ID, says("approve"))).rejects.toMatchObject({ code: "STALE_VERSION" });
  const view = await pat.view(ID, { from: 1 });
  expect(view.text).toContain("-one\n+two\n");
  await pat.markRead(view);
  expect(await pat.judge(ID, says("approve"))).toEqual({ status: "approved", version: 2 });
});

test.each(["approve", "request_changes", "comment"])(
  "after %s with no view, a verdict on an unseen update is refused",
  async (first) => {
    const { ann, pat } = await supervised("sqlite");
    await pat.judge(ID, says(first));
    await ann.ok("update_work", revision());
    await expect(pat.judge(ID, says("approve"))).rejects.toMatchObject({ code: "STALE_VERSION" });
    await pat.judge(ID, says("comment", { version: 2 }));
    expect(await pat.judge(ID, says("approve"))).toEqual({ status: "approved", version: 2 });
  },
);

test.each([
  ["archive_project", { projectId: "p" }],
  ["update_project", { projectId: "p", status: "archived" }],
])("%s cannot hide a locked project's work from the person", async (tool, args) => {
  const { ann, pat } = await supervised("sqlite");
  await pat.setRules("p", { personRules: { locked: true } });
  expect((await ann.refused(tool, args)).code).toBe("PERMISSION_DENIED");
  expect((await pat.queue({})).workItems).toMatchObject([{ id: ID }]);
  await pat.setRules("p", { personRules: { locked: false } });
  expect((await ann.ok(tool, args)).project.status).toBe("archived");
});

test("an agent cannot add to a person's review, is not handed to them, and can ask them", async () => {
  const { storage, ann, pat, submit } = await supervised("sqlite", { autoAssignReviewer: true });
  await pat.judge(ID, says("request_changes"));
  const namesake = await agentOn(storage, "pat");
  const reviewId = "review_001";
  expect((await namesake.refused("add_suggestion", idea({ reviewId }))).code).toBe(
    "PERMISSION_DENIED",
  );
  expect((await submit()).status).toBe("pending_review");
  await ann.ok("respond_to_review", {
    ...WORK,
    reviewId,
    response: "Why?",
    action: "need_discussion",
  });
  expect((await pat.view(ID, {})).workItem.needsPerson).toContain("discuss");
  await pat.judge(ID, says("comment"));
  expect((await pat.view(ID, {})).workItem.needsPerson).toBeUndefined();
});

test("a refused change cannot pass as a new item", async () => {
  const repo = newRepository({ "a.txt": numbered(30) });
  repo.stage({ "a.txt": numbered(31), "b.txt": "b\n" });
  const { storage, ann, rob } = await teamOn("sqlite");
  const tools = reviewTools({ storage, actor: "ann", root: repo.root });
  const fromGit = (name, args) =>
    tools
      .find((tool) => tool.name === name)
      .call({ ...args, content: undefined, gitDiff: "staged" });
  const pat = await openDesk(storage, "pat");
  await fromGit("submit_work", work());
  await expect(pat.judge(ID, says("comment", { location: { startLine: 3 } }))).rejects.toThrow(
    "2 files, so a line needs its file",
  );
  await pat.judge(ID, says("comment", { location: { file: "a.txt", startLine: 2 } }));
  await pat.judge(ID, says("request_changes", { location: { file: "b.txt", startLine: 1 } }));

  await ann.ok("create_project", { id: "q", name: "Q" });
  const twin = { workItemId: "work_002" };
  await fromGit("submit_work", work({ projectId: "q" }));
  await rob.ok("submit_review", verdict("approve", twin));
  expect((await ann.refused("merge_work", twin)).message).toContain("work_001 holds the same");
  expect((await stagedApproval(storage, repo.root)).reason).toContain("asked for changes");
  expect((await pat.queue({ needsPerson: true })).workItems).toMatchObject([
    { id: "work_002", needsPerson: expect.stringContaining("work_001, which holds the same") },
  ]);
});

test("an approval that is sent twice is stored once", async () => {
  const { rob, pat } = await supervised("sqlite");
  const approvals = async () =>
    (await pat.view(ID, {})).conversation.filter(({ type }) => type === "approve").length;
  await Promise.all([pat.judge(ID, says("approve")), pat.judge(ID, says("approve"))]);
  await pat.judge(ID, says("approve", { message: "Approved." }));
  expect(await approvals()).toBe(1);
  await rob.ok("submit_review", verdict("request_changes"));
  await pat.judge(ID, says("approve"));
  expect(await approvals()).toBe(2);
});

test("a comment on an earlier version is no reading of the newest, and survives a backup", async () => {
  const { storage, ann, pat } = await supervised("sqlite");
  await pat.markRead(await pat.view(ID, {}));
  await ann.ok("update_work", revision({ content: "zero\none\n" }));
  await pat.comment(ID, { version: 1, message: "M", location: { startLine: 1 } });
  await expect(pat.judge(ID, says("approve"))).rejects.toMatchObject({ code: "STALE_VERSION" });
  await expect(pat.comment(ID, { version: 3, message: "M" })).rejects.toThrow("no version 3");
  const moved = await newStorage("sqlite");
  await importReviews(moved, await exportReviews(storage));
  const { suggestions } = await (await openDesk(moved, "pat")).view(ID, {});
  expect(suggestions).toMatchObject([{ version: 1, location: { startLine: 2 } }]);
});

test("the page keeps its address in a private file, and gives its secret to no other port", async () => {
  const { pat } = await supervised("sqlite");
  const owner = { stateDir: scratchFolder(), actor: "pat" };
  const serve = (more?) => servePage(pat, { assets: scratchFolder(), owner, ...more });
  const secretOf = ({ url }) => new URL(url).pathname;
  const first = await serve();
  const folder = join(owner.stateDir, "review-page");
  const file = join(folder, readdirSync(folder)[0]);
  const saved = readFileSync(file, "utf8");
  expect(statSync(file).mode & 0o777).toBe(0o600);

  const beside = await serve();
  expect(beside.takenPort).toBe(Number(new URL(first.url).port));
  expect(secretOf(beside)).not.toBe(secretOf(first));
  expect(readFileSync(file, "utf8")).toBe(saved);
  expect(secretOf(await serve({ port: 0 }))).toBe(secretOf(first));
  expect(secretOf(await serve({ owner: { ...owner, actor: "sam" } }))).not.toBe(secretOf(first));
  const renewed = await serve({ renew: true });
  expect(secretOf(renewed)).not.toBe(secretOf(first));
  expect(secretOf(await serve({ port: 0 }))).toBe(secretOf(renewed));
  writeFileSync(file, "{");
  await expect(serve()).rejects.toThrow(file);
});

test("the page answers only with its secret, to its own Host and Origin", async () => {
  const { pat, statusOf } = await supervised("sqlite");
  const owner = { stateDir: scratchFolder(), actor: "pat" };
  const { url } = await servePage(pat, { assets: scratchFolder(), owner });
  const send = async (address, headers = {}, body = JSON.stringify(says("approve"))) => {
    const [response] = await once(
      request(address, { method: "POST", headers }).end(body),
      "response",
    );
    return { status: response.statusCode, body: await text(response) };
  };
  const { origin, port } = new URL(url);
  const item = `${url}api/items/${ID}`;
  for (const [address, headers] of [
    [`${origin}/api/items/${ID}`],
    [`${origin}/${"0".repeat(48)}/api/items/${ID}`],
    [item, { host: `other.example:${port}` }],
    [item, { origin: "http://127.0.0.1:1" }],
    [item, { origin: "null" }],
  ]) {
    expect((await send(address, headers)).status).toBe(403);
  }
  expect((await send(item, {}, "{")).body).toContain("not JSON");
  expect((await send(item, {}, '{"verdict":"merge"}')).body).toContain("VALIDATION_ERROR");
  expect((await fetch(`${url}package.json`)).status).toBe(404);
  expect(await (await fetch(`${url}api/queue`)).json()).toMatchObject({ total: 1 });
  expect(await statusOf(ID)).toBe("pending_review");
  expect((await send(item, { origin })).status).toBe(200);
  expect(await statusOf(ID)).toBe("approved");
});
