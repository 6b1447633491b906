import { describe, expect, test } from "vitest";
import { texts } from "../../../test/helpers.js";
import { DIALECTS } from "../../storage/test/databases.js";
import { exportReviews, importReviews } from "../src/index.js";
import { agentOn, idea, idsOf, newStorage, revision, teamOn, verdict } from "./team.js";

const finder = (agent) => async (query, filter?) =>
  idsOf((await agent.ok("search_work", { query, ...filter })).results).map((id) =>
    Number(id.slice(5)),
  );

describe.each(DIALECTS)("on %s", (dialect) => {
  test("work is found by its reviews, also after an update", async () => {
    const { ann, rob, submit } = await teamOn(dialect);
    await submit();
    await rob.ok("submit_review", verdict("comment", { summary: "It may deadlock." }));
    await rob.ok("add_suggestion", idea({ reviewId: "review_001", explanation: "Use a mutex." }));
    expect(await finder(ann)("mutex")).toEqual([1]);
    await ann.ok("update_work", revision());
    expect((await ann.ok("search_work", { query: "deadlock" })).results).toMatchObject([
      { id: "work_001", snippet: expect.stringContaining("It may deadlock.") },
    ]);
  });

  test("a title outranks a tag, which outranks content; filters and updates apply", async () => {
    const { ann, submit } = await teamOn(dialect);
    const find = finder(ann);
    await ann.ok("create_project", { id: "q", name: "Q" });
    await submit({ title: "Token", content: "stale words" });
    await submit({ metadata: { tags: ["tokens"] }, type: "doc" });
    await submit({ content: "It signs a token.", projectId: "q", draft: true });
    await submit({ content: "nothing" });
    expect(await find("TOKENS")).toEqual([1, 2, 3]);
    expect((await ann.ok("search_work", { query: "signing token" })).results).toMatchObject([
      { id: "work_003", snippet: "It signs a token." },
    ]);
    const filters = [{ projectId: "q" }, { type: "doc" }, { status: "draft" }, { limit: 1 }];
    expect(await Promise.all(filters.map((filter) => find("token", filter)))).toEqual([
      [3],
      [2],
      [3],
      [1],
    ]);
    await ann.ok("update_work", revision({ content: "fresh words" }));
    expect([await find("stale"), await find("fresh")]).toEqual([[], [1]]);
  });

  test("operators are words or nothing, and names and accents are folded", async () => {
    const { ann, submit } = await teamOn(dialect);
    const find = finder(ann);
    await submit({ content: "cats or dogs, not near\0birds; 100% it's" });
    await submit({ content: "cats HTTPAuthService retry_count café 認証サービス Привет" });
    for (const [query, found] of [
      ["cats OR dogs", [1]],
      ["cats NOT dogs", [1]],
      ["cats -dogs", [1]],
      ["NEAR(cats dogs)", [1]],
      ["cats & !birds:*", [1]],
      ['"dogs', [1]],
      ["near\0birds", [1]],
      ["100% it's", [1]],
      ["do*", []],
      ["body:cats", []],
      ["%", []],
      ["'); drop table review_items; --", []],
      ["auth service", [2]],
      ["httpauthservice", [2]],
      ["AuthService", [2]],
      ["retryCount cats", [2]],
      ["retryDogs", []],
      ["CaTs dogs", [1]],
      ["retries", [2]],
      ["CAFE привет 認証", [2]],
    ]) {
      expect(await find(query), query).toEqual(found);
    }
  });

  test("content with more words than the index holds is saved, and found by its first", async () => {
    const { ann, submit } = await teamOn(dialect);
    const words = Array.from({ length: 90_000 }, (_, n) => `w${n}x${n}`);
    await submit({ content: `${"é".repeat(5000)} ${words.join(" ")}` });
    expect(await finder(ann)("w20000x20000")).toEqual([1]);
  });

  test("among very many matches an old title still comes first, and the cut is told", async () => {
    const { storage, submit } = await teamOn(dialect);
    await submit({ title: "Cache", content: "cache" });
    const backup = JSON.parse(await exportReviews(storage));
    for (let id = 2; id <= 1100; id++) {
      backup.workItems.push({ ...backup.workItems[0], id, title: "Other" });
      backup.versions.push({ ...backup.versions[0], itemId: id });
    }
    const large = await newStorage(dialect);
    await importReviews(large, JSON.stringify(backup));
    const ann = await agentOn(large, "ann");
    const [data, note] = texts(await ann.call("search_work", { query: "cache", limit: 2 }));
    expect(idsOf(JSON.parse(data).results)).toEqual(["work_001", "work_1100"]);
    expect(note).toContain("Over 1000 items match");
  });
});
