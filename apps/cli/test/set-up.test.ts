import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { isAbsolute, join } from "node:path";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { Ajv } from "ajv";
import { parse as parseToml } from "smol-toml";
import { describe, expect, test } from "vitest";
import { CLI, sluice } from "../../../test/cli.js";
import { openClient, scratchFolder, texts } from "../../../test/helpers.js";

const readJson = (path) => JSON.parse(readFileSync(new URL(path, import.meta.url), "utf8"));

/** As a client would: in a folder of its own, with no PATH. */
function launchEntry({ command, args, env }) {
  const settings = { cwd: scratchFolder(), env: { PATH: "", HOME: process.env.HOME, ...env } };
  return openClient(new StdioClientTransport({ command, args, ...settings, stderr: "ignore" }));
}

describe("sluice config", () => {
  test.each([
    ["claude-code", (text) => JSON.parse(text).mcpServers],
    ["Claude Desktop", (text) => JSON.parse(text).mcpServers],
    ["cursor", (text) => JSON.parse(text).mcpServers],
    ["vscode", (text) => JSON.parse(text).servers],
    ["codex", (text) => parseToml(text).mcp_servers],
    ["gemini-cli", (text) => JSON.parse(text).mcpServers],
  ])("the entry for %s starts the server with the options given", async (client, serversIn) => {
    const cwd = scratchFolder();
    const { stdout } = sluice(
      ["config", client, "--tools=review", "--role", "reviewer", "--actor", 'O"Neil \\ é'],
      { cwd },
    );
    const entry = serversIn(stdout).sluice;
    expect([entry.command, entry.args[0]].every(isAbsolute)).toBe(true);
    expect(entry.args).toContain('O"Neil \\ é');
    expect(entry.args.includes(cwd)).toBe(client === "vscode");
    const names = (await launchEntry(entry)).tools.map((tool) => tool.name);
    expect(names).toContain("submit_review");
    expect(names).not.toContain("submit_work");
  });

  test("a proxied command gets absolute paths", async () => {
    const cwd = scratchFolder();
    writeFileSync(join(cwd, "note.txt"), "hello");
    const server = createRequire(import.meta.url).resolve(
      "@modelcontextprotocol/server-filesystem/dist/index.js",
    );
    const { stdout } = sluice(
      ["config", "cursor", "--name", "files", "--include", "read_*", "--", "node", server, "."],
      { cwd },
    );
    const { tools, call } = await launchEntry(JSON.parse(stdout).mcpServers.files);
    expect(tools.every((tool) => tool.name.startsWith("read_"))).toBe(true);
    expect(texts(await call("read_text_file", { path: join(cwd, "note.txt") }))).toEqual(["hello"]);
  });

  test("a proxied script finds its interpreter, and a clone's entry starts no build", async () => {
    const cwd = scratchFolder();
    writeFileSync(
      join(cwd, "server.mjs"),
      `#!/usr/bin/env node\nawait import(${JSON.stringify(CLI)});`,
      { mode: 0o755 },
    );
    const wrapper = join(cwd, "wrapper.mjs");
    writeFileSync(wrapper, `await import(${JSON.stringify(CLI)});`);
    const args = [wrapper, "config", "cursor", "--", "./server.mjs", "--tools=search", "--root=."];
    const entry = JSON.parse(spawnSync(process.execPath, args, { cwd, encoding: "utf8" }).stdout)
      .mcpServers.sluice;
    expect([entry.args[0], entry.args.at(-1)]).toEqual([CLI, `--root=${cwd}`]);
    expect((await launchEntry(entry)).tools.map((tool) => tool.name)).toContain("search_code");
  });

  test("Gemini CLI gets a name that its policies can read, and the variables asked for", () => {
    const { stdout } = sluice(["config", "gemini-cli", "--name", "my_files", "--env", "API_KEY"]);
    expect(JSON.parse(stdout).mcpServers["my-files"].env.API_KEY).toBe("${API_KEY}");
  });

  test("options that the server would refuse are refused", () => {
    expect(sluice(["config", "codex", "--embedding-url", "http://127.0.0.1:1"])).toMatchObject({
      status: 1,
      stdout: "",
    });
  });

  test("a secret is not written down", () => {
    const env = { TOKEN: "hidden", SLUICE_DATABASE_URL: "postgres://u:hidden@db/x" };
    const { stdout, stderr } = sluice(
      [
        "config",
        "codex",
        "--url",
        "http://127.0.0.1:1/mcp",
        "--header",
        "Authorization: Bearer ${TOKEN}",
      ],
      { env },
    );
    expect(stdout).toContain("Bearer {{TOKEN}}");
    expect(parseToml(stdout).mcp_servers.sluice).toMatchObject({
      env_vars: ["TOKEN", "SLUICE_DATABASE_URL"],
      tool_timeout_sec: 3600,
    });
    expect(stderr).toContain("SLUICE_DATABASE_URL");
    expect(stdout + stderr).not.toContain("hidden");
  });

  test.each([
    [["emacs"], "claude-code"],
    [["cursor", "--role", "boss"], "worker"],
    [["cursor", "--env", "KEY=value"], "without its value"],
    [["cursor", "--", "no-such-program"], "no-such-program"],
  ])("%j is wrong usage", (args, hint) => {
    expect(sluice(["config", ...args])).toMatchObject({
      status: 2,
      stdout: "",
      stderr: expect.stringContaining(hint),
    });
  });
});

test("every command has help with an example", () => {
  const helpOf = (path) => {
    const { stdout } = sluice([...path, "--help"]);
    const listed = /^Commands:\n([^]*?)(?:\n\n|(?![^]))/m.exec(stdout)?.[1] ?? "";
    const names = [...listed.matchAll(/^ {2}([\w-]+)/gm)]
      .map(([, name]) => name)
      .filter((name) => name !== "help");
    return [{ path, stdout }, ...names.flatMap((name) => helpOf([...path, name]))];
  };
  const pages = helpOf([]);
  expect(pages.length).toBeGreaterThan(15);
  expect(
    pages.filter(({ stdout }) => !/^Examples?:\n.*sluice/m.test(stdout)).map(({ path }) => path),
  ).toEqual([]);
});

test("at a terminal, the server says what it is waiting for", () => {
  const terminal = join(scratchFolder(), "terminal.cjs");
  writeFileSync(terminal, "process.stdin.isTTY = true;");
  const { stdout, stderr } = spawnSync(process.execPath, ["--require", terminal, CLI], {
    encoding: "utf8",
    input: "",
  });
  expect([stdout, stderr]).toEqual([
    "",
    expect.stringMatching(/waiting for an MCP client[^]*sluice config/),
  ]);
});

describe("sluice.config.json", () => {
  const schema = readJson("../sluice.config.schema.json");
  const isValid = new Ajv().compile(schema);
  const { commit, memoryBank, failures } = schema.properties;

  /** What the commit gate and the hook, which between them read all of it, say of a file. */
  function complaintsAbout(config) {
    const root = scratchFolder();
    writeFileSync(join(root, "sluice.config.json"), JSON.stringify(config));
    const event = {
      hook_event_name: "PostToolUseFailure",
      tool_name: "mcp__a__b",
      error: "x",
      cwd: root,
    };
    const { stdout, stderr } = config.failures
      ? sluice(["hook", "claude"], { input: JSON.stringify(event), cwd: root })
      : sluice(["call", "execute_pre_commit_checks", 'checks=["quality"]', "--root", root]);
    return stdout + stderr;
  }

  test.each([
    [{ comit: {} }, "comit", schema],
    [{ commit: { check: {} } }, "commit.check", commit],
    [{ commit: { checks: { test: false } } }, "commit.checks.test", commit.properties.checks],
    [
      { commit: { checks: { tests: { run: [] } } } },
      "commit.checks.tests.run",
      schema.definitions.check.anyOf[2],
    ],
    [{ memoryBank: { folder: "a" } }, "memoryBank.folder", memoryBank],
    [{ failures: { mode: "halt" } }, "failures.mode", failures],
  ])(
    "%j names its unknown key, and the keys that the schema has",
    (config, key, { properties }) => {
      expect(isValid(config)).toBe(false);
      expect(complaintsAbout(config)).toContain(
        `"${key}"; known there: ${Object.keys(properties).join(", ")}.`,
      );
    },
  );

  test("the server warns of an unknown section, and starts", () => {
    const root = scratchFolder();
    writeFileSync(join(root, "sluice.config.json"), '{"comit":{}}');
    const input = '{"jsonrpc":"2.0","id":1,"method":"ping"}';
    expect(sluice(["--root", root, "--role", "both"], { input })).toMatchObject({
      stdout: expect.stringContaining('"result"'),
      stderr: expect.stringContaining('"comit"'),
    });
  });

  test("the schema and the program agree on values", () => {
    const good = {
      $schema: "x",
      commit: { timeoutMs: 5, checks: { quality: false, tests: { command: ["a"] } } },
      memoryBank: {},
    };
    expect([isValid(good), complaintsAbout(good)]).toEqual([
      true,
      expect.stringContaining("skipped"),
    ]);
    const bad = { commit: { checks: { tests: "npm test" } } };
    expect([isValid(bad), complaintsAbout(bad)]).toEqual([
      false,
      expect.stringContaining('"commit.checks.tests"'),
    ]);
  });
});

test("an install from git gets what the published CLI depends on", () => {
  expect(readJson("../../../package.json").dependencies).toEqual(
    readJson("../package.json").dependencies,
  );
});
