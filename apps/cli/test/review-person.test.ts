import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { LoggingMessageNotificationSchema } from "@modelcontextprotocol/sdk/types.js";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { DIALECTS, environmentFor, newDatabase } from "../../../packages/storage/test/databases.js";
import { newRepository, numbered } from "../../../packages/tools-review/test/repository.js";
import { CLI, launch, sluice } from "../../../test/cli.js";
import { errorOf, scratchFolder, texts } from "../../../test/helpers.js";
import { SLUICE_TOKENS, startHttp, TOKENS } from "../../../test/http.js";

const ID = "work_001";
const WORK = { workItemId: ID };
const NEW_WORK = { projectId: "shop", type: "code", phase: "development", title: "Rename" };

async function agent(flags, env) {
  const { client, call } = await launch(flags, env);
  const ok = async (name, args) => {
    expect(Buffer.byteLength(JSON.stringify(args))).toBeLessThan(1024);
    const result = await call(name, args);
    expect(result.isError, texts(result)[0]).toBeFalsy();
    return JSON.parse(texts(result)[0]);
  };
  return { client, call, ok };
}

describe.each(DIALECTS)("on %s", (dialect) => {
  test("two servers and a person take a change of 12 files to a commit", async () => {
    const env = environmentFor(await newDatabase(dialect));
    const names = Array.from({ length: 12 }, (_, n) => `src/part-${n}.txt`);
    const filesOf = (word) =>
      Object.fromEntries(names.map((name) => [name, numbered(60, `${word} of ${name}`)]));
    const config = JSON.stringify({ commit: { requireApproval: true } });
    const repo = newRepository({ ...filesOf("old"), "sluice.config.json": config });
    const [worker, reviewer] = await Promise.all([
      agent(["--tools", "review,commit", "--role", "worker", "--root", repo.root], env),
      agent(["--tools", "review", "--role", "reviewer", "--root", scratchFolder()], env),
    ]);
    const announced = [];
    reviewer.client.setNotificationHandler(LoggingMessageNotificationSchema, ({ params }) => {
      announced.push(params.data);
    });
    const person = (...args) => sluice(["review", ...args, "--actor", "pat"], { env });
    const commit = () => worker.call("run_commit_procedure", { message: "Rename the parts" });

    await worker.ok("create_project", { id: "shop", name: "Shop" });
    repo.stage(filesOf("new"));
    await worker.ok("submit_work", { ...NEW_WORK, gitDiff: "staged" });
    await vi.waitFor(() => expect(announced).toMatchObject([{ ...WORK, type: "submit" }]), 30_000);
    const first = texts(await reviewer.call("get_work_detail", WORK)).join("\n");
    expect(first).toContain("TRUNCATED");
    expect(first).toContain("With file, get_work_detail gives");
    expect(names.filter((name) => !first.includes(name))).toEqual([]);
    const [, jq_filter] = /jq_filter "(.*?)"/.exec(first);
    const { workItem } = await reviewer.ok("get_work_detail", { ...WORK, jq_filter });
    expect(workItem.files).toEqual(
      names.toSorted().map((path) => ({ path, status: "modified", additions: 60, deletions: 60 })),
    );
    const one = await reviewer.ok("get_work_detail", { ...WORK, file: names[3] });
    expect(one.workItem.content).toBe(`${repo.git("diff", "--cached", names[3])}\n`);

    expect(person("comment", ID, "--file", names[3], "--line", "60", "-m", "Drop it.").status).toBe(
      0,
    );
    expect(person("request-changes", ID, "-m", "See line 60.").stdout).toContain(
      "changes_requested",
    );
    await reviewer.ok("submit_review", { ...WORK, verdict: "approve", summary: "Fine." });
    expect(errorOf(await worker.call("merge_work", WORK)).code).toBe("PERMISSION_DENIED");
    expect(errorOf(await commit()).message).toContain("pat, a person");

    const { reviews } = await worker.ok("get_review_feedback", WORK);
    const [{ id, location }] = reviews[0].suggestions;
    expect(location).toEqual({ file: names[3], startLine: 60, endLine: 60 });
    repo.stage({ [names[3]]: numbered(59, `new of ${names[3]}`) });
    const update = { gitDiff: "staged", changeDescription: "Dropped.", resolvedSuggestions: [id] };
    await worker.ok("update_work", { ...WORK, ...update });
    const since = await reviewer.ok("get_work_detail", { ...WORK, diffFromVersion: 1 });
    expect(since.workItem.files).toMatchObject([{ path: names[3], additions: 0, deletions: 1 }]);
    expect(person("list").stdout).toMatch(
      /^work_001 +pending_review +v2 .*\[needs you\] Rename\n$/,
    );
    expect(person("show", ID, "--from", "1").stdout).toContain(`\n-new of ${names[3]} 60\n`);
    expect(person("show", ID).stdout).toMatch(
      /outdated, was src\/part-3.txt:60 in version 1\n.*Was:\n.*part-3.txt 60\n.*Drop it.\n {4}.*Called it fixed/,
    );
    expect(person("list", "--needs-you", "--search", "renam").stdout).toContain(ID);
    expect(person("approve", ID, "--version", "1").stderr).toContain("STALE_VERSION");
    expect(person("approve", ID).stderr).toMatch(/STALE_VERSION.*--version 2/s);
    expect(person("approve", ID, "--version", "2").stdout).toBe(
      "work_001 is approved at version 2.\n",
    );

    const staged = repo.git("write-tree");
    const result = await commit();
    expect(result.isError, texts(result)[0]).toBeFalsy();
    expect(repo.git("log", "-1", "--format=%s %T")).toBe(`Rename the parts ${staged}`);
  });
});

test("the commands work in scripts, and show an agent's control characters as text", async () => {
  const env = { SLUICE_HOME: scratchFolder() };
  const repo = newRepository({ "a.txt": "a\n" });
  const worker = await agent(["--tools", "review", "--root", repo.root], env);
  const person = (args, more?) => sluice(["review", ...args], { env: { ...env, ...more } });
  await worker.ok("create_project", { id: "shop", name: "Shop" });
  const watcher = spawn(process.execPath, [CLI, "review", "watch", "--json"], {
    env: { ...process.env, ...env },
  });
  onTestFinished(() => void watcher.kill());
  await once(watcher.stderr, "data");
  const firstLine = once(createInterface(watcher.stdout), "line");

  repo.stage({ "a.txt": "\u001b[2Jb\nad\u200bmin\r\n" });
  await worker.ok("submit_work", { ...NEW_WORK, title: "Two\nlines", gitDiff: "staged" });
  expect(JSON.parse((await firstLine)[0])).toMatchObject({ ...WORK, type: "submit" });
  expect(JSON.parse(person(["list", "--json"]).stdout).workItems).toMatchObject([{ id: ID }]);
  expect(person(["list"]).stdout).toContain("Two\\u000alines");
  expect(person(["show", ID]).stdout).toContain("\n+ad\\u200bmin\\u000d\n");
  expect(person(["show", ID]).stdout).not.toContain("\u001b");
  expect(person(["show", ID], { FORCE_COLOR: "1", NO_COLOR: undefined }).stdout).toContain(
    "\u001b[32m+\\u001b[2Jb\u001b[39m",
  );

  const settings = ["settings", "shop", "--lock", "--set", "allowSelfReview=true"];
  expect(person(settings).stdout).toMatch(
    /allowSelfReview=true.*locked=true\nrequirePerson=false/s,
  );
  for (const [args, status, message] of [
    [["request-changes", ID], 2, "--message"],
    [["ui", "--port", "99999"], 2, "0 to 65535"],
    [["approve", "work_009"], 1, "WORK_ITEM_NOT_FOUND"],
    [["comment", ID, "-m", "M", "--file", "b.txt"], 1, "a.txt"],
    [["settings", "shop", "--set", "typo=true"], 1, "typo"],
  ]) {
    expect(person(args)).toMatchObject({ status, stderr: expect.stringContaining(message) });
  }
});

test("the other role's tool is denied by name, on stdio and over HTTP", async () => {
  const review = { ...WORK, verdict: "approve", summary: "S" };
  const http = await startHttp([], { SLUICE_TOKENS });
  for (const { call } of [
    await launch(["--tools", "review", "--role", "worker"]),
    await http.connect(TOKENS.ann),
  ]) {
    expect(errorOf(await call("submit_review", review)).code).toBe("PERMISSION_DENIED");
    expect((await call("list_projects")).isError).toBeFalsy();
  }
});

test.each([
  [[], "PERMISSION_DENIED"],
  [["--allow-git-diff"], '"filesChanged":1'],
])("over HTTP with %j, gitDiff gives %s", async (flags, expected) => {
  const repo = newRepository();
  repo.stage({ "a.txt": "a\n" });
  const { call } = await (await startHttp(["--root", repo.root, ...flags])).connect();
  await call("create_project", { id: "shop", name: "Shop" });
  const result = await call("submit_work", { ...NEW_WORK, gitDiff: "staged" });
  expect(texts(result)[0]).toContain(expected);
});
