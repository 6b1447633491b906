import { addRoadmapEntry } from "@mcp-sluice/internal/project";
import fc from "fast-check";
import { expect, test } from "vitest";
import { SEED } from "../../../test/helpers.js";
import { folder, repository } from "./repository.js";
import { serve } from "./serve.js";

const LINT = "fix_markdown_lint";
const MESSY = "#  Title\r\n\r\n### Deep\r\n";

test("changed files are fixed, after a dry run that writes nothing", async () => {
  const project = repository({ "old.md": MESSY });
  project.write({
    "new.md": `\uFEFF${MESSY}`,
    ".sluice/plans/archive/investigate-x.md": MESSY,
    ".claude/a.md": MESSY,
  });
  const { data } = await serve(project.root);
  const rules = ({ findings }) =>
    findings.map(({ file, line, message }) => `${file}:${line} ${message.slice(0, 5)}`);

  const dry = await data(LINT, { dry_run: true });
  expect([dry.fixed, rules(dry)]).toEqual([["new.md"], ["new.md:1 MD019", "new.md:3 MD001"]]);
  expect(project.read("new.md")).toBe(`\uFEFF${MESSY}`);

  const real = await data(LINT);
  expect([real.status, real.fixed, rules(real)]).toEqual([
    "failed",
    ["new.md"],
    ["new.md:3 MD001"],
  ]);
  expect(real.warnings).toEqual([expect.stringContaining(".claude/a.md")]);
  expect(project.read("new.md")).toBe("\uFEFF# Title\r\n\r\n### Deep\r\n");
  expect([project.read("old.md"), project.read(".claude/a.md")]).toEqual([MESSY, MESSY]);
});

test.each([
  "```make\nall:\n\techo hi\n```",
  "The total is price * qty * rate in cents.",
  "2024. That was late.",
  "1. One\n2. Two\n2024. That was late.",
  "#123 is the bug.",
  "```sh\n$ make\n$ make install\n```",
  "## Really?!:",
  "Index it as (rows)[0], and pad with `a `.",
  "+ A gain\n\nAnd:\n\n- A loss",
  "[kept]: https://example.com/for-later",
  "<pre>\na\n\n\nb\n</pre>",
])("with no settings, %j stays as it is while the spacing round it is fixed", async (body) => {
  const project = folder({ "a.md": `#  Title\n\n${body}\n` });
  const { data } = await serve(project.root);
  await data(LINT, { scope: "all" });
  expect(project.read("a.md")).toBe(`# Title\n\n${body}\n`);
  const { findings } = await data(LINT, { scope: "all" });
  expect(findings).toEqual([]);
});

test("the project's own markdownlint settings apply", async () => {
  const project = folder({
    ".markdownlint.jsonc": '// ours\n{ "extends": "base.yaml", "MD019": false, }',
    "base.yaml": "extends: markdownlint/style/prettier\nMD001: false\n",
    ".markdownlintignore": "vendor/\n",
    "strict/.markdownlint-cli2.yaml": "config:\n  MD019: false\n",
    ...Object.fromEntries(["a.md", "vendor/a.md", "strict/a.md"].map((name) => [name, MESSY])),
  });
  const { data, error } = await serve(project.root);
  expect(await data(LINT, { scope: "all" })).toMatchObject({
    files_checked: 2,
    fixed: [],
    findings: [{ file: "strict/a.md" }],
  });
  expect((await error(LINT, { files: ["../a.md"] })).code).toBe("PATH_REFUSED");
  expect((await error(LINT, { files: ["b.md"] })).code).toBe("NOT_FOUND");
  for (const broken of ["{ [", "extends: base.yaml", "extends: ./none.json"]) {
    project.write({ "base.yaml": broken });
    expect((await error(LINT, { files: ["a.md"] })).code).toBe("CONFIG_ERROR");
  }
});

test("a blocker never gives a clean roadmap a finding", async () => {
  const section = "Blockers (ASAP Priority)";
  const body = fc.constantFrom(
    "",
    "Text.\n\n",
    "* one\n* two\n\n",
    "1. one\n2. two\n\n",
    "```text\nx\n```\n\n",
  );
  const roadmaps = fc.sample(
    fc.tuple(fc.constantFrom(section, "Other"), body, body, fc.boolean()),
    { seed: SEED, numRuns: 40 },
  );
  const files = roadmaps.map(([title, first, second, hasMore], n) => {
    const clean =
      `# Roadmap\n\n## ${title}\n\n${first}${hasMore ? `## Later\n\n${second}` : ""}`.slice(0, -1);
    return [
      `${n}.md`,
      addRoadmapEntry(clean, section, "FIX-ASAP 0123456789: <b> http://example.com"),
    ];
  });
  const { data } = await serve(folder(Object.fromEntries(files)).root);
  expect(await data(LINT, { scope: "all" })).toMatchObject({
    files_checked: 40,
    fixed: [],
    findings: [],
  });
});
