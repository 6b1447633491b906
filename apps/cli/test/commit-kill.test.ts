import fc from "fast-check";
import { expect, test } from "vitest";
import {
  expectNoLoss,
  FIX,
  scenarios,
  setUp,
} from "../../../packages/tools-commit/test/generated.js";
import { config, repository } from "../../../packages/tools-commit/test/repository.js";
import { sluice } from "../../../test/cli.js";
import { SEED } from "../../../test/helpers.js";

const KILL = new URL("fixtures/kill-at.mjs", import.meta.url).href;

// Half of the kills fall where fixes are written to the index and to the working files.
const kills = fc.oneof(
  fc.record({ KILL_AT: fc.integer({ min: 1, max: 70 }).map(String) }),
  fc.record({
    KILL_AT: fc.integer({ min: 1, max: 14 }).map(String),
    KILL_FROM: fc.constant("checkout-index"),
  }),
);

test.each(fc.sample(fc.tuple(kills, scenarios), { seed: SEED, numRuns: 8 }))(
  "a kill at %j loses no work, and the next run commits",
  (kill, scenario) => {
    const made = setUp(scenario);
    const run = (args, env = {}) => sluice(args, { cwd: made.project.root, env }).status;
    expect(run(["commit", "-m", "Add"], { ...kill, NODE_OPTIONS: `--import=${KILL}` })).toBe(null);
    expectNoLoss(made);

    run(["failures", "resolve", "--all"]);
    expect(run(["commit", "-m", "Add"])).toBe(0);
    expectNoLoss(made);
    expect(made.project.git("cat-file", "--filters", "HEAD:0.txt")).toMatch(/^tidy staged/);
  },
);

test.each(["1", "2", "3"])(
  "after a kill at step %s of staging a fix, the next run finishes it",
  (KILL_AT) => {
    const project = repository(config({ format: FIX }));
    project.stage({ "a.txt": "messy\n" });
    const run = (args, env = {}) => sluice(args, { cwd: project.root, env }).status;
    const kill = { KILL_AT, KILL_FROM: "--index-info", NODE_OPTIONS: `--import=${KILL}` };
    expect(run(["commit", "-m", "Add"], kill)).toBe(null);
    run(["failures", "resolve", "--all"]);
    expect(run(["commit", "-m", "Add"])).toBe(0);
    expect([project.git("show", "HEAD:a.txt"), project.read("a.txt")]).toEqual([
      "tidy\n",
      "tidy\n",
    ]);
  },
);
