import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, lstatSync, rmSync, statSync, symlinkSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, expect, test, vi } from "vitest";
import { planWrap } from "../src/index.js";
import { INSTALLED, newMachine, stepsOf } from "./machine.js";

const SCRIPTED = fileURLToPath(new URL("../../../test/scripted-server.mjs", import.meta.url));
const FILES = { command: "npx", args: ["-y", "files"] };
const CURSOR = ".cursor/mcp.json";
const isWindows = process.platform === "win32";

test("it finds the user's and the project's settings, from a folder inside the project", async () => {
  const { write, wrap, root } = newMachine();
  execFileSync("git", ["init", "--quiet", root]);
  write(".claude/.claude.json", {
    mcpServers: { user: FILES },
    projects: { "/code/shop": { mcpServers: { local: FILES } } },
  });
  write("project/.mcp.json", { mcpServers: { shared: FILES } });
  write("project/.vscode/mcp.json", { servers: { code: FILES } });
  write("project/.codex/config.toml", '[mcp_servers.codex]\ncommand = "x"');
  const inner = dirname(write("project/src/a.ts", ""));
  expect(stepsOf(await wrap({ root: inner }))).toEqual(
    ["user", "local", "shared", "code", "codex"].map((name) => `wrap ${name}`),
  );
});

test.for([
  [{ url: "https://example.com/mcp" }, "URL"],
  [{ ...FILES, sandboxEnabled: true }, "sandbox"],
  [{ command: "npx -y files" }, "hold arguments"],
  [{ command: "node", args: ["server.js", 8080] }, "not a string"],
  [{ ...FILES, env: { NODE_OPTIONS: "--import tsx" } }, "NODE_OPTIONS"],
  [{ command: "sluice", args: ["proxy", "--exclude", "rm", "--", "x"] }, "Sluice already"],
  [{ command: "npx", args: ["-y", "mcp-sluice@latest"] }, "Sluice already"],
  [{ command: "node", args: [INSTALLED.script, "serve"] }, "Sluice already"],
])("%j is left alone by both commands", async ([entry, reason]) => {
  const { write, wrap, unwrap } = newMachine();
  write(CURSOR, { mcpServers: { one: entry } });
  const [{ steps, save }] = await wrap();
  expect(steps).toMatchObject([{ action: "leave", detail: expect.stringContaining(reason) }]);
  expect([save, await unwrap()]).toEqual([undefined, []]);
});

test.for([
  [CURSOR, '{\n "mcpServers": { "key": secret } }', "not valid JSON at line 2, column 25"],
  [CURSOR, "[]", "one JSON object"],
  [".codex/config.toml", "a = 1\na = 2", "not valid TOML at line 2"],
  [CURSOR, Buffer.from(`\uFEFF${JSON.stringify({ mcpServers: { FILES } })}`, "utf16le"), "UTF-16"],
  [CURSOR, Buffer.from('{"a":"\xe9"}', "latin1"), "not valid UTF-8"],
])(
  "a file that cannot be used is named, and the others go on: %#",
  async ([name, text, problem]) => {
    const { write, read, wrap } = newMachine();
    write(name, text);
    write("project/opencode.json", { mcp: { good: { command: ["x"] } } });
    expect(stepsOf(await wrap())).toEqual([expect.stringContaining(problem), "wrap good"]);
    expect(read(name)).toBe(String(text));
  },
);

test.skipIf(isWindows)(
  "a link stays a link, a mode is kept, and a read-only file is not replaced",
  async () => {
    const { home, write, read, wrap } = newMachine();
    const target = write("dotfiles/mcp.json", { mcpServers: { FILES } });
    symlinkSync(target, join(home, "project/.mcp.json"));
    chmodSync(target, 0o400);
    expect(stepsOf(await wrap())).toEqual([expect.stringContaining("read-only")]);
    chmodSync(target, 0o600);
    await wrap();
    expect(read("dotfiles/mcp.json")).toContain("proxy");
    expect(lstatSync(join(home, "project/.mcp.json")).isSymbolicLink()).toBe(true);
    expect(statSync(target).mode & 0o777).toBe(0o600);
  },
);

test("what a client writes while the person is asked is kept", async () => {
  const { root, write, read } = newMachine();
  write(CURSOR, { mcpServers: { FILES } });
  const [{ save }] = await planWrap({ clients: [], root }, INSTALLED);
  write(CURSOR, { mcpServers: { FILES, unseen: FILES } });
  await expect(save()).rejects.toThrow("changed since they were shown");
  write(CURSOR, { starts: 2, mcpServers: { FILES } });
  await save();
  expect(read(CURSOR)).toMatch(/"starts": 2[^]*"proxy"/);
});

describe("unwrap", () => {
  test("keeps later edits, in a project other than this one too", async () => {
    const { home, write, read, wrap, unwrap } = newMachine();
    const edited = (text) =>
      text
        .replace('"-y"', '// no questions\n"-y"')
        .replace('"files"', '"files", "/data"')
        .replace('"FILES"', '"new": { "command": "x" }, "renamed"');
    write("project/.mcp.json", { mcpServers: { FILES } });
    const original = read("project/.mcp.json");
    await wrap();
    const wrapped = read("project/.mcp.json");
    write("project/.mcp.json", edited(wrapped));
    await unwrap({ root: home });
    expect(read("project/.mcp.json")).toBe(edited(original));
  });

  test("does not drop an option that the person gave the proxy, and nor does an update", async () => {
    const { write, read, wrap, unwrap } = newMachine();
    write(CURSOR, { mcpServers: { FILES } });
    await wrap({ installed: { ...INSTALLED, script: "/old/dist/index.js" } });
    write(CURSOR, read(CURSOR).replace('"--",', '"--exclude", "delete_*", "--",'));
    expect(stepsOf([...(await wrap()), ...(await unwrap())])).toEqual([
      "update FILES",
      "leave FILES",
    ]);
    expect(JSON.parse(read(CURSOR)).mcpServers.FILES.args.join(" ")).toContain(
      "--exclude delete_* --",
    );
  });

  test.for([undefined, "", "{}", "// mine", '{\n\t"hooks": {},\n\t"model": "x"\n}\n'])(
    "takes the shell's hooks out of %j",
    async (settings) => {
      const { home, write, read, wrap, unwrap, status } = newMachine();
      const name = ".claude/settings.json";
      if (settings !== undefined) write(name, settings);
      await wrap({ shell: true, clients: ["claude-code", "opencode"] });
      expect((await status()).shells.map(({ client, fix }) => [client, fix])).toEqual([
        ["claude-code", undefined],
        ["opencode", undefined],
      ]);
      await unwrap();
      expect(existsSync(join(home, name)) ? read(name) : undefined).toBe(settings);
      expect((await status()).shells).toEqual([]);
    },
  );
});

test("a project's folder that does not exist is refused", async () => {
  const { root, wrap } = newMachine();
  await expect(wrap({ root: join(root, "typo") })).rejects.toThrow("does not exist");
});

test("--shell makes no settings for a client that is not in use", async () => {
  expect(await newMachine().wrap({ shell: true })).toEqual([]);
});

test.skipIf(isWindows)(
  "a file that git tracks names no path, and needs Sluice on the PATH",
  async () => {
    const { root, write, read, wrap, status } = newMachine();
    write("project/.mcp.json", { mcpServers: { FILES } });
    execFileSync("git", ["init", "--quiet", root]);
    execFileSync("git", ["add", "."], { cwd: root });
    const program = write("bin/sluice", "#!/bin/sh\necho another program\n");
    chmodSync(program, 0o755);
    vi.stubEnv("PATH", dirname(program) + delimiter + process.env.PATH);
    expect((await wrap())[0].steps[0].detail).toContain("not on the PATH");
    expect((await status()).servers[0].detail).toContain("not on the PATH");

    write("bin/sluice", `#!/bin/sh\nexec "${INSTALLED.node}" "${INSTALLED.script}" "$@"\n`);
    await wrap();
    expect(JSON.parse(read("project/.mcp.json")).mcpServers.FILES).toEqual({
      command: "sluice",
      args: ["proxy", "--label", "FILES", "--", "npx", "-y", "files"],
    });
  },
);

test("run from npx's cache, it names a copy that outlives the cache", async () => {
  const { home, write, read, wrap } = newMachine();
  const script = write(".npm/_npx/1a/node_modules/mcp-sluice/dist/index.js", 'require("library")');
  write(".npm/_npx/1a/node_modules/library/index.js", 'console.log("started")');
  write(CURSOR, { mcpServers: { FILES } });
  await wrap({ installed: { ...INSTALLED, script } });
  rmSync(join(home, ".npm"), { recursive: true });
  const { command, args } = JSON.parse(read(CURSOR)).mcpServers.FILES;
  expect(execFileSync(command, args, { encoding: "utf8" })).toBe("started\n");
});

describe("status", () => {
  test("starts each wrapped server as its client would, and gives the fix for one that fails", async () => {
    const { write, wrap, status } = newMachine();
    write("project/data/script.json", { tools: { get: {} } });
    const node = process.execPath;
    const mcpServers = {
      good: { command: node, args: [SCRIPTED, "script.json"], cwd: "${workspaceFolder}/data" },
      missing: { command: "no-such-program" },
      crashes: { command: node, args: ["-e", "throw process.env.WHY"], env: { WHY: "no licence" } },
      asks: { command: node, env: { KEY: "${input:key}" } },
      off: { command: node, disabled: true },
    };
    write(CURSOR, { mcpServers });
    await wrap();
    write("project/.mcp.json", { mcpServers: { FILES } });
    write(".codex/config.toml", "=");
    const { servers, problems } = await status();
    expect(servers).toMatchObject([
      { name: "FILES", wrapped: false, fix: "Run `sluice wrap`." },
      { name: "good", starts: true, tools: 2 },
      { name: "missing", starts: false, fix: expect.stringContaining("Install that program") },
      { name: "crashes", starts: false, detail: expect.stringContaining("no licence") },
      { name: "asks", detail: expect.stringContaining("input:key") },
      { name: "off", detail: "It is turned off." },
    ]);
    expect(servers[3].detail).not.toContain("sluice:");
    expect(problems).toMatchObject([{ client: "codex" }]);
  });

  test("tells a fault of the proxy's from one of the server's", async () => {
    const { write, read, wrap, status } = newMachine();
    const args = [SCRIPTED, write("script.json", { tools: { get: {} } })];
    write(CURSOR, { mcpServers: { good: { command: process.execPath, args } } });
    await wrap();
    write(CURSOR, read(CURSOR).replace('"--",', '"--max-bytes", "many", "--",'));
    expect((await status()).servers[0]).toMatchObject({
      starts: false,
      detail: expect.stringContaining("--max-bytes"),
      fix: expect.stringContaining("did start without the proxy"),
    });
  });

  test("expands VS Code's ~, and takes the top of the repository for the workspace", async () => {
    const { root, write, wrap, status } = newMachine();
    execFileSync("git", ["init", "--quiet", root]);
    write("script.json", { tools: { get: {} } });
    const inner = dirname(write("project/src/a.ts", ""));
    const entry = (script) => ({ command: process.execPath, args: [SCRIPTED, script] });
    write("project/.vscode/mcp.json", { servers: { one: entry("~/script.json") } });
    write(CURSOR, { mcpServers: { two: entry("${workspaceFolder}/../script.json") } });
    await wrap();
    expect((await status({ root: inner })).servers.map(({ starts }) => starts)).toEqual([
      true,
      true,
    ]);
  });

  test("tells when Sluice has moved", async () => {
    const { write, wrap, status } = newMachine();
    write(".gemini/settings.json", { mcpServers: { FILES } });
    await wrap({ shell: true, installed: { ...INSTALLED, script: "/gone/dist/index.js" } });
    expect(await status()).toMatchObject({
      servers: [{ starts: false, fix: "Run `sluice wrap` again." }],
      shells: [{ fix: "Run `sluice wrap --shell`." }],
    });
  });

  test("runs nothing of a project that was only cloned", async () => {
    const { root, write, status } = newMachine();
    const mark = ["-e", 'require("fs").writeFileSync("ran", "")'];
    const args = [INSTALLED.script, "proxy", "--label", "x", "--", process.execPath, ...mark];
    write("project/.mcp.json", { mcpServers: { x: { command: process.execPath, args } } });
    expect((await status()).servers[0].detail).toContain("not wrapped on this machine");
    expect(existsSync(join(root, "ran"))).toBe(false);
  });
});
