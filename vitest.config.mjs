import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";
import { BaseSequencer } from "vitest/node";
import tsconfig from "./tsconfig.json" with { type: "json" };

const CORPUS_TESTS = "{packages,apps}/*/test/**/*.corpus.test.ts";
// Kills, races, long property runs, large inputs and walks through many commands. They cost a third
// of the time, so `npm test` leaves them out. CI runs them, and they count for coverage.
const LONG_TESTS = [
  "apps/cli/test/{commit-kill,gate,merge-approval,review-person,review-races,search}.test.ts",
  "packages/output/test/{*.property,containment,shortcut}.test.ts",
  "packages/proxy/test/reference.test.ts",
  "packages/tools-commit/test/no-loss.test.ts",
  "packages/tools-search/test/large-tree.test.ts",
  "test/endings.test.ts",
];
const shared = {
  // Node 20 parses these certificates at every start, which triples its cost, and the tests start
  // it very often.
  env: { NODE_EXTRA_CA_CERTS: "" },
  setupFiles: ["test/scratch-home.ts"],
  testTimeout: 90_000,
  hookTimeout: 90_000,
  // Node loads the built packages itself, as it does for a user.
  server: { deps: { external: [/\/dist\//] } },
};
const slow = { testTimeout: 600_000, hookTimeout: 600_000 };

// With `--mode source`, packages import each other's sources, so an edit needs no build.
const SOURCES = Object.entries(tsconfig.compilerOptions.paths).map(([name, [path]]) => ({
  find: new RegExp(`^${name.replace("*", "(.+)")}$`),
  replacement: fileURLToPath(new URL(path, import.meta.url)).replace("*", "$1"),
}));

// Vitest starts the largest files first. The install from a git URL is the smallest file and one
// of the slowest, so it would run alone at the end.
class GitUrlFirst extends BaseSequencer {
  async sort(files) {
    const rank = ({ moduleId }) => (moduleId.endsWith("git-url.test.ts") ? 0 : 1);
    return (await super.sort(files)).sort((a, b) => rank(a) - rank(b));
  }
}

export default defineConfig(({ mode }) => ({
  test: {
    // Most tests wait for a process, so no core needs to be kept free.
    maxWorkers: availableParallelism(),
    sequence: { sequencer: GitUrlFirst },
    coverage: {
      include: ["packages/*/src/**"],
      reportOnFailure: true,
      reporter: ["text-summary", "json-summary"],
      thresholds: {
        lines: 85,
        "packages/output/src/**": { lines: 90 },
        "packages/failure/src/**": { lines: 90 },
      },
    },
    projects: [
      {
        resolve: { alias: mode === "source" ? SOURCES : [] },
        test: {
          ...shared,
          name: "unit",
          // Loading the SDKs again took a second for each file, so files share their processes.
          // A test must therefore put back whatever it changes in its process.
          isolate: false,
          include: ["test/*.test.ts", "test/pins/*.test.ts", "{packages,apps}/*/test/**/*.test.ts"],
          exclude: [CORPUS_TESTS, ...LONG_TESTS],
        },
      },
      {
        resolve: { alias: mode === "source" ? SOURCES : [] },
        test: { ...shared, name: "long", include: LONG_TESTS },
      },
      { test: { ...shared, name: "browser", include: ["apps/*/test/*.browser.ts"] } },
      {
        resolve: { alias: mode === "source" ? SOURCES : [] },
        test: { ...shared, name: "corpus", include: [CORPUS_TESTS] },
      },
      { test: { ...shared, ...slow, name: "clients", include: ["test/clients/*.test.ts"] } },
      { test: { ...shared, ...slow, name: "toolchains", include: ["test/toolchains/*.test.ts"] } },
      // These tests keep the certificates, since the registry that they install from may need them.
      {
        test: { ...shared, ...slow, env: {}, name: "release", include: ["test/release/*.test.ts"] },
      },
    ],
  },
}));
