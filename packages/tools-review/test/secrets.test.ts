import { expect, test } from "vitest";
import { texts } from "../../../test/helpers.js";
import { openDesk } from "../src/private.js";
import { idea, revision, teamOn, verdict, WORK } from "./team.js";

const TOKEN = `ghp_${"aB3".repeat(12)}`;
const KEY_LINE = "MIIEvQ0b".repeat(8);
const KEY = ["-----BEGIN PRIVATE KEY-----", KEY_LINE, KEY_LINE, "-----END PRIVATE KEY-----"];
const CONTENT = [`deploy("${TOKEN}");`, ...KEY, "const token = config.token;", ""].join("\n");

test("no tool gives an agent a secret that is in the work, and the person sees it", async () => {
  const { storage, ann, rob, submit } = await teamOn("sqlite");
  await submit({ content: CONTENT });
  const suggestions = [1, 3].map((startLine) => idea({ location: { startLine } }));
  await rob.ok("submit_review", verdict("comment", { suggestions }));
  await ann.ok("update_work", revision({ content: `deploy("${TOKEN}", 2);\n` }));

  for (const [name, args] of [
    ["get_work_detail", WORK],
    ["get_work_detail", { ...WORK, version: 1 }],
    ["get_work_detail", { ...WORK, diffFromVersion: 1 }],
    ["get_work_detail", { ...WORK, includeHistory: true }],
    ["get_project_context", { projectId: "p" }],
    ["get_project_context", { projectId: "p", includeContent: true }],
    ["get_review_feedback", WORK],
    ["get_conversation", { ...WORK, format: "detailed" }],
    ["get_conversation", { ...WORK, output_format: "markdown" }],
    ["search_work", { query: "deploy" }],
  ]) {
    const answer = texts(await rob.call(name, args)).join("\n");
    expect(answer, name).toContain("[REDACTED]");
    expect(answer, name).not.toMatch(/ghp_|MIIE/);
  }
  const pat = await openDesk(storage, "pat");
  expect((await pat.view(WORK.workItemId, { version: 1 })).text).toBe(CONTENT);
});

test("a masked diff keeps every line, also after a key that has no end", async () => {
  const { ann, rob, submit } = await teamOn("sqlite");
  await submit({ content: "password: abc\n" });
  const lines = ["password: xyz", KEY[0], KEY_LINE, 'run("\u001b[2J");', ""];
  await ann.ok("update_work", revision({ content: lines.join("\n") }));
  const [data, ...notes] = texts(
    await rob.call("get_work_detail", { ...WORK, diffFromVersion: 1 }),
  );
  expect(JSON.parse(data).workItem.diff.split("\n").slice(3)).toEqual([
    "-password: [REDACTED]",
    "+password: [REDACTED]",
    `+${KEY[0]}`,
    "+[REDACTED]",
    `+${lines[3]}`,
    "",
  ]);
  expect(notes.join("")).toContain("in 3 lines");
});

test("a masked copy is not saved over the real text, but the mark itself may be written", async () => {
  const { ann, submit } = await teamOn("sqlite");
  await submit({ content: `We log [REDACTED].\n${CONTENT}` });
  const { content } = (await ann.ok("get_work_detail", WORK)).workItem;
  const { message } = await ann.refused("update_work", revision({ content: `${content}more\n` }));
  expect(message).toContain("Line 2 has [REDACTED]");
  await ann.ok("update_work", revision({ content: 'We log [REDACTED].\ndeploy("<token>");\n' }));
});
