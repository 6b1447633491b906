// Windows and macOS, as far as they can be tested on another system.
import { parse as parseToml } from "smol-toml";
import { expect, onTestFinished, test } from "vitest";
import { CLIENTS, foldersOf } from "../src/clients.js";
import { ownLauncher } from "../src/launcher.js";
import { SHELL_HOOKS } from "../src/shell/install.js";
import { newMachine } from "./machine.js";

const WINDOWS = {
  node: "C:\\Program Files\\nodejs\\node.exe",
  script: "C:\\Users\\O'Neil\\AppData\\Roaming\\npm\\node_modules\\mcp-sluice\\dist\\index.js",
  version: "1.2.3",
};

const firstFiles = (machine) => CLIENTS.map((client) => client.userFiles(foldersOf(machine))[0]);

test("the user's files on Windows", () => {
  const env = { APPDATA: "D:\\Roaming" };
  expect(firstFiles({ platform: "win32", home: "C:\\Users\\a b", env })).toEqual([
    "C:\\Users\\a b\\.claude.json",
    "D:\\Roaming\\Claude\\claude_desktop_config.json",
    "C:\\Users\\a b\\.cursor\\mcp.json",
    "D:\\Roaming\\Code\\User\\mcp.json",
    "C:\\Users\\a b\\.codex\\config.toml",
    "C:\\Users\\a b\\.gemini\\settings.json",
    "C:\\Users\\a b\\.config\\opencode\\opencode.jsonc",
  ]);
});

test("the user's files on macOS", () => {
  expect(firstFiles({ platform: "darwin", home: "/Users/a", env: {} })).toEqual([
    "/Users/a/.claude.json",
    "/Users/a/Library/Application Support/Claude/claude_desktop_config.json",
    "/Users/a/.cursor/mcp.json",
    "/Users/a/Library/Application Support/Code/User/mcp.json",
    "/Users/a/.codex/config.toml",
    "/Users/a/.gemini/settings.json",
    "/Users/a/.config/opencode/opencode.jsonc",
  ]);
});

test("a path of Windows is one word in TOML, and is known again", async () => {
  const { write, read, wrap, unwrap } = newMachine();
  const original = "[mcp_servers.a]\r\ncommand = 'C:\\tools\\a.exe'\r\n";
  write(".codex/config.toml", original);
  await wrap({ installed: WINDOWS });
  const { command, args } = parseToml(read(".codex/config.toml")).mcp_servers.a;
  expect([command, args[0], args.at(-1)]).toEqual([
    WINDOWS.node,
    WINDOWS.script,
    "C:\\tools\\a.exe",
  ]);
  await unwrap();
  expect(read(".codex/config.toml")).toBe(original);
});

test.for([
  {
    platform: "win32",
    sluice: [WINDOWS.node, "C:\\O'Neil\\index.js"],
    line: "& 'C:\\Program Files\\nodejs\\node.exe' 'C:\\O''Neil\\index.js' hook shell 'gemini-cli'",
  },
  {
    platform: "darwin",
    sluice: ["/opt/node", "/Users/O'Neil/Application Support/index.js"],
    line: "/opt/node '/Users/O'\\''Neil/Application Support/index.js' hook shell gemini-cli",
  },
])("on $platform, Gemini CLI's hook is quoted for its shell", ({ platform, sluice, line }) => {
  const real = process.platform;
  Object.defineProperty(process, "platform", { value: platform });
  onTestFinished(() => void Object.defineProperty(process, "platform", { value: real }));
  const hook = SHELL_HOOKS.get("gemini-cli");
  const text = hook.add("", [...sluice, "hook", "shell", "gemini-cli"], new Set());
  expect(JSON.parse(text).hooks.AfterTool[0].hooks[0].command).toBe(`${line}; exit 0`);
  expect(hook.remove(text, new Set())).toBe("");
});

test("no entry names a folder that an upgrade or a cleaning removes", () => {
  const { words } = ownLauncher({
    node: "/opt/homebrew/Cellar/node@22/22.1.0/bin/node",
    script:
      "C:\\Users\\a\\AppData\\Local\\npm-cache\\_npx\\1a\\node_modules\\mcp-sluice\\dist\\index.js",
    version: "1.2.3",
  });
  expect(words[0]).toBe("/opt/homebrew/opt/node@22/bin/node");
  expect(words[1]).toMatch(/cli.1\.2\.3.node_modules\\mcp-sluice\\dist\\index\.js$/);
});
