import { existsSync, readdirSync, readlinkSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder } from "../../../test/helpers.js";
import { installHooks, uninstallHooks } from "../src/hooks/index.js";
import { missingHooks } from "../src/hooks/private.js";
import { project } from "./project.js";

const HOOK = ".git/hooks/prepare-commit-msg";
const SETTINGS = ".claude/settings.local.json";
const changed = (changes) => changes.map((change) => change.changed);

test("the git hook refuses a commit during a halt, even with --no-verify, and logs it", async () => {
  const { root, commit, halt, handler, git } = project();
  await installHooks({ root });
  expect(commit().status).toBe(0);
  await halt();
  const head = git("rev-parse", "HEAD").stdout;
  const refused = [commit("--no-verify"), commit("--amend", "-n")];

  const [{ id, violations }] = (await handler().status()).incidents;
  for (const { status, stderr } of refused) {
    expect([status, stderr]).toEqual([1, expect.stringContaining(`sluice failures resolve ${id}`)]);
  }
  expect(git("rev-parse", "HEAD").stdout).toBe(head);
  expect(violations).toMatchObject(
    refused.map(() => ({ source: "git hook", at: expect.stringMatching(/^20/) })),
  );
  await handler().resolve(id);
  expect(commit().status).toBe(0);
});

test("the git hook takes an unreadable halt as a halt", async () => {
  const { root, commit, write } = project();
  await installHooks({ root });
  write(".git/sluice/halts", "");
  expect(commit("-n").stderr).toContain("resolve unreadable");
});

test.each([
  [
    "a shell script",
    '#!/usr/bin/env bash\nset -euf\necho "${0##*/}" >>"$1"\nexit 0\n',
    "prepare-commit-msg",
  ],
  [
    "another language",
    '#!/usr/bin/env node\nrequire("fs").appendFileSync(process.argv[2], "from node");\n',
    "from node",
  ],
])(
  "an existing hook in %s still runs, and comes back byte for byte",
  async (_, script, addition) => {
    const { root, write, read, commit, git, halt, path } = project();
    write(HOOK, script, 0o755);
    const before = readdirSync(path(".git/hooks"));
    expect(changed(await installHooks({ root }))).toEqual([true, true, true]);
    expect(changed(await installHooks({ root }))).toEqual([false, false, false]);

    expect(commit().status).toBe(0);
    expect(git("log", "-1", "--format=%B").stdout).toContain(addition);
    await halt();
    expect(commit("-n").status).toBe(1);

    await uninstallHooks({ root });
    expect([read(HOOK), readdirSync(path(".git/hooks")), existsSync(path(SETTINGS))]).toEqual([
      script,
      before,
      false,
    ]);
    expect(changed(await uninstallHooks({ root }))).toEqual([false, false]);
  },
);

test("a hook that is a link, or switched off, is never edited or switched on", async () => {
  const { root, write, read, commit, path } = project();
  write("shared.sh", "#!/bin/sh\nexit 1\n", 0o644);
  symlinkSync("../../shared.sh", path(HOOK));
  await installHooks({ root });
  expect([commit().status, read("shared.sh")]).toEqual([0, "#!/bin/sh\nexit 1\n"]);
  await uninstallHooks({ root });
  expect(readlinkSync(path(HOOK))).toBe("../../shared.sh");
});

test.each([undefined, ".githooks"])(
  "every worktree is guarded with core.hooksPath %s",
  async (hooksPath) => {
    const main = project();
    const linked = project({ git: false, root: join(scratchFolder(), "a tree") });
    main.git("worktree", "add", "--detach", linked.root);
    if (hooksPath) main.git("config", "core.hooksPath", hooksPath);
    await installHooks({ root: linked.root });
    await main.halt();
    expect([main.commit("-n").status, linked.commit("-n").status]).toEqual([1, 1]);
  },
);

test("a hook that is made in a tracked hooks folder stays out of commits", async () => {
  const { root, write, read, git, commit, halt } = project();
  write(".husky/pre-commit", "#!/bin/sh\n", 0o755);
  git("config", "core.hooksPath", ".husky");
  git("add", ".husky");
  commit();
  const excluded = read(".git/info/exclude");
  await installHooks({ root });
  expect(git("status", "--short", ".husky").stdout).toBe("");
  await halt();
  expect(commit("-n").status).toBe(1);
  await uninstallHooks({ root });
  expect(read(".git/info/exclude")).toBe(excluded);
});

test("settings keep what they held, and a moved sluice replaces its old entry", async () => {
  const { root, write, read } = project({ git: false });
  const theirs = { matcher: "Bash", hooks: [{ type: "command", command: "./guard.sh" }] };
  const before =
    `\uFEFF${JSON.stringify({ model: "x", hooks: { PreToolUse: [theirs], Stop: [] } }, null, "\t")}\n`.replaceAll(
      "\n",
      "\r\n",
    );
  write(SETTINGS, before);
  await installHooks({ root });
  await installHooks({ root, sluice: ["node", "/it's here/cli/dist/index.js"] });

  const { hooks } = JSON.parse(read(SETTINGS).trim());
  const args = ["/it's here/cli/dist/index.js", "hook", "claude"];
  expect(hooks.PreToolUse).toEqual([
    theirs,
    { matcher: "*", hooks: [{ type: "command", command: "node", args }] },
  ]);
  expect(Object.keys(hooks)).toEqual([
    "PreToolUse",
    "Stop",
    "PostToolUseFailure",
    "PostToolBatch",
    "UserPromptSubmit",
  ]);
  await uninstallHooks({ root });
  expect(read(SETTINGS)).toBe(before);
});

test("broken settings are refused before anything is written", async () => {
  const { root, write, path } = project();
  write(SETTINGS, '{\n  "model": oops\n}');
  await expect(installHooks({ root })).rejects.toThrow("line 2, column 12");
  expect(existsSync(path(HOOK))).toBe(false);
});

test("a patch is refused during a halt too", async () => {
  const { root, write, git, commit, halt } = project();
  await installHooks({ root });
  write("a.txt", "a\n");
  git("add", "a.txt");
  commit();
  write(".git/a.patch", git("format-patch", "-1", "--stdout").stdout);
  git("reset", "--hard", "HEAD~1");
  await halt();
  expect(git("am", ".git/a.patch").stderr).toContain("WORKFLOW_HALTED");
});

test.each([installHooks, uninstallHooks])(
  "hooks that stand in the shared settings are taken out",
  async (change) => {
    const { root, write, read } = project();
    const hooks = [
      { type: "command", command: "/usr/bin/node /opt/sluice/apps/cli/dist/index.js hook claude" },
    ];
    write(
      ".claude/settings.json",
      JSON.stringify({ model: "x", hooks: { PostToolBatch: [{ hooks }] } }),
    );
    await change({ root });
    expect([JSON.parse(read(".claude/settings.json")), await missingHooks({ root })]).toEqual([
      { model: "x" },
      [],
    ]);
  },
);

test("every agent's hooks stay out of git, and are missed when they go", async () => {
  const { root, git, path, write } = project();
  write("sluice.js", "");
  await installHooks({ root, agents: ["claude", "codex", "gemini"], sluice: [path("sluice.js")] });
  expect([git("status", "--short").stdout, await missingHooks({ root })]).toEqual([
    "?? sluice.js\n",
    [],
  ]);
  for (const gone of [".codex/hooks.json", HOOK, "sluice.js"]) rmSync(path(gone));
  expect(await missingHooks({ root })).toEqual([
    "The Codex hooks are missing.",
    "The git hook prepare-commit-msg is missing.",
    `The hooks run ${path("sluice.js")}, which is gone.`,
    `To put that right, run: npx mcp-sluice hook install --root ${root} --agent claude-code codex gemini-cli`,
  ]);
});

test("another agent's settings that cannot be read are left alone, and said to be", async () => {
  const { root, write, read } = project({ git: false });
  write(".gemini/settings.json", "// Ours\n{}");
  expect(await installHooks({ root, agents: ["claude", "gemini"] })).toMatchObject([
    { hook: "claude", changed: true },
    { hook: "gemini", changed: false, problem: expect.stringContaining("line 1") },
  ]);
  expect(read(".gemini/settings.json")).toBe("// Ours\n{}");
});

test("uninstalling in one worktree leaves another's hooks in place", async () => {
  const main = project();
  const root = join(scratchFolder(), "linked");
  main.git("worktree", "add", "--detach", root);
  for (const each of [main.root, root]) await installHooks({ root: each, agents: ["codex"] });
  await uninstallHooks({ root });
  expect([await missingHooks({ root: main.root }), main.git("status", "--short").stdout]).toEqual([
    [],
    "",
  ]);
});
