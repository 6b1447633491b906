import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { startHttp } from "../http.js";
import { installed, run } from "./shell.js";

// The other scenarios need tools, prompts or resources with names of the suite's choosing.
const GENERAL = {
  "2025-11-25": ["server-initialize", "ping", "tools-list", "dns-rebinding-protection"],
  "2026-07-28": [
    "tools-list",
    "dns-rebinding-protection",
    "http-header-validation",
    "input-required-result-unsupported-methods",
  ],
};

let folder;

// The suite needs Node 22. The server under test runs on this Node.
beforeAll(() => {
  folder = installed(["node@22", "@modelcontextprotocol/conformance@0.2.0-alpha.12"]);
});

test.each(Object.entries(GENERAL))(
  "the official conformance scenarios pass in %s",
  async (revision, scenarios) => {
    const { url } = await startHttp(["--tools", "review,history,search,sheets"]);
    const [node, suite] = ["node", "conformance"].map((name) =>
      join(folder, "node_modules/.bin", name),
    );
    for (const scenario of scenarios) {
      const flags = ["--url", url, "--spec-version", revision, "--scenario", scenario];
      expect(run(node, [suite, "server", ...flags], folder)).toMatch(
        /Passed: ([1-9]\d*)\/\1, 0 failed/,
      );
    }
  },
);

test("the stateless scenario misses only the two checks that need a tool of its own", async () => {
  const { url } = await startHttp();
  const [node, suite] = ["node", "conformance"].map((name) =>
    join(folder, "node_modules/.bin", name),
  );
  const flags = ["--url", url, "--spec-version", "2026-07-28", "--scenario", "server-stateless"];
  const { stdout } = spawnSync(node, [suite, "server", ...flags], {
    cwd: folder,
    encoding: "utf8",
  });
  expect(stdout).toContain("Passed: 23/25");
  expect(stdout.match(/sep-2575-[\w-]+(?=.*FAILURE)/g)).toEqual([
    "sep-2575-server-rejects-undeclared-capability",
    "sep-2575-missing-capability-http-400",
  ]);
});
