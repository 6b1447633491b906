import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { chromium, firefox } from "playwright-core";
import { afterAll, beforeAll, onTestFinished } from "vitest";
import which from "which";
import { environmentFor, newDatabase } from "../../../packages/storage/test/databases.js";
import { newRepository } from "../../../packages/tools-review/test/repository.js";
import { CLI, launch, sluice } from "../../../test/cli.js";
import { texts } from "../../../test/helpers.js";

export const WORK = { workItemId: "work_001" };
export const SOON = { timeout: 20_000 };
export const NARROW = { viewport: { width: 390, height: 800 } };

let browser;
beforeAll(async () => {
  const { SLUICE_FIREFOX, SLUICE_CHROMIUM = "chromium" } = process.env;
  const executablePath = await which(SLUICE_FIREFOX ?? SLUICE_CHROMIUM);
  // This channel drives an ordinary Firefox, where the default needs Playwright's own build.
  // Playwright is pinned, since 1.66 sends a command that Debian's Firefox 153 does not know.
  browser = await (SLUICE_FIREFOX
    ? firefox.launch({ executablePath, channel: "moz-firefox" })
    : chromium.launch({ executablePath }));
});
afterAll(() => browser?.close());

/** A repository, an agent's server on it, and the person's page on the same database. */
export async function scene(
  files,
  { dialect = "sqlite", viewport = { width: 1280, height: 900 } } = {},
) {
  const repo = newRepository(files);
  const env = environmentFor(await newDatabase(dialect));
  const agent = async (actor) => {
    const { call } = await launch(
      ["--tools", "review", "--root", repo.root, "--actor", actor],
      env,
    );
    return async (name, args) => JSON.parse(texts(await call(name, args))[0]);
  };
  const serve = async (...flags) => {
    const server = spawn(process.execPath, [CLI, "review", "ui", "--actor", "pat", ...flags], {
      env: { ...process.env, ...env },
    });
    const ended = once(server, "exit");
    const stop = async () => {
      server.kill();
      await ended;
    };
    onTestFinished(stop);
    return { url: String(await once(server.stdout, "data")).trim(), stop };
  };
  const [worker, { url, stop }, page] = await Promise.all([
    agent("worker"),
    serve(),
    browser.newPage({ viewport }),
  ]);
  onTestFinished(() => page.close());
  // One server then does for both agents, wherever a test is not about who said what.
  await worker("create_project", { id: "shop", name: "Shop", settings: { allowSelfReview: true } });
  const submit = (fields) =>
    worker("submit_work", { projectId: "shop", type: "code", phase: "development", ...fields });
  const update = (staged, fields?) => {
    repo.stage(staged);
    return worker("update_work", {
      ...WORK,
      gitDiff: "staged",
      changeDescription: "More.",
      ...fields,
    });
  };
  const suggest = (...suggestions) =>
    worker("submit_review", {
      ...WORK,
      verdict: "comment",
      summary: "Have a look.",
      suggestions: suggestions.map((each) => ({
        type: "bug",
        severity: "critical",
        explanation: "It breaks.",
        ...each,
      })),
    });
  const person = (...args) => sluice(["review", ...args, "--actor", "pat"], { env });

  page.setDefaultTimeout(20_000);
  const problems = [];
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (line) => line.type() === "error" && problems.push(line.text()));
  page.on("request", (request) => request.url().startsWith(url) || problems.push(request.url()));
  const sees = (text) => page.getByText(text).filter({ visible: true }).first().waitFor();
  const press = (name) => page.getByRole("button", { name, exact: true }).click();
  /** Submits these files as work_001, and opens it. */
  const open = async (staged, fields?) => {
    repo.stage(staged);
    await submit({ title: "A change", gitDiff: "staged", ...fields });
    await page.goto(`${url}#work_001`);
    await page.locator(".file").first().waitFor();
  };
  /** The text of the line under which a card with this text stands. */
  const lineAbove = (text) =>
    page
      .locator(".row:has(+ .notes)")
      .filter({ has: page.locator("xpath=following-sibling::*[1]").getByText(text) })
      .locator("code")
      .last()
      .textContent();
  const agents = { agent, worker, submit, update, suggest };
  return {
    repo,
    ...agents,
    person,
    serve,
    stop,
    url,
    page,
    problems,
    sees,
    press,
    open,
    lineAbove,
  };
}

/**
 * Saves a picture when SLUICE_SCREENSHOTS names a folder. In Firefox, Playwright adds a style for it
 * that the page refuses, which fails the tests that look at `problems`.
 */
export async function photograph(page, name) {
  const folder = process.env.SLUICE_SCREENSHOTS;
  if (folder) await page.screenshot({ path: join(folder, `${name}.png`) });
}
