// The bundled server in both protocol revisions, with a client that says where it works.
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { describe, expect, onTestFinished, test } from "vitest";
import { CLI, launch } from "../../../test/cli.js";
import { errorOf, scratchFolder, texts, tokensOf } from "../../../test/helpers.js";
import { startHttp } from "../../../test/http.js";

const MODES = { "2025-11-25": "legacy", "2026-07-28": { pin: "2026-07-28" } };

async function connect(transport, revision, workspaces?) {
  const capabilities = workspaces ? { roots: {} } : {};
  const versionNegotiation = { mode: MODES[revision] };
  const client = new Client({ name: "ann", version: "0" }, { capabilities, versionNegotiation });
  if (workspaces) {
    client.setRequestHandler("roots/list", () => ({
      roots: workspaces.map((folder) => ({ uri: pathToFileURL(folder).href })),
    }));
  }
  await client.connect(transport);
  onTestFinished(() => client.close());
  return { client, call: (name, args = {}) => client.callTool({ name, arguments: args }) };
}

const onStdio = (cwd, ...args) =>
  new StdioClientTransport({
    command: process.execPath,
    args: [CLI, ...args],
    cwd,
    env: process.env,
    stderr: "ignore",
  });

function repositoryWith(name) {
  const root = scratchFolder();
  const git = (...args) => execFileSync("git", args, { cwd: root, encoding: "utf8" });
  mkdirSync(join(root, "inner"));
  for (const folder of [".", "inner"]) {
    writeFileSync(join(root, folder, `${name}.ts`), "export const needle = 1;\n");
  }
  git("init", "--quiet", "--initial-branch=main");
  git("config", "user.name", "Test");
  git("config", "user.email", "test@example.com");
  git("add", "--all");
  return root;
}

describe.each(Object.keys(MODES))("in revision %s", (revision) => {
  test.each(["stdio", "HTTP"])("the server works on %s, and knows who is calling", async (kind) => {
    const transport =
      kind === "stdio"
        ? onStdio(scratchFolder())
        : new StreamableHTTPClientTransport(new URL((await startHttp()).url));
    const { client, call } = await connect(transport, revision);
    expect(client.getNegotiatedProtocolVersion()).toBe(revision);
    expect(client.getInstructions()).toContain("read_result");
    const projectId = `shop-${kind}-${revision}`.toLowerCase();
    await call("create_project", { id: projectId, name: "Shop" });
    const isNamed = kind === "stdio" || revision === "2026-07-28";
    expect(texts(await call("get_history", { projectId }))[0]).toContain(
      isNamed ? '"ann"' : '"http-client"',
    );
  });

  test("it follows the client's workspace, but keeps a folder of its own inside that", async () => {
    const [first, second] = [repositoryWith("first"), repositoryWith("second")];
    const workspaces = [first];
    const { call } = await connect(onStdio(join(first, "inner")), revision, workspaces);
    const args = { query: "needle", jq_filter: "[.results[].file] | sort", output_format: "json" };
    const found = async () => JSON.parse(texts(await call("search_code", args))[0]);
    expect(await found()).toEqual(["first.ts"]);
    workspaces[0] = second;
    expect(await found()).toEqual(["inner/second.ts", "second.ts"]);
    const commit = await call("run_commit_procedure", { message: "Add", output_format: "json" });
    expect(JSON.parse(texts(commit)[0])).toMatchObject({ repository: second, branch: "main" });
  });

  test("a root in none of the client's workspaces takes no commit", async () => {
    const [root, other] = [repositoryWith("first"), repositoryWith("second")];
    const workspaces = [other];
    const { call } = await connect(onStdio(other, "--root", root), revision, workspaces);
    const commit = () => call("run_commit_procedure", { message: "Add" });
    expect(errorOf(await commit()).code).toBe("ROOT_REFUSED");
    workspaces.push(join(root, "inner"));
    expect((await commit()).isError).toBeUndefined();
  });
});

test("every tool has a title, search hints and true annotations, within 9,500 tokens", async () => {
  for (const { name, title, _meta, annotations } of (await launch(["--tools", "all"])).tools) {
    expect([title, _meta["anthropic/searchHint"]], name).toEqual([
      expect.any(String),
      expect.any(String),
    ]);
    expect(annotations.openWorldHint, name).toBe(name.startsWith("sheets_"));
  }
  expect(tokensOf(JSON.stringify((await launch([])).tools))).toBeLessThanOrEqual(9500);
});

test("no commit is made for a workspace that is gone, or for one of two", async () => {
  const [first, second] = [repositoryWith("first"), repositoryWith("second")];
  for (const [flags, workspaces] of [
    [["--root", first], [join(second, "gone")]],
    [[], [first, second]],
  ]) {
    const { call } = await connect(onStdio(scratchFolder(), ...flags), "2025-11-25", workspaces);
    expect(errorOf(await call("run_commit_procedure", { message: "Add" })).code).toBe(
      "ROOT_REFUSED",
    );
  }
});

test("a project in a subfolder follows into a worktree, and never into the home folder", async () => {
  const [root, worktree] = [repositoryWith("first"), join(scratchFolder(), "side")];
  execFileSync("git", ["commit", "--quiet", "--message=Add"], { cwd: root });
  execFileSync("git", ["worktree", "add", "--quiet", worktree], { cwd: root });
  writeFileSync(join(worktree, "inner/side.ts"), "export const needle = 2;\n");
  const workspaces = [];
  const { call } = await connect(onStdio(join(root, "inner")), "2025-11-25", workspaces);
  for (const [listed, files] of [
    [[worktree], ["first.ts", "side.ts"]],
    [[worktree, root], ["first.ts"]],
    [[process.env.HOME], ["first.ts"]],
  ]) {
    workspaces.splice(0, 2, ...listed);
    const args = { query: "needle", jq_filter: "[.results[].file] | sort", output_format: "json" };
    expect(JSON.parse(texts(await call("search_code", args))[0])).toEqual(files);
  }
});
