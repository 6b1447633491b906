// Prints what a made-up CI run left behind: its log, or with `timings` a CSV of its tests.
// The output is the same every time, so the manual can quote it.
const AREAS = ["cart", "checkout", "search", "account", "orders", "shipping", "stock", "reviews"];
const PARTS = ["api", "cache", "events", "export", "form", "limits", "model", "totals", "view"];
const VERBS = ["accepts", "lists", "rounds", "sorts", "stores", "updates", "validates"];
const THINGS = ["a discount", "a gift card", "a guest", "a refund", "an address", "two currencies"];
const BROKEN = "src/checkout/totals.test.ts rounds a discount";

const FAILURE = `
  ● totals › rounds a discount

    expect(received).toBe(expected) // Object.is equality

    Expected: 1799
    Received: 1798

      40 |   const cart = cartOf({ cents: 1999 });
      41 |   cart.apply(percentOff(10));
    > 42 |   expect(cart.total()).toBe(1799);
         |                        ^

      at Object.<anonymous> (src/checkout/totals.test.ts:42:24)
`;

let seed = 7;
function random() {
  seed = (seed * 48271) % 2147483647;
  return seed / 2147483647;
}

const names = VERBS.flatMap((verb) => THINGS.map((thing) => `${verb} ${thing}`));
const suites = AREAS.flatMap((area) =>
  PARTS.map((part) => {
    const file = `src/${area}/${part}.test.ts`;
    const tests = names.map((name) => ({
      name,
      failed: `${file} ${name}` === BROKEN,
      ms: Math.ceil(3 / (random() + 0.001)),
    }));
    return { file, tests };
  }),
);

function timings() {
  const rows = suites.flatMap(({ file, tests }) =>
    tests.map(({ name, failed, ms }) => [file, name, failed ? "failed" : "passed", ms].join(",")),
  );
  return ["file,test,status,ms", ...rows];
}

function suiteLines({ file, tests }) {
  const lines = tests.map(({ name, failed, ms }) => `  ${failed ? "✕" : "✓"} ${name} (${ms} ms)`);
  return tests.some(({ failed }) => failed)
    ? [`FAIL ${file}`, ...lines, ...FAILURE.split("\n")]
    : [`PASS ${file}`, ...lines];
}

function log() {
  const count = suites.length * names.length;
  const start = Date.parse("2026-03-02T09:00:00Z");
  return [
    "##[group]Run npm ci",
    "added 812 packages in 14s",
    "##[endgroup]",
    "##[group]Run npm test -- --verbose",
    ...suites.flatMap(suiteLines),
    `Test Suites: 1 failed, ${suites.length - 1} passed, ${suites.length} total`,
    `Tests:       1 failed, ${count - 1} passed, ${count} total`,
    "##[error]Process completed with exit code 1.",
    "Cleaning up orphan processes",
  ].map((line, n) => `${new Date(start + n * 37).toISOString()} ${line}`);
}

console.log((process.argv[2] === "timings" ? timings() : log()).join("\n"));
