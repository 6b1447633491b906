import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { listen } from "../../packages/proxy/test/in-process.js";
import { scratchFolder } from "../helpers.js";
import { startHttp } from "../http.js";
import { fixtureListener } from "./conformance/http.js";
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

// A flat listing leaves these keywords out on purpose, since some clients refuse them.
const FLAT_LISTING = [
  "json-schema-2020-12-$schema",
  "json-schema-2020-12-$defs",
  "json-schema-2020-12-additionalProperties",
  "sep-2106-composition-keywords-preserved",
  "sep-2106-conditional-keywords-preserved",
  "sep-2106-anchor-keyword-preserved",
];

let folder, node, suite;

// The suite needs Node 22. The server under test runs on this Node.
beforeAll(() => {
  folder = installed(["node@22", "@modelcontextprotocol/conformance@0.2.0-alpha.12"]);
  [node, suite] = ["node", "conformance"].map((name) => join(folder, "node_modules/.bin", name));
});

test.each(Object.entries(GENERAL))(
  "the official conformance scenarios pass in %s",
  async (revision, scenarios) => {
    const { url } = await startHttp(["--tools", "review,history,search,sheets"]);
    for (const scenario of scenarios) {
      const flags = ["--url", url, "--spec-version", revision, "--scenario", scenario];
      expect(run(node, [suite, "server", ...flags], folder)).toMatch(
        /Passed: ([1-9]\d*)\/\1, 0 failed/,
      );
    }
  },
);

test("the stateless scenario misses only the four checks that need a tool of its own", async () => {
  const { url } = await startHttp();
  const flags = ["--url", url, "--spec-version", "2026-07-28", "--scenario", "server-stateless"];
  const { stdout } = spawnSync(node, [suite, "server", ...flags], {
    cwd: folder,
    encoding: "utf8",
  });
  expect(stdout).toContain("Passed: 21/25");
  expect(stdout.match(/sep-2575-[\w-]+(?=.*FAILURE)/g)).toEqual([
    "sep-2575-server-rejects-undeclared-capability",
    "sep-2575-missing-capability-http-400",
    "sep-2575-http-server-no-independent-requests-on-stream",
    "sep-2575-server-no-log-without-loglevel",
  ]);
});

/** What the suite finds when it runs every scenario of a revision against the fixture server. */
async function findings(revision, options?) {
  const { url } = await listen(fixtureListener(options));
  const reports = scratchFolder();
  const flags = ["--url", url, "--requirements", revision, "--output-dir", reports];
  // The server is in this process, which therefore must not block.
  await once(spawn(node, [suite, "server", ...flags], { cwd: folder, stdio: "ignore" }), "close");
  const scenarios = readdirSync(reports).sort();
  const checks = scenarios.flatMap((name) =>
    JSON.parse(readFileSync(join(reports, name, "checks.json"), "utf8")),
  );
  return {
    scenarios: scenarios.length,
    passed: checks.filter(({ status }) => status === "SUCCESS").map(({ id }) => id),
    missed: checks.filter(({ status }) => status !== "SUCCESS" && status !== "INFO"),
  };
}

test.for([
  { revision: "2025-11-25", scenarios: 33, checks: 84, skipped: [] },
  // The suite skips this check for every server.
  { revision: "2026-07-28", scenarios: 50, checks: 196, skipped: ["tasks-status-notifications"] },
])(
  "a wrapped server misses only what a flat listing changes in $revision",
  async ({ revision, scenarios, checks, skipped }) => {
    const [bare, wrapped] = await Promise.all([
      findings(revision),
      findings(revision, { root: scratchFolder() }),
    ]);
    expect(bare.missed).toMatchObject(skipped.map((id) => ({ id, status: "SKIPPED" })));
    expect(bare.scenarios).toBe(scenarios);
    expect(bare.passed).toHaveLength(checks);
    expect(bare.passed).toEqual(expect.arrayContaining(FLAT_LISTING));

    expect(wrapped.missed).toMatchObject([...FLAT_LISTING, ...skipped].map((id) => ({ id })));
    expect(wrapped.passed).toEqual(bare.passed.filter((id) => !FLAT_LISTING.includes(id)));
  },
);
