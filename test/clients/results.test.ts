import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { APPS, CODEX, codexScript } from "./harness/apps.js";
import { newProject, nextCallIn, numbered, serverOf } from "./project.js";

// Each has few tokens for its bytes or its lines, so the token budget alone would not cut it enough.
const TEXTS = {
  yaml: numbered(1500, (n) => `${" ".repeat(48)}key${n}: value`),
  words: numbered(5000, (n) => ["apple", "river", "stone"][n % 3]),
  prose: numbered(
    900,
    (n) => `${n}: ${"something important without anything different ".repeat(2)}`,
  ),
};

test.for(APPS)("$name shows every default page whole, from either of two proxies", async (app) => {
  const place = newProject(app);
  place.configure("--name", "one", ...serverOf(TEXTS));
  const flags = ["--read-tool-name", "read_more", "--single-block"];
  place.configure("--name", "two", ...flags, ...serverOf({ ...TEXTS, list: "[1, 2]" }));

  const { finished, output } = await place.session(function* () {
    expect(yield app.call("two", "list", {})).toEqual({
      isError: false,
      text: expect.stringContaining("[1, 2]"),
    });
    for (const [server, reader, tool] of [
      ["one", "read_result", "yaml"],
      ["one", "read_result", "words"],
      ["two", "read_more", "prose"],
    ]) {
      let shown = "";
      for (let next = [tool, {}]; next; ) {
        const { text } = yield app.call(server, ...next);
        const page = text
          .replace(/^(?:Script completed[^]*?Output:\n\n|<untrusted_context>\n)/, "")
          .replace(/\n?(?:<\/untrusted_context>[^]*|\[OUTPUT TRUNCATED[^]*)$/, "");
        shown += `${page}\n`;
        next = nextCallIn(text);
        expect(next?.[0] ?? reader).toBe(reader);
      }
      expect(shown.split(/\s+/).filter(Boolean)).toEqual(TEXTS[tool].split(/\s+/).filter(Boolean));
    }
  });
  expect(finished, output).toBe(true);
});

test("the documented script gives Codex a whole result as JSON", async () => {
  const page = readFileSync(new URL("../../docs/schemas-and-clients.md", import.meta.url), "utf8");
  const [, script] = /```js\n([^]*?)```/.exec(page);
  const rows = Array.from({ length: 9000 }, (_, id) => ({ id, title: `Issue ${id} é` }));
  const place = newProject(CODEX);
  place.configure("--name", "github", ...serverOf({ list_issues: JSON.stringify(rows) }));

  const { finished, output } = await place.session(function* () {
    const { text } = yield codexScript(
      `${script}\ntext(JSON.stringify([issues.length, issues.at(-1)]))`,
    );
    expect(text).toContain(JSON.stringify([9000, rows.at(-1)]));
  });
  expect(finished, output).toBe(true);
});
