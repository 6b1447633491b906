// `sluice wrap --shell` on each app's own shell tool.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { newProject } from "./project.js";
import { build, ERROR, LOG, SHELLS } from "./shells.js";

const savedIn = (text) => /It is saved in (.+)\. Search/.exec(text)[1];

test.for(SHELLS)("in $name, the one error in 300 KB reaches the model", async (app) => {
  const place = newProject(app, { files: { "build.log": LOG } });
  app.denyRemoval(place);
  place.sluice("wrap", app.name, "--shell", "--yes");

  const { finished, output } = await place.session(function* () {
    const failed = yield app.shell(build(3));
    expect(failed.text).toContain(ERROR);
    expect(failed.text).toMatch(/^Exit code:? 3$/im);
    expect(failed.text.length).toBeLessThan(8000);
    expect(readFileSync(savedIn(failed.text), "utf8").trimEnd()).toBe(LOG);
    expect((yield app.read(savedIn(failed.text))).text).toContain("widget-1234.ts");

    // Claude Code would cut the middle out of a failure of this size.
    const shorter = yield app.shell("sleep 0.3; sed -n 2350,2650p build.log; sleep 0.3; exit 2");
    expect(shorter.text).toContain(ERROR);

    const passed = yield app.shell(build(0));
    expect(passed).toEqual({ isError: false, text: expect.stringContaining(ERROR) });

    expect((yield app.shell("rm rows.ts")).isError).toBe(true);
  });
  expect(finished, output).toBe(true);
  expect(existsSync(join(place.project, "rows.ts"))).toBe(true);
});
