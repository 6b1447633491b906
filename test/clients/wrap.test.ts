// `sluice wrap` on what each app's own `mcp add` wrote.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { APPS } from "./harness/apps.js";
import { newProject, nextCallIn, numbered, serverOf } from "./project.js";

const ORDERS = `[${numbered(4000, (n) => `{"id":${n},"total":${n * 3},"note":"order number ${n}"},`).slice(0, -1)}]`;

test.for(APPS)("in $name, a wrapped server is bounded, counted and given back", async (app) => {
  const place = newProject(app);
  const file = place.addServer("shop", serverOf({ orders: ORDERS }).slice(1));
  const original = readFileSync(file, "utf8");
  place.sluice("wrap", "--yes");

  const { finished, output } = await place.session(function* () {
    const first = yield app.call("shop", "orders", {});
    expect(first.text.length).toBeLessThan(10_000);
    const [tool, { id }] = nextCallIn(first.text);
    const found = yield app.call("shop", tool, { id, jq_filter: ".[3210].total" });
    expect(found).toEqual({ isError: false, text: expect.stringMatching(/^9630$/m) });
  });
  expect(finished, output).toBe(true);

  const { servers, usage } = JSON.parse(place.sluice("status", "--json"));
  expect(servers).toMatchObject([{ client: app.name, name: "shop", wrapped: true, starts: true }]);
  expect(usage).toMatchObject([{ server: "shop", tools: [{ tool: "orders", calls: 1, cut: 1 }] }]);
  expect(usage[0].tools[0].readBack).toBeGreaterThan(0);

  place.sluice("unwrap", "--yes");
  // opencode adds this line whenever it starts.
  const schema = '\n  "$schema": "https://opencode.ai/config.json",';
  expect(readFileSync(file, "utf8").replace(schema, "")).toBe(original);
});
