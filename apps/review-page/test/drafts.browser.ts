import { expect, test } from "vitest";
import { numbered } from "../../../packages/tools-review/test/repository.js";
import { photograph, scene, SOON, WORK } from "./scene.js";

test("what was typed outlasts every move, a restart and a merge", async () => {
  const { worker, submit, update, open, person, serve, stop, url, page, sees, press } = await scene(
    { a: "a\n" },
  );
  await open({ "a.ts": numbered(12) });
  await submit({ title: "Other", content: "one\n" });
  await press("Line 2");
  await page.getByLabel("Comment on line 2").fill("First draft");
  await press("Line 4");
  await page.getByLabel("Comment on line 4").fill("Second draft");
  await page.keyboard.press("Escape");
  await page.getByLabel("Your message").fill("A message");
  const typed = () => page.locator("textarea").evaluateAll((all) => all.map(({ value }) => value));
  const expectAll = () =>
    expect.poll(typed, SOON).toEqual(["First draft", "Second draft", "A message"]);

  await page.reload();
  await expectAll();
  await page.getByRole("link", { name: /Other/ }).click();
  await expect.poll(typed, SOON).toEqual([""]);
  await page.goto("about:blank");
  await page.goto(`${url}#work_001`);
  await expectAll();
  await update({ "b.ts": "b\n" });
  await press("Show what changed");
  await sees("a.ts · line 4 · v1");
  await expectAll();
  await page.getByLabel("Compare with").selectOption("All of it");
  await page.getByRole("button", { name: "Line 12" }).waitFor();
  await expectAll();

  await stop();
  await sees("The server does not answer");
  await press("Comment");
  await sees("Sending failed.");
  await photograph(page, "offline");
  const again = await serve();
  expect(again.url).toBe(url);
  await page.locator(".offline").waitFor({ state: "hidden" });
  person("approve", "work_001");
  await worker("merge_work", WORK);
  await sees("This work is merged");
  await expectAll();
  await press("Comment");
  await expect.poll(typed, SOON).toEqual(["First draft", "Second draft", ""]);
  await page.getByRole("button", { name: "Add comment" }).first().click();
  await sees("1 open, 1 not sent");
  const { reviews } = await worker("get_review_feedback", WORK);
  expect(reviews.map(({ summary }) => summary)).toEqual(["Approved.", "A message", "First draft"]);

  await again.stop();
  const renewed = await serve("--renew");
  await sees("Open the whole address");
  await page.goto(`${renewed.url}#work_001`);
  await expect.poll(typed, SOON).toEqual(["Second draft", ""]);
});

test("a comment that was begun on one version follows its line to the next", async () => {
  const { worker, update, open, page, sees, press, lineAbove } = await scene({ a: "a\n" });
  await open({ "a.ts": numbered(30) });
  await press("Line 10");
  await page.getByLabel("Comment on line 10").fill("About ten");
  await press("Line 20");
  await page.getByLabel("Comment on line 20").fill("About twenty");
  await update({ "a.ts": numbered(5, "top") + numbered(30).replace("line 20", "other") });
  await press("Show what changed");
  await page.getByLabel("Comment on line 15").press("Control+Enter");
  await sees("a.ts · line 15 · from v1");
  expect(await lineAbove("About ten")).toBe("line 10");
  expect(await page.locator(".compose").textContent()).toMatch(/outdated.*line 20/);
  await press("Add comment");
  await sees("was a.ts · line 20 in v1");
  const { reviews } = await worker("get_review_feedback", WORK);
  expect(reviews.map(({ suggestions }) => suggestions[0])).toMatchObject([
    { location: { file: "a.ts", startLine: 15, endLine: 15 } },
    { outdated: true, originalCode: "line 20" },
  ]);
});

test("a slow send says so and wipes nothing, and two clicks approve once", async () => {
  const { worker, open, page, sees, press } = await scene({ a: "a\n" });
  await open({ a: "b\n" });
  let release;
  const held = new Promise((resolve) => (release = resolve));
  await page.route("**/api/comments/*", (route) => held.then(() => route.continue()));
  const message = page.getByLabel("Your message");
  await message.fill("One.");
  await press("Comment");
  await sees("Sending…");
  await page.evaluate(() => (location.hash = ""));
  await sees("Choose work");
  await page.goBack();
  await sees("Sending…");
  await message.press("Control+Enter");
  await message.fill("One. Two.");
  await sees("The server is slow to answer");
  release();
  await expect.poll(() => message.inputValue(), SOON).toBe("Two.");

  await page.getByRole("button", { name: "Approve v1" }).dblclick();
  await page.getByRole("button", { name: "Approved v1", disabled: true }).waitFor();
  expect((await worker("get_review_feedback", WORK)).reviews).toMatchObject([
    { verdict: "comment", summary: "One." },
    { verdict: "approve", summary: "Two." },
  ]);
});

test("a Shift-click extends the draft at hand, and never moves one", async () => {
  const { open, page, press } = await scene({ "a.ts": "old\n" });
  await open({ "a.ts": numbered(12) });
  const shiftClick = (name) =>
    page.getByRole("button", { name, exact: true }).click({ modifiers: ["Shift"] });
  await press("Line 2");
  await page.getByLabel("Comment on line 2").fill("First");
  await press("Line 8");
  await page.getByLabel("Comment on line 8").fill("Second");
  await page.getByLabel("Comment on line 2").click();
  await shiftClick("Line 4");
  await page.getByLabel("Comment on line 2–4").waitFor();
  await shiftClick("Old line 1");
  const drafts = () =>
    page
      .locator(".compose textarea")
      .evaluateAll((all) => all.map(({ ariaLabel, value }) => [ariaLabel, value]));
  await expect.poll(drafts, SOON).toEqual([
    ["Comment on old line 1", ""],
    ["Comment on line 2–4", "First"],
    ["Comment on line 8", "Second"],
  ]);
});

test("typing goes on where it was when an agent's suggestion opens lines nearby", async () => {
  const { suggest, open, page, sees, press } = await scene({ "a.ts": numbered(80) });
  await open({ "a.ts": numbered(81) });
  await suggest({ title: "Far", location: { startLine: 40 } });
  await press("Line 39");
  await page.getByLabel("Comment on line 39").fill("One.");
  await page.keyboard.press("ArrowLeft");
  await suggest({ title: "Nearby", location: { startLine: 35 } });
  await sees("Nearby");
  await page.keyboard.type(" more");
  expect(await page.getByLabel("Comment on line 39").inputValue()).toBe("One more.");
});
