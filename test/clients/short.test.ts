// One session for each app. CI runs this file, wrap.test.ts and shell.test.ts.
import { expect, test } from "vitest";
import { APPS } from "./harness/apps.js";
import { newProject, nextCallIn, numbered, serverOf } from "./project.js";

const PROSE = numbered(
  600,
  (n) => `${n}: ${"there would probably always be another question ".repeat(2)}`,
);

test.for(APPS)(
  "in $name, the entry connects, a write runs and results arrive whole",
  async (app) => {
    const place = newProject(app);
    place.configure();
    place.configure("--name", "docs", ...serverOf({ prose: PROSE }));

    const { finished, output } = await place.session(function* () {
      const project = { id: "shop", name: "Shop", jq_filter: "keys | length > 0" };
      const created = yield app.call("sluice", "create_project", project);
      expect(created).toEqual({ isError: false, text: expect.stringMatching(/^true$/m) });

      for (const [jq_filter, expected] of [
        [".results | length", /^1$/m],
        ["[.results[].file]", /rows\.ts/],
      ]) {
        const args = { query: "fit rows", jq_filter, output_format: "json" };
        const found = yield app.call("sluice", "search_code", args);
        expect(found).toEqual({ isError: false, text: expect.stringMatching(expected) });
      }

      let page = yield app.call("docs", "prose", {});
      const lines = page.text.split("\n");
      while (nextCallIn(page.text)) {
        page = yield app.call("docs", ...nextCallIn(page.text));
        lines.push(...page.text.split("\n"));
      }
      expect(PROSE.split("\n").filter((line) => !lines.includes(line))).toEqual([]);
    });
    expect(finished, output).toBe(true);
  },
);
