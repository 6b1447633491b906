import { expect, test } from "vitest";
import { actionsIn, EVERYTHING_ALLOWED, EXAMPLES } from "./examples/index.js";
import { expectScenario, SCENARIOS } from "./scenarios/index.js";
import { problemsWith } from "./support/discovery.js";
import { serve } from "./support/serve.js";

const OPTIONS = { ...EVERYTHING_ALLOWED, requestsPerMinute: 10_000 };

// The address of a revision's export comes from Google, and is in no discovery document.
const toApis = (requests) => requests.filter(({ path }) => path !== "/spreadsheets/export");

test("every request of every action is valid, and so is each reply of the stand-in", async () => {
  const { google, data, tools } = await serve(OPTIONS);
  const checked = new Set();
  for (const { name, args } of EXAMPLES) {
    await data(name, args);
    for (const request of toApis(google.requests.splice(0))) {
      expect.soft(problemsWith(request), name).toEqual([]);
      checked.add(name);
    }
  }
  expect(checked).toEqual(new Set(actionsIn(tools)));
});

test("every request in a scenario is valid, and so is each reply of the simulator", async () => {
  const served = await serve(OPTIONS);
  for (const [title, steps] of SCENARIOS) {
    await expectScenario(served, title, steps);
    const exchanges = served.google.requests.splice(0);
    const answered = exchanges.filter(({ reply }) => !(reply.status >= 400));
    expect.soft(answered.flatMap(problemsWith), title).toEqual([]);
  }
});

test("every choice that a field lists makes a valid request", async () => {
  const { google, send, tools } = await serve(OPTIONS);
  const accepted = new Set();
  const listed = new Set();
  for (const { name, args } of EXAMPLES) {
    const tool = tools.find((each) => each.name === `sheets_${name.split(".")[0]}`);
    for (const [choice, varied] of variations(args, tool.inputSchema.properties.request)) {
      listed.add(`${tool.name} ${choice}`);
      for (const fields of withEachCount(varied)) {
        if (!(await send(name, fields)).isError) accepted.add(`${tool.name} ${choice}`);
      }
      expect
        .soft(toApis(google.requests.splice(0)).flatMap(problemsWith), `${name} ${choice}`)
        .toEqual([]);
    }
  }
  expect(accepted).toEqual(listed);
  expect(accepted.size).toBeGreaterThan(80);
});

const BATCH = { method: "POST", rawPath: "/v4/spreadsheets/x:batchUpdate", query: {} };
const batch = (change) => ({ ...BATCH, body: { requests: [change] } });

test.each([
  ["route", { ...BATCH, method: "PUT" }],
  ["parameter", { ...BATCH, query: { force: "true" } }],
  ["field", batch({ addSheet: { title: "x" } })],
  ["type", batch({ deleteSheet: { sheetId: "0" } })],
  ["choice", batch({ mergeCells: { mergeType: "ALL" } })],
  ["update mask", batch({ repeatCell: { fields: "userEnteredFormat.bold" } })],
  ["reply mask", { ...BATCH, query: { fields: "replies(addSheet.title)" } }],
  [
    "output field",
    {
      method: "PATCH",
      rawPath: "/drive/v3/files/x/comments/y",
      query: {},
      body: { resolved: true },
    },
  ],
])("the check notices a wrong %s", (_kind, request) => {
  expect(problemsWith(request)).toHaveLength(1);
});

/** Conditions differ in how many values they take. */
function withEachCount(args) {
  const counts = [[], [1], [1, 2]];
  if (args.filters) {
    return counts.map((values) => ({ ...args, filters: [{ ...args.filters[0], values }] }));
  }
  return args.condition ? counts.map((values) => ({ ...args, values })) : [args];
}

/** The value, with one enum at any depth set to each of its choices in turn. */
function* variations(value, schema) {
  for (const choice of schema.enum ?? []) yield [choice, choice];
  if (typeof value !== "object" || value === null) return;
  for (const [key, inner] of Object.entries(value)) {
    for (const [choice, varied] of variations(
      inner,
      schema.items ?? schema.properties?.[key] ?? {},
    )) {
      yield [choice, Object.assign(structuredClone(value), { [key]: varied })];
    }
  }
}
