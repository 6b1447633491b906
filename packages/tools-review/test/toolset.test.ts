import { readdirSync } from "node:fs";
import { openStorage } from "@mcp-sluice/storage";
import { expect, test } from "vitest";
import { scratchFolder, tokensOf } from "../../../test/helpers.js";
import { reviewTools } from "../src/index.js";
import { agentOn, newStorage, verdict, work } from "./team.js";

test("the built package exports just its list", async () => {
  const built = await import(new URL("../dist/index.js", import.meta.url).href);
  expect(Object.keys(built).sort()).toEqual([
    "exportReviews",
    "importReviews",
    "reviewTools",
    "stagedApproval",
  ]);
});

test("listing all 22 tools costs at most 2,700 tokens, and touches no disk", async () => {
  const stateDir = scratchFolder();
  const { listing } = await agentOn(openStorage({ stateDir }), "ann");
  const own = listing.filter((tool) => tool.name !== "read_result");
  expect(own).toHaveLength(22);
  // Titles and search hints count in the budget of the whole server, which has its own test.
  const sent = own.map(({ title: _title, _meta, ...tool }) => ({
    ...tool,
    _meta: { ..._meta, "anthropic/searchHint": undefined },
  }));
  expect(tokensOf(JSON.stringify(sent))).toBeLessThanOrEqual(2700);
  expect(readdirSync(stateDir)).toEqual([]);
});

test("every parameter that is a choice lists its values", async () => {
  const { listing } = await agentOn(openStorage({ stateDir: scratchFolder() }), "ann");
  const isChoice = /^(type|status|phase|priority|severity|eventTypes|(output_)?format)$/;
  const choices = listing
    .filter((tool) => tool.name !== "read_result")
    .flatMap((tool) => Object.entries(tool.inputSchema.properties))
    .filter(([name]) => isChoice.test(name));
  expect(choices).toHaveLength(16);
  expect(choices.filter(([, schema]) => !(schema.items ?? schema).enum)).toEqual([]);
});

test("a role lacks just the other's tools", () => {
  const namesFor = (role?) =>
    reviewTools({ storage: openStorage(), actor: "a", role }).map((tool) => tool.name);
  const lacking = (role) => namesFor().filter((name) => !namesFor(role).includes(name));
  expect(lacking("worker")).toEqual([
    "get_pending_reviews",
    "claim_review",
    "submit_review",
    "add_suggestion",
  ]);
  expect(lacking("reviewer")).toEqual([
    "submit_work",
    "get_review_feedback",
    "respond_to_review",
    "update_work",
    "mark_suggestion_resolved",
    "merge_work",
  ]);
  expect(() => namesFor("boss")).toThrow('no role "boss"');
});

test("the actor can come from each call's context", async () => {
  const tools = reviewTools({
    storage: await newStorage("sqlite"),
    actor: async ({ host }) => host,
  });
  const as = (host, name, args) => tools.find((tool) => tool.name === name).call(args, { host });
  await as("ann", "create_project", { id: "p", name: "P" });
  await as("ann", "submit_work", work());
  await expect(as("ann", "submit_review", verdict("approve"))).rejects.toThrow("their own work");
  await expect(as(undefined, "submit_review", verdict("approve"))).rejects.toThrow("actor's name");
  expect((await as("rob", "submit_review", verdict("approve"))).workItemStatus).toBe("approved");
});
