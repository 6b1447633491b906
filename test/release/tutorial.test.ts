// Follows /docs/tutorial.md as a reader does. The home folder is a scratch one.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { expect, test } from "vitest";
import { blocksOf, patternOf, RESULT_ID } from "../../apps/examples/test/manual.js";
import { noticeOf, openClient, scratchFolder, texts, tokensOf } from "../helpers.js";
import { run, WORKSPACE } from "./shell.js";

// These spare npm the requests that do not change what it installs.
const QUICK_NPM = "export npm_config_prefer_offline=true npm_config_audit=false\n";

/** A shell that stays in the folder where its last commands left it. */
function openShell() {
  const place = join(scratchFolder(), "folder");
  const shell = {
    folder: WORKSPACE,
    type(commands) {
      const script = `${QUICK_NPM}${commands}printf %s "$PWD" > '${place}'`;
      const output = run("bash", ["-e", "-o", "pipefail", "-c", script], shell.folder);
      shell.folder = readFileSync(place, "utf8");
      return output;
    },
  };
  return shell;
}

test("the tutorial's commands and code give the output that it shows", async () => {
  const shell = openShell();
  // A reader puts the id from their own output in place of the page's.
  const ownIds = new Map();
  let output;
  for (const { language, text } of blocksOf("docs/tutorial.md")) {
    if (language === "js") {
      writeFileSync(join(shell.folder, /^\/\/ (.+)/.exec(text)[1]), text);
    } else if (language === "sh") {
      output = shell.type(text.replace(RESULT_ID, (id) => ownIds.get(id)));
    } else {
      expect(output).toMatch(patternOf(text));
      for (const id of text.match(RESULT_ID) ?? []) ownIds.set(id, output.match(RESULT_ID)[0]);
    }
  }
  expect(ownIds.size).toBe(2);

  const read = (name) => readFileSync(join(shell.folder, name), "utf8");
  const { ci } = JSON.parse(read(".mcp.json")).mcpServers;
  const { tools, call } = await openClient(new StdioClientTransport(ci));
  expect(tools.map(({ name }) => name)).toEqual(["get_log", "get_timings", "read_result"]);
  const answer = await call("get_log");
  expect(noticeOf(answer)).toContain("Expected: 1799");
  expect(tokensOf(texts(answer).join("\n"))).toBeLessThan(350);
  expect(Math.round(tokensOf(read("build.log")) / 1000)).toBe(75);
});

test("the README's commands install the CLI, which then wraps", () => {
  const { text } = blocksOf("README.md").find((block) => block.text.includes("sluice wrap"));
  const prefix = scratchFolder();
  const setUp = `export npm_config_prefix='${prefix}' PATH='${prefix}/bin':$PATH\nmkdir ~/my-project\n`;
  const output = openShell().type(
    setUp + text.replace("sluice wrap", "sluice wrap --dry-run 2>&1"),
  );
  expect(output).toMatch(/nothing|no server/i);
});

test("packing a package that does not exist names those that do", () => {
  const args = ["run", "pack", "--", scratchFolder(), "kit"];
  expect(() => run("npm", args, WORKSPACE)).toThrow(/no package kit\..* @mcp-sluice\/kit,/);
});
