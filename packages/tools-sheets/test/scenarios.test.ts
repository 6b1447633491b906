import { expect, test } from "vitest";
import { actionsIn, EVERYTHING_ALLOWED } from "./examples/index.js";
import { RECORDED } from "./examples/recorded.js";
import { expectScenario, SCENARIOS, SIMULATED } from "./scenarios/index.js";
import { serve } from "./support/serve.js";

test("every action that no recording covers is in a scenario", async () => {
  const { tools } = await serve();
  const recorded = new Set(RECORDED.map(({ name }) => name));
  expect(actionsIn(tools).filter((name) => !recorded.has(name) && !SIMULATED.has(name))).toEqual(
    [],
  );
});

// One server for them all, since listing the tools takes longer than a call.
test("each scenario does to a simulated spreadsheet what it says", async () => {
  const served = await serve({ ...EVERYTHING_ALLOWED, requestsPerMinute: 10_000 });
  for (const [title, steps] of SCENARIOS) await expectScenario(served, title, steps);
});
