import { describe, expect, test } from "vitest";
import { callsIn, noticeOf, texts, tokensOf } from "../../../test/helpers.js";
import { filterOutput, readResult } from "../src/index.js";

const linesOf = (count, write) => Array.from({ length: count }, (_, n) => write(n));
const clock = (n) => new Date(Date.UTC(2026, 2, 2, 9, 0, n)).toISOString();
const rowsOf = async (text, jq_filter) =>
  JSON.parse(
    texts(await filterOutput(text, { read_as: "log", jq_filter, output_format: "json" }))[0],
  );

describe("a service's log", () => {
  const log = linesOf(
    3000,
    (n) => `${clock(n)} INFO [worker-${n % 8}] request ${n} served by db.internal in ${n % 90} ms`,
  )
    .with(700, `${clock(700)} WARN [worker-1] pool is 91% full`)
    .with(900, `${clock(900)} WARN [worker-2] pool is 99% full`)
    .with(1200, `${clock(1200)} ERROR [worker-3] connection lost\n    at Pool.take (pool.js:7:1)`)
    .join("\n");

  test("is grouped into kinds, with problems first in the order in which they began", async () => {
    const result = await filterOutput(log);
    expect(noticeOf(result).match(/^\d+\| .*/gm)).toEqual([
      `701| 2× WARN ${clock(700)} pool is * full`,
      `1201| 1× ERROR ${clock(1200)} connection lost`,
      `1| 2997× INFO ${clock(0)} request * served by db.internal in *`,
    ]);
    expect(tokensOf(texts(result).join("\n"))).toBeLessThan(650);
  });

  test("gives jq its rows, and statistics its kinds", async () => {
    expect(await rowsOf(log, "count_by(.level)")).toEqual([
      { key: "INFO", count: 2997 },
      { key: "WARN", count: 2 },
      { key: "ERROR", count: 1 },
    ]);
    const { id } = callsIn(await filterOutput(log)).at(-1);
    const ask = async (args) => texts(await readResult({ id, ...args }))[0];
    expect(await ask({ jq_filter: 'map(select(.level == "ERROR"))[0].line' })).toBe("1201");
    expect(await ask({ stats_only: true })).toContain("pool is * full");
  });

  test.each([
    [
      "JSON",
      (n) => `{"time":"${clock(n)}","level":50,"msg":"slow","ms":${n}}`,
      { level: "ERROR", message: "slow", ms: 7 },
    ],
    [
      "logfmt",
      (n) => `ts=${clock(n)} level=warn msg="too slow" ms=${n}`,
      { level: "WARN", message: "too slow", ms: 7 },
    ],
    [
      "access",
      (n) => `192.0.2.${n} - - [02/Mar/2026:09:00:00 +0000] "GET /a HTTP/1.1" 404 ${n}`,
      { ip: "192.0.2.7", path: "/a", status: 404, bytes: 7 },
    ],
  ])("of %s lines has their fields", async (_, write, expected) => {
    expect(await rowsOf(linesOf(20, write).join("\n"), ".[7]")).toMatchObject({
      line: 8,
      ...expected,
    });
  });

  test.each([
    ["[2026-03-04 10:00:07] production.ERROR: lost", "ERROR"],
    ["[10:13:20 FTL] lost", "FATAL"],
    ["2026-03-04 10:10:00 [Error] lost", "ERROR"],
    ["2026-03-04T10:00:07.123Z\terror\tmain.go:12\tlost", "ERROR"],
    ["2026-03-04 10:10:00|WARN|Shop.Orders|lost", "WARN"],
    ["2026-03-04 10:00:01 [main] retry after ERROR count 0", null],
  ])("with the line %j has the level %s", async (line, level) => {
    expect(await rowsOf(`${line}\n`.repeat(20), ".[0].level")).toBe(level);
  });

  test("keeps the causes of errors that are otherwise alike", async () => {
    const causes = ["timeout", "fraud", "timeout", "expired"].map(
      (cause) => `${clock(1)} ERROR payment failed: ${cause}`,
    );
    expect(noticeOf(await filterOutput([log, ...causes].join("\n")))).toContain(
      "payment failed: {timeout×2, fraud×1, expired×1}",
    );
  });

  test("does not take its time from a file's name", async () => {
    const named = linesOf(20, (n) => `app.log.2017-05-16_13:53:08 ${clock(n)} INFO started`);
    expect(await rowsOf(named.join("\n"), ".[1].time")).toBe(clock(1));
  });
});

test.each([
  ["German", (n) => `Verarbeite Datei ${n} von 4000`, "Verbindung zur Datenbank abgebrochen"],
  ["Japanese", (n) => `ファイル ${n} を処理しました`, "接続が拒否されました"],
  ["an unknown prefix", (n) => `<<w${n % 4}>> step ${n} done`, "<<w2>> checksum differs for blob"],
  [
    "syslog",
    (n) => `Mar  2 09:00:${10 + (n % 50)} host app[7]: job ${n} done`,
    "Mar  2 09:00:11 host app[7]: out of inodes",
  ],
  [
    "TAP",
    (n) =>
      [`# Subtest: case ${n}`, `ok ${n} - case`, "  ---", "  duration_ms: 1.5", "  ..."][n % 5],
    "not ok 201 - rounds a discount",
  ],
  [
    "prose",
    (n) => `${n.toString(36)} ${(n * 7919).toString(26).replace(/\d/g, "x")} goes on.`,
    "ERROR: the export stopped",
  ],
])("the one odd line shows among lines of %s", async (_, write, odd) => {
  const notice = noticeOf(await filterOutput(linesOf(4000, write).with(2345, odd).join("\n")));
  expect(notice).toMatch(new RegExp(`\\n2346\\| .*${odd.slice(-14)}\\n`));
});

test("a build's digest names the failing step, keeps each error and drops what passed", async () => {
  const errors = [
    "a.cs(3,1): error CS0103: no x",
    "b.cs(9,4): error CS1002: ; expected",
    "c.cs(1,1): error CS0246: no T",
  ];
  const passed = (from) => linesOf(900, (n) => `  Passed Shop.Tests.Case${from + n} [${n % 9} ms]`);
  const log = [
    "##[group]Run ./probe",
    "  test -x probe || exit 1",
    "error: no such option --fast, going on without it",
    "##[group]Run dotnet test",
    ...errors.flatMap((error, n) => [...passed(n * 900), error]),
    "  Failed Shop.Tests.Rounding [4 ms]",
    ...passed(5000),
    "##[error]Process completed with exit code 1.",
  ].join("\n");
  const notice = noticeOf(await filterOutput(log));
  expect(notice).toContain("It fails in the step at line 4: Run dotnet test");
  for (const line of [...errors, "Failed Shop.Tests.Rounding"]) expect(notice).toContain(line);
  expect(notice.match(/Passed/g)?.length ?? 0).toBeLessThanOrEqual(1);
});

test("every rare status in a list of requests shows", async () => {
  const status = (n) => ({ 300: 500, 400: 404, 500: 500 })[n] ?? 200;
  const path =
    "https://shop.example.com/api/orders/status?fields=delay,carrier,weather&units=metric";
  const list = linesOf(700, (n) => `reqid=${n} GET ${path}&n=${n} [${status(n)}]`).join("\n");
  expect(noticeOf(await filterOutput(list))).toMatch(
    /\n301\| first of 2: .*\[500\]\n401\| .*\[404\]\n/,
  );
});
