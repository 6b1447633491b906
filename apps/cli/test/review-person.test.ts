import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { expect, onTestFinished, test } from "vitest";
import { newRepository } from "../../../packages/tools-review/test/repository.js";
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

  repo.stage({ "a.txt": "\u001b[2Jb\n" });
  await worker.ok("submit_work", { ...NEW_WORK, title: "Two\nlines", gitDiff: "staged" });
  expect(JSON.parse((await firstLine)[0])).toMatchObject({ ...WORK, type: "submit" });
  expect(JSON.parse(person(["list", "--json"]).stdout).workItems).toMatchObject([{ id: ID }]);
  expect(person(["list"]).stdout).toContain("Two\\u000alines");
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
