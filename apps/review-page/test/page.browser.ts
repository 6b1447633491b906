import { expect, test } from "vitest";
import { numbered } from "../../../packages/tools-review/test/repository.js";
import { DIALECTS } from "../../../packages/storage/test/databases.js";
import { NARROW, photograph, scene, WORK } from "./scene.js";
import { AFTER, BEFORE } from "./shop.js";

const MARKUP = `<img src=x onerror="document.title='hit'"><script>document.title='hit'</script>`;

// The worker and the reviewer are server processes of their own, on PostgreSQL if one is at hand.
test(`on ${DIALECTS.at(-1)}, a person follows a change live, comments, refuses it and approves its update`, async () => {
  const { repo, agent, worker, submit, url, page, problems, sees, press } = await scene(BEFORE, {
    dialect: DIALECTS.at(-1),
  });
  await page.goto(url);
  await sees("No work is open");
  await photograph(page, "empty");

  await submit({ title: "Plan the returns flow", content: "# Returns\n\nWithin 30 days.\n" });
  repo.git("switch", "--quiet", "--create", "discounts");
  repo.git("mv", "docs/cart.md", "docs/checkout.md");
  repo.stage(AFTER);
  const description = "Adds discount codes. `total` now takes an **optional** code.";
  await submit({ title: "Apply discount codes at checkout", description, gitDiff: "staged" });
  const item = { workItemId: "work_002" };
  await page.getByRole("link", { name: /Apply discount/ }).click();
  const suggestion = {
    type: "bug",
    severity: "major",
    title: "The total can hold a fraction of a cent",
    explanation: "15% off 999 cents is `849.15`, which the payment service refuses.",
    location: { file: "src/cart.ts", startLine: 11 },
    suggestedContent: "return Math.round(sum * (1 - discountFor(code)));",
  };
  const reviewer = await agent("reviewer");
  await reviewer("submit_review", {
    ...item,
    verdict: "comment",
    summary: "One bug.",
    suggestions: [suggestion],
  });
  await sees(suggestion.title);
  const above = page.locator(".row:has(+ .notes)");
  expect(await above.textContent()).toContain("return sum * (1 - discountFor(code));");

  const file = page.getByRole("region", { name: "src/discounts.ts" });
  await file.getByRole("button", { name: "Line 4", exact: true }).click();
  await page.keyboard.type("Should codes ignore case?");
  await file.getByRole("button", { name: "Line 5", exact: true }).click({ modifiers: ["Shift"] });
  await press("Add comment");
  await sees("src/discounts.ts · line 4–5");
  await page.getByLabel("Your message").fill("Round the total, please.");
  await press("Request changes");
  await page.locator("main .badge.changes_requested").waitFor();
  await page.evaluate(() => window.scrollTo(0, 0));
  await photograph(page, "review-page");
  expect((await worker("get_review_feedback", item)).reviews.slice(1)).toMatchObject([
    {
      reviewerId: "pat",
      role: "person",
      suggestions: [
        {
          explanation: "Should codes ignore case?",
          location: { file: "src/discounts.ts", startLine: 4, endLine: 5 },
        },
      ],
    },
    { verdict: "request_changes" },
  ]);

  repo.stage({
    "src/cart.ts": AFTER["src/cart.ts"].replace(/return (sum.*);/, "return Math.round($1);"),
  });
  await worker("update_work", { ...item, gitDiff: "staged", changeDescription: "Rounded." });
  await worker("mark_suggestion_resolved", {
    suggestionId: "sug_001",
    resolution: "accepted",
    comment: "Good catch.",
  });
  await sees("The newest is version 2");
  expect(await page.getByRole("button", { name: "Approve v1" }).isDisabled()).toBe(true);
  await press("Show what changed");
  await page.getByRole("button", { name: "Approve v2" }).waitFor();
  await press("Side by side");
  await page.locator(".split .line.added").waitFor();
  expect(await page.locator(".line:is(.added, .removed) code").allTextContents()).toEqual([
    "  return sum * (1 - discountFor(code));",
    "  return Math.round(sum * (1 - discountFor(code)));",
  ]);
  expect(await page.getByText("import { discountFor }").count()).toBe(0);
  await press("Whole file");
  await sees("import { discountFor }");
  await page.emulateMedia({ colorScheme: "dark" });
  await photograph(page, "dark");
  expect((await worker("merge_work", item)).error.code).toBe("PERMISSION_DENIED");
  await press("Approve v2");
  await page.locator("main .badge.approved").waitFor();
  await worker("merge_work", item);
  await sees("This work is merged");
  await page.getByRole("button", { name: /Conversation/ }).click();
  await sees("Rounded.");
  await photograph(page, "conversation");
  expect(problems).toEqual([]);
});

test("markup in titles, paths, diffs and comments stays text, in a narrow window", async () => {
  const { repo, agent, submit, url, page, problems, sees } = await scene({ a: "a\n" }, NARROW);
  const path = "<b onclick=x>.html";
  repo.stage({ [path]: `${MARKUP}\n${"long".repeat(60)}\nadmin\u202e // user\n` });
  const prose = `${MARKUP} [a](javascript:alert(1)) ![b](/pixel.png) **bold**`;
  await submit({ title: MARKUP, description: prose, gitDiff: "staged" });
  const suggestions = [
    {
      type: "bug",
      severity: "info",
      title: `T${MARKUP}`,
      explanation: prose,
      suggestedContent: MARKUP,
      location: { file: path, startLine: 1 },
    },
  ];
  await (await agent("<i>rob</i>"))("submit_review", {
    ...WORK,
    verdict: "comment",
    summary: `S${prose}`,
    suggestions,
  });
  await page.goto(`${url}#work_001`);
  await sees("admin‹U+202E› // user");
  await photograph(page, "narrow");
  expect(await page.locator("h1").textContent()).toBe(MARKUP);
  expect(await page.locator(".line code").first().textContent()).toBe(MARKUP);
  const overflow = (box) => box.scrollWidth - box.clientWidth;
  expect(await page.locator("html").evaluate(overflow)).toBe(0);
  await page.getByRole("button", { name: /Conversation/ }).click();
  await sees("<i>rob</i>");
  expect(await page.locator(".conversation .prose").first().textContent()).toContain(MARKUP);
  expect(await page.locator(".conversation .prose strong").count()).toBe(2);
  expect(await page.locator("body :is(img, script, b, .prose a)").count()).toBe(0);
  expect(await page.title()).toBe("Sluice review");
  await page.getByRole("link", { name: "← Queue" }).click();
  await sees("work_001 · v1");
  expect(problems).toEqual([]);
});

test("a 5,000-line diff draws only what is near, and is reviewed by keyboard alone", async () => {
  const { repo, worker, submit, url, page, sees } = await scene({ "z.ts": "const last = 1;\n" });
  repo.stage({ "big.ts": numbered(5000, "export const value ="), "z.ts": "const last = 2;\n" });
  await submit({ title: "Large", gitDiff: "staged" });
  await page.goto(url);
  await sees("Large");
  const keys = async (...names) => {
    for (const name of names) await page.keyboard.press(name);
  };
  await keys("]");
  await page.locator(".line").first().waitFor();
  expect(await page.locator(".line").count()).toBeLessThan(500);
  expect(await page.locator(".changes").textContent()).toContain("export const value = 5000");

  await keys("n", "n");
  await page.getByRole("button", { name: "Old line 1" }).waitFor();
  await keys("j", "Enter");
  await page.getByLabel("Comment on old line 1").waitFor();
  await page.keyboard.type("Keep one");
  await keys("Control+Enter");
  await sees("z.ts · old line 1");
  await keys("v", "Tab", "Enter");
  await page.locator("main .badge.approved").waitFor();
  expect((await worker("get_review_feedback", WORK)).reviews[0].suggestions).toMatchObject([
    { explanation: "Keep one", location: { file: "z.ts", side: "old", startLine: 1 } },
  ]);
});
