// Under requireApproval, the commits that git makes from other commits.
import { expect, onTestFinished, test, vi } from "vitest";
import { config, repository } from "../../../packages/tools-commit/test/repository.js";
import { launch, sluice } from "../../../test/cli.js";
import { scratchFolder } from "../../../test/helpers.js";

const SETTINGS = config({}, { requireApproval: true });
const LINES = "1\n2\n3\n4\n5\n6\n7\n8\n9\n";

/** `main` is checked out, and has moved on since `side` got a commit that nobody reviewed. */
function diverged(settings = SETTINGS, change = { "side.txt": "side\n" }) {
  vi.stubEnv("SLUICE_HOME", scratchFolder());
  onTestFinished(() => void vi.unstubAllEnvs());
  const project = repository({ ...settings, "lines.txt": LINES });
  project.git("branch", "-M", "main");
  sluice(["hook", "install", "--checks", "--agent", "codex"], { cwd: project.root });
  project.git("switch", "-c", "side");
  project.stage(change);
  project.git("commit", "--no-verify", "-m", "Side");
  project.git("switch", "main");
  project.stage({ "lines.txt": LINES.replace("1", "one") });
  project.git("commit", "--no-verify", "-m", "Main");
  return project;
}

async function approve({ root }, gitDiff) {
  const { call } = await launch(["--root", root, "--actor", "agent"]);
  await call("create_project", { id: "shop", name: "Shop" });
  const work = { projectId: "shop", type: "code", phase: "development", title: "Add" };
  await call("submit_work", { ...work, gitDiff });
  expect(sluice(["review", "approve", "work_001", "--actor", "pat"]).status).toBe(0);
}

const subject = (project) => project.git("log", "-1", "--format=%s").trim();

test("a merge, a cherry-pick, a revert and a patch all stop without approval", () => {
  const project = diverged();
  project.write({ ".git/side.patch": project.git("format-patch", "--stdout", "-1", "side") });
  for (const [command, ...args] of [
    ["merge", "--no-ff", "side"],
    ["cherry-pick", "side"],
    ["revert", "--no-edit", "HEAD"],
    ["am", ".git/side.patch"],
  ]) {
    expect(() => project.git(command, ...args)).toThrow("APPROVAL_REQUIRED");
    expect(subject(project)).toBe("Main");
    project.git("reset", "--hard");
  }
});

test("a stopped merge goes on once its result is approved", async () => {
  const project = diverged(SETTINGS, { "lines.txt": LINES.replace("9", "nine") });
  expect(() => project.git("merge", "side")).toThrow("APPROVAL_REQUIRED");
  await approve(project, "staged");
  expect(sluice(["commit", "-m", "Join"], { cwd: project.root }).status).toBe(0);
  expect(project.git("log", "-1", "--format=%p").split(" ")).toHaveLength(2);
});

test("approved work is picked and merged at once", async () => {
  const project = diverged();
  await approve(project, "main...side");
  project.git("cherry-pick", "side");
  expect(subject(project)).toBe("Side");
  project.git("reset", "--hard", "HEAD~");
  project.git("merge", "--no-ff", "-m", "Join", "side");
  expect(subject(project)).toBe("Join");
});

test.each(["--merge", "--apply"])("rebase %s goes through, though a file differs", (backend) => {
  const project = diverged(SETTINGS, { "lines.txt": LINES.replace("9", "nine") });
  project.git("rebase", backend, "main", "side");
  expect(project.git("show", "side:lines.txt")).toMatch(/^one[^]*nine/);
});

test("a merge that turns the rule off needs approval, also in UTF-16 settings", () => {
  const text = `\uFEFF${JSON.stringify(SETTINGS["sluice.config.json"])}`;
  const project = diverged({ "sluice.config.json": Buffer.from(text, "utf16le") }, config({}));
  expect(() => project.git("merge", "side")).toThrow("APPROVAL_REQUIRED");
});

test.each([
  ["api/a.txt", "Main"],
  ["web/a.txt", "Side"],
])("the rule of one folder holds for that folder alone: %s", (path, expected) => {
  const settings = { "api/sluice.config.json": SETTINGS["sluice.config.json"] };
  const project = diverged(settings, { [path]: "a\n" });
  project.git("-c", "alias.try=!git cherry-pick side || true", "try");
  expect(subject(project)).toBe(expected);
});
