// What `sluice wrap --shell` must leave as it is.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { GEMINI_CLI } from "./harness/apps.js";
import { newProject } from "./project.js";
import { build, geminiRule, LOG, SHELLS } from "./shells.js";

test.for(SHELLS)("in $name, all else is as it is without Sluice", async (app) => {
  const place = newProject(app, { files: { "build.log": LOG } });
  app.denyRemoval(place);
  const commands = [
    "sleep 0.3; echo small; sleep 0.3",
    "sleep 0.3; set -eux; head -n 50 build.log >/dev/null; sleep 0.3; (exit 7)",
    "sleep 0.3; head -n 300 build.log | diff - <(sleep 0.3)",
    "rm rows.ts",
    "exec >mine.log; cat build.log; exit 1",
  ];
  async function results() {
    const told = [];
    await place.session(function* () {
      for (const command of commands) told.push(yield app.shell(command));
    });
    // Gemini CLI names the process, and traces a file of its own under `set -x`.
    return JSON.stringify(told).replace(/PGID: \d+|gemini-shell-\w+/g, "");
  }
  const before = await results();
  place.sluice("wrap", app.name, "--shell", "--yes");
  expect(before).toContain("small");
  expect(await results()).toBe(before);
  expect(readFileSync(join(place.project, "mine.log"), "utf8")).toBe(LOG);
});

test("where Gemini CLI may not read files, the output stays as it is", async () => {
  const place = newProject(GEMINI_CLI, { files: { "build.log": LOG } });
  geminiRule(place.home, 'toolName = "read_file"');
  place.sluice("wrap", "gemini-cli", "--shell", "--yes");
  const { finished, output } = await place.session(function* () {
    expect((yield GEMINI_CLI.shell(build(3))).text).toMatch(/widget-4999[^]*Exit Code: 3/);
  });
  expect(finished, output).toBe(true);
});

test.for(SHELLS)("in $name, output still arrives once the hook's Node is gone", async (app) => {
  const place = newProject(app, { files: { "build.log": LOG } });
  place.sluice("wrap", app.name, "--shell", "--yes");
  const file = join(place.home, app.hookFile);
  writeFileSync(file, readFileSync(file, "utf8").replaceAll(process.execPath, "/gone/node"));
  const { finished, output } = await place.session(function* () {
    const small = yield app.shell("sleep 0.3; echo $((6 * 7)) apples; sleep 0.3");
    expect(small).toEqual({ isError: false, text: expect.stringContaining("42 apples") });
    const { text } = yield app.shell(build(3));
    expect(text).toContain("Compiling module");
    expect(text).not.toContain("Search it");
  });
  expect(finished, output).toBe(true);
});
