import { chmodSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { numbered } from "../../../packages/tools-review/test/repository.js";
import { NARROW, photograph, scene, SOON, WORK } from "./scene.js";

test("after an update and a rename, each suggestion is at its line with its thread", async () => {
  const { repo, worker, update, suggest, open, page, problems, sees, press, lineAbove } =
    await scene({ "a.ts": numbered(90) });
  const first = numbered(90).replace("line 10\n", "ten\n");
  const metadata = { priority: "high", userRequest: "Fix src/__tests__/a.ts and src/**/*.ts" };
  await open({ "a.ts": first }, { metadata });
  await suggest(
    { title: "Refused one", location: { file: "a.ts", startLine: 10 } },
    { title: "Untouched one", location: { file: "a.ts", startLine: 40, endLine: 41 } },
    { title: "Gone one", location: { file: "a.ts", startLine: 70 } },
  );
  await sees("Untouched one");
  expect(await lineAbove("Untouched one")).toBe("line 41");
  expect(await page.locator(".noted code").allTextContents()).toEqual([
    "ten",
    "line 40",
    "line 41",
    "line 70",
  ]);
  await worker("mark_suggestion_resolved", {
    suggestionId: "sug_001",
    resolution: "rejected",
    comment: "It is safe.",
  });
  await worker("respond_to_review", {
    ...WORK,
    reviewId: "review_001",
    action: "need_discussion",
    response: "Why?",
  });
  await page.getByRole("button", { name: /Conversation/ }).click();
  await sees("Wants to discuss the review");
  expect(await page.locator(".conversation > li").count()).toBe(2);
  expect(await page.locator(".conversation .card").first().textContent()).toContain("It is safe.");

  repo.git("mv", "a.ts", "b.ts");
  await update(
    { "b.ts": `top\n${first.replace("line 70", "seventy")}` },
    { resolvedSuggestions: ["sug_002"] },
  );
  await worker("claim_review", WORK);
  await press("Show what changed");
  await sees("a.ts → b.ts");
  await page.reload();
  await sees("claimed by worker");
  expect(await page.getByLabel("Compare with").inputValue()).toBe("1");
  const heading = await page.locator(".heading").textContent();
  for (const part of ["high priority", metadata.userRequest, "+2 −1"]) {
    expect(heading).toContain(part);
  }

  for (const range of ["Since v1", "All of it"]) {
    await page.getByLabel("Compare with").selectOption(range);
    await sees(range === "All of it" ? "+3 −2" : "+2 −1");
    expect(await lineAbove("Refused one")).toBe("ten");
    expect(await lineAbove("Untouched one")).toBe("line 41");
    expect(await lineAbove("Gone one")).toBe("seventy");
    expect(await page.locator(".card").allTextContents()).toEqual([
      expect.stringMatching(/critical.*rejected.*b\.ts · line 11.*It is safe\..*Why\?/s),
      expect.stringMatching(/accepted.*lines unchanged.*Called it fixed in version 2/s),
      expect.stringMatching(/outdated.*was a\.ts · line 70 in v1.*line 70/s),
    ]);
  }
  await sees("1 open, 1 rejected, 1 accepted with lines unchanged");
  expect(await page.locator("body").textContent()).not.toMatch(/request_changes|need_discussion/);
  await photograph(page, "threads");
  await page.getByRole("button", { name: "Reply" }).first().click();
  await page.locator(".file textarea:focus").fill("It is not safe.");
  await press("Add comment");
  await sees("2 open");
  expect(await lineAbove("It is not safe.")).toBe("ten");
  await page.setViewportSize(NARROW.viewport);
  await page.emulateMedia({ colorScheme: "dark" });
  await photograph(page, "threads-narrow-dark");
  expect(problems).toEqual([]);
});

test("modes, links, line ends, hidden characters and a change in a long line are shown", async () => {
  const long = (middle) => `${"a,".repeat(10_000)}${middle}${",b".repeat(10_000)}\n`;
  const { repo, open, page } = await scene({
    bom: "x\n",
    conf: "x\n",
    crlf: "x\n",
    long: long("old"),
  });
  rmSync(join(repo.root, "conf"));
  for (const name of ["conf", "link"]) symlinkSync("../outside", join(repo.root, name));
  repo.write({ run: "x\n" });
  chmodSync(join(repo.root, "run"), 0o755);
  await open({
    bom: "\ufeffx\n",
    crlf: "x\ny\r\n",
    long: long("new"),
    "z\u200b": "is\u200bAdmin ❤️\n",
  });
  const textOf = (name) => page.getByRole("region", { name, exact: true }).textContent();
  expect(await textOf("conf")).toMatch(/was an ordinary file.*now a symbolic link/);
  expect(await textOf("link")).toContain("It is a symbolic link");
  expect(await textOf("run")).toContain("It is an executable file");
  expect(await textOf("crlf")).toContain("y‹CR›");
  expect(await page.locator(".file").last().textContent()).toMatch(
    /z‹U\+200B›.*is‹U\+200B›Admin ❤️/,
  );
  await page.getByRole("button", { name: "Whole file" }).first().click();
  expect(await textOf("bom")).toContain("‹BOM›x");

  const file = page.getByRole("region", { name: "long" });
  await file.locator(".word").first().waitFor();
  expect(await file.locator(".added .word").allTextContents()).toEqual(["new"]);
  expect((await textOf("long")).length).toBeLessThan(1000);
  await photograph(page, "git");
  await file.locator(".added code button").first().click();
  expect(await file.locator(".added code").textContent()).toBe(long("new").trim());
});

test("a load that fails says so, shows no other diff and can be tried again", async () => {
  const { update, open, url, page, sees, press } = await scene({ a: "a\n" });
  await page.goto(`${url}#work_009`);
  await sees("Work item with ID 'work_009' not found");
  await open({ a: "b\n" });
  await update({ a: "c\n" });
  await sees("The newest is version 2");
  await page.route("**/api/items/**", (route) => route.fulfill({ status: 500, body: "Broken." }));
  await press("Show what changed");
  await sees("Broken.");
  expect(await page.locator(".file").count()).toBe(0);
  expect(await page.getByRole("button", { name: /Approve/ }).isDisabled()).toBe(true);
  await page.unrouteAll();
  await press("Try again");
  await page.getByRole("button", { name: "Approve v2", disabled: false }).waitFor();
  await expect.poll(() => page.locator(".line code").allTextContents(), SOON).toEqual(["b", "c"]);
});

test("the queue leads with what needs the person, and says the truth when filtered", async () => {
  const { worker, submit, person, url, page, sees } = await scene({ a: "a\n" });
  await worker("create_project", { id: "old", name: "Old" });
  await submit({ title: "Disputed", content: "x" });
  await submit({ title: "Shelved", content: "x", projectId: "old" });
  await worker("archive_project", { projectId: "old" });
  person("request-changes", "work_001", "-m", "No.");
  await worker("respond_to_review", {
    ...WORK,
    reviewId: "review_001",
    action: "disagree",
    response: "Yes.",
  });
  for (let n = 1; n <= 112; n++) await submit({ title: `Chore ${n}`, content: "x" });
  await page.goto(url);
  await sees("Show more (13 left)");
  const titles = () => page.locator(".queue .title").allTextContents();
  expect((await titles()).slice(0, 2)).toEqual(["Disputed", "Chore 112"]);
  await expect.poll(() => page.title(), SOON).toBe("(1) Sluice review");
  await page.keyboard.press("]");
  await page.getByRole("heading", { name: "Disputed" }).waitFor();
  await page.locator(".queue [rel=next]", { hasText: "Chore 112" }).waitFor();
  await page.getByLabel("Search").fill("chore 77");
  await expect.poll(titles, SOON).toContain("Chore 77");
  await page.getByLabel("Status").selectOption("needs you");
  await sees("No work matches these filters");
  await page.getByLabel("Search").fill("");
  await page.getByRole("link", { name: /Disputed/ }).click();
  await sees("worker disagrees with a review by pat: “Yes.”");
  expect(await titles()).toEqual(["Disputed"]);
  await page.getByLabel("Status").selectOption("pending review");
  await page.getByLabel("Project").selectOption("old");
  await page.getByRole("link", { name: /Shelved.*archived/s }).click();
  await sees("Its project is archived");
});
