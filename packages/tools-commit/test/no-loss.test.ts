// Fixers run over generated repositories, and every line of work is found afterwards.
import { chmodSync, lstatSync, readlinkSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { SEED } from "../../../test/helpers.js";
import { runCommitProcedure } from "../src/index.js";
import { expectNoLoss, FIX, scenarios, setUp, STRIP } from "./generated.js";
import { config, repository } from "./repository.js";

const commit = ({ root }, options = {}) =>
  runCommitProcedure({ root, message: "Change", ...options });
const lines = (first, last) => `${first}\n1\n2\n3\n${last}\n`;

test.for(fc.sample(scenarios, { seed: SEED, numRuns: 16 }))(
  "no work is lost in generated repository %#",
  async (scenario) => {
    const made = setUp(scenario);
    await commit(made.project);
    expectNoLoss(made);
    expect(made.project.git("cat-file", "--filters", "HEAD:0.txt")).toMatch(/^tidy staged/);
  },
);

test.each([
  ["apart from the fix", lines("messy", "OUT kept"), lines("tidy", "OUT kept"), ""],
  ["beside the fix", "messy\nOUT kept\n", "messy\nOUT kept\n", "Only the staged version"],
])("lines that a clean filter hides stay, %s", async (_, before, after, remark) => {
  const project = repository({ ...config({ format: FIX }), ".gitattributes": "*.txt filter=out" });
  project.git("config", "filter.out.clean", STRIP);
  project.stage({ "a.txt": before });
  const { steps } = await commit(project);
  expect(project.read("a.txt")).toBe(after);
  expect(project.git("show", "HEAD:a.txt")).toMatch(/^tidy\n[123\n]*$/);
  expect(steps[1].detail).toContain(remark);
});

test("a check that should only read cannot reach lines that a filter hides", async () => {
  const tests = ["sh", "-c", "echo x > a.txt"];
  const project = repository({ ...config({ tests }), ".gitattributes": "*.txt filter=out" });
  project.git("config", "filter.out.clean", STRIP);
  project.stage({ "a.txt": "a\nOUT kept\n" });
  await expect(commit(project)).rejects.toThrow("a.txt changed while tests ran");
  expect(project.read("a.txt")).toBe("a\nOUT kept\n");
});

test.each(["\n", "\r\n"])("a fix is merged into a half-staged file with %j", async (end) => {
  const project = repository({ ...config({ format: FIX }), ".gitattributes": "* text=auto" });
  project.stage({ "a.txt": lines("messy", "old").replaceAll("\n", end) });
  project.write({ "a.txt": lines("messy", "new").replaceAll("\n", end) });
  await commit(project);
  expect(project.read("a.txt")).toBe(lines("tidy", "new").replaceAll("\n", end));
  expect(project.git("diff", "-U0").match(/^[-+]\w+/gm)).toEqual(["-old", "+new"]);
});

test("a fixer's change of mode reaches the file, and a link stays as it is", async () => {
  const project = repository(config({ format: ["chmod", "+x", "a.sh"] }));
  project.write({ "a.sh": "a" });
  chmodSync(join(project.root, "a.sh"), 0o640);
  symlinkSync(join(project.root, "a.sh"), join(project.root, "link"));
  project.git("add", "--all");
  await commit(project);
  expect(lstatSync(join(project.root, "a.sh")).mode & 0o777).toBe(0o750);
  expect(project.git("show", "HEAD:link")).toBe(readlinkSync(join(project.root, "link")));
  expect(project.git("status", "--short")).toBe("");
});

test("the copy is used again, and keeps nothing of the run before", async () => {
  const script = "pwd; cat a.txt old.txt; ls -A; echo junk | tee junk old.txt >/dev/null; exit 1";
  const project = repository({
    ...config({ format: ["sh", "-c", `pwd -P | tr / _; ${script}`] }),
    ".gitignore": ".env\n",
    "old.txt": "old\n",
  });
  project.stage({ "a.txt": "one\n", "gone.txt": "" });
  project.write({ ".env": "" });
  const outputs = [await commit(project).catch(({ message }) => message)];
  project.git("rm", "-f", "gone.txt");
  project.git("clean", "-fx");
  project.stage({ "a.txt": "two\n" });
  outputs.push(await commit(project).catch(({ message }) => message));

  const [first, second] = outputs.map((output) => output.split("\n").slice(2));
  expect(second[0]).toBe(first[0]);
  expect(first).toContain(".env");
  expect(second.slice(2).sort().join(" ")).toBe(
    ".git .gitignore a.txt old old.txt sluice.config.json two",
  );
});

test("with a split index, a check can call git", async () => {
  const project = repository(config({ tests: ["git", "diff", "--cached", "--check"] }));
  project.git("config", "core.splitIndex", "true");
  project.stage({ "a.txt": "a\n" });
  project.write({ untracked: "" });
  await commit(project);
  expect(project.commits()).toBe(2);
});

test("`all` stages tracked files, and a failure puts the index back", async () => {
  const project = repository({ ...config({ tests: ["test", "-e", "ok"] }), "a.txt": "a" });
  project.stage({ "a.txt": "half" });
  project.write({ "a.txt": "whole", "meant.txt": "", "untracked.txt": "" });
  project.git("add", "--intent-to-add", "meant.txt");
  const before = project.git("status", "--short");
  await expect(commit(project, { all: true })).rejects.toMatchObject({ code: "CHECK_FAILED" });
  expect([project.git("status", "--short"), project.git("show", ":a.txt")]).toEqual([
    before,
    "half",
  ]);

  project.stage({ ok: "" });
  await commit(project, { all: true });
  expect(project.git("status", "--short")).toBe("?? untracked.txt\n");
});
