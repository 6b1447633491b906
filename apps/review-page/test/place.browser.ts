import { expect, test } from "vitest";
import { numbered } from "../../../packages/tools-review/test/repository.js";
import { NARROW, photograph, scene, SOON } from "./scene.js";

const NAMES = ["a.ts", "b.ts", "c.ts", "d.ts"];
const filesOf = (edit) =>
  Object.fromEntries(NAMES.map((name) => [name, edit(numbered(900, name))]));
const BEFORE = filesOf((text) => text);
const AFTER = filesOf((text) => text.replace(/ ([3-8]00)\n/g, " $1 changed\n"));

const topOf = async (locator) => Math.round((await locator.boundingBox()).y);

/** In Firefox, Playwright's own click first scrolls its target to the middle of the window. */
async function clickInPlace(within, name) {
  const { x, y } = await within.getByRole("button", { name }).first().boundingBox();
  await within.page().mouse.click(x + 8, y + 8);
}

test("context, the whole file, folding and a reload leave the reader where they were", async () => {
  const { update, suggest, open, page, sees } = await scene(BEFORE);
  await open(AFTER);
  await suggest({ title: "Look", location: { file: "d.ts", startLine: 300 } });
  const list = page.getByRole("navigation", { name: "Files" });
  const [b, c] = ["b.ts", "c.ts"].map((name) => page.getByRole("region", { name }));
  await list.getByTitle("1 comment").waitFor();
  await list.getByRole("button", { name: "b.ts" }).click();
  const changed = b.locator(".line.added").first();
  const top = await topOf(changed);
  await clickInPlace(b, "Whole file");
  await b.getByText("b.ts 296").waitFor();
  expect(Math.abs((await topOf(changed)) - top)).toBeLessThan(3);
  await clickInPlace(b, "Whole file");
  await b.getByRole("button", { name: "Show 296 lines" }).waitFor();
  expect(Math.abs((await topOf(changed)) - top)).toBeLessThan(3);

  await clickInPlace(b, "↓ 20 more");
  await b.getByRole("button", { name: "Line 323", exact: true }).waitFor();
  expect(await b.getByText("b.ts 324").count()).toBe(0);
  expect(Math.abs((await topOf(changed)) - top)).toBeLessThan(3);

  await page.evaluate(() => window.scrollBy(0, 700));
  await photograph(page, "place");
  await page.keyboard.press("r");
  await list.getByTitle("Read").waitFor();
  expect(await topOf(c)).toBeGreaterThan(46);
  expect(await topOf(c)).toBeLessThan(150);
  for (const bar of [list, page.locator(".toolbar")]) {
    expect(await topOf(bar)).toBeGreaterThanOrEqual(0);
  }

  await page.evaluate(() => window.scrollBy(0, 400));
  await list.locator("[aria-current]").getByText("c.ts").waitFor();
  const before = await topOf(c);
  await page.reload();
  await sees("Files 1/4");
  await expect.poll(() => topOf(c), SOON).toBe(before);
  await update({ "b.ts": "again\n" });
  await page.getByRole("button", { name: "Show what changed" }).click();
  await b.getByLabel("Read").check();
  await page.getByLabel("Compare with").selectOption("All of it");
  await sees("Files 0/4");
});

test("keys go on from a search and a verdict, and the list reaches the last of many files", async () => {
  const names = Array.from({ length: 80 }, (_, n) => `f${n + 10}.ts`);
  const { open, page } = await scene({ a: "a\n" });
  await open(Object.fromEntries(names.map((name) => [name, numbered(9, `in ${name}`)])));
  const fileInFocus = async () =>
    names.indexOf(await page.locator(".file:focus-within").getAttribute("data-path"));
  await page.evaluate(() => window.find("in f50.ts 5"));
  await page.getByRole("region", { name: "f50.ts" }).locator(".gutter").first().waitFor();
  await page.keyboard.press("j");
  const found = await fileInFocus();
  expect(Math.abs(found - names.indexOf("f50.ts"))).toBeLessThan(4);
  await clickInPlace(page.locator("footer"), "Approve v1");
  await page.getByRole("button", { name: "Approved v1" }).waitFor();
  await page.keyboard.press("n");
  expect(Math.abs((await fileInFocus()) - found)).toBeLessThan(2);

  const list = page.getByRole("navigation", { name: "Files" });
  await list.getByText("80 files").waitFor();
  await photograph(page, "many-files");
  await list.getByRole("button", { name: "f89.ts" }).click();
  expect(await fileInFocus()).toBe(79);
});

test("in a narrow window, keys work at once and move from what is on screen", async () => {
  const { submit, repo, url, page, sees, press } = await scene(BEFORE, NARROW);
  await submit({ title: "Older", content: "old\n" });
  repo.stage(AFTER);
  await submit({ title: "Newer", gitDiff: "staged" });
  await page.goto(`${url}#work_002`);
  await sees("a.ts 300 changed");
  const focused = page.locator(":focus");
  const scrolled = () => page.evaluate(() => Math.round(window.scrollY));
  expect(await page.locator(".line.removed .gutter").first().innerText()).toContain("300");

  await page.keyboard.press("Space");
  await expect.poll(scrolled, SOON).toBeGreaterThan(400);
  await page.keyboard.press("PageDown");
  await expect.poll(scrolled, SOON).toBeGreaterThan(900);
  await page.keyboard.press("End");
  await expect.poll(scrolled, SOON).toBeGreaterThan(3000);
  await page
    .getByRole("region", { name: "d.ts" })
    .getByRole("button", { name: "Line 800", exact: true })
    .waitFor();
  await page.keyboard.press("j");
  expect(await focused.locator("xpath=..").textContent()).toContain("d.ts");

  await press("Files 0/4");
  await photograph(page, "files-narrow");
  await page
    .getByRole("navigation", { name: "Files" })
    .getByRole("button", { name: "b.ts" })
    .click();
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: /b\.ts/, expanded: false }).waitFor();
  await page.getByRole("region", { name: "c.ts" }).locator(".gutter").first().waitFor();
  await page.keyboard.press("j");
  expect(await focused.locator("xpath=..").textContent()).toContain("c.ts 297");
  await page.keyboard.press("n");
  expect(await focused.textContent()).toContain("d.ts");

  await press("Side by side");
  await page.locator(".split").first().waitFor();
  await press("Side by side");
  await page.locator(".split").first().waitFor({ state: "detached" });
  await page.keyboard.press("]");
  await page.getByRole("heading", { name: "Older" }).waitFor();
});
