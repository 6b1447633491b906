import { expect, onTestFinished, test } from "vitest";
import { project, record, use, user } from "./fixtures.js";

test("days are those of the person's zone, also when the clocks change", async () => {
  process.env.TZ = "America/Los_Angeles";
  onTestFinished(() => void (process.env.TZ = "UTC"));
  const evening = { timestamp: "2026-03-02T02:00:00Z" };
  const history = await project({
    "a.jsonl": [
      user("evening", evening),
      use("call", "Bash", {}, evening),
      record({ type: "assistant", message: { usage: { input_tokens: 5 } }, ...evening }),
      user("late on the short day", { timestamp: "2026-03-09T06:30:00Z" }),
      user("the day after", { timestamp: "2026-03-09T07:30:00Z" }),
    ],
  });
  const on = (day) => ({ since: day, until: day });
  expect(await history.prompts(on("2026-03-01"))).toEqual(["evening"]);
  expect(await history.prompts(on("2026-03-08"))).toEqual(["late on the short day"]);
  expect(await history.prompts({ until: "2026-03-01T18:00Z" })).toEqual([]);
  expect(await history.rows("query_usage")).toMatchObject([{ day: "2026-03-01" }]);
  expect(await history.rows("query_time_series", { interval: "day" })).toEqual([
    { timestamp: "2026-03-01T00:00:00-08:00", value: 1 },
  ]);
  expect(await history.notes("query_usage")).toContain("America/Los_Angeles");
  expect(await history.notes("query_tools", on("2026-03-01"))).toContain("America/Los_Angeles");
});
