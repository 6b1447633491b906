import { readdirSync, readFileSync } from "node:fs";
import Papa from "papaparse";
import { expect, test } from "vitest";
import { corpusPath, texts } from "../../../test/helpers.js";
import { filterOutput } from "../src/index.js";

const read = (...path) => readFileSync(corpusPath("formats", ...path), "utf8");
const ask = async (text, params) =>
  texts(await filterOutput(text, params, { maxBytes: Infinity, maxTokens: Infinity }))[0];
const compute = async (text, jq_filter) =>
  JSON.parse(await ask(text, { jq_filter, output_format: "json" }));

// The two surveys have a header of two lines.
test.each([
  ["StarWars.csv", 2, 7],
  ["classic-rock-song-list.csv", 1, 4],
  ["ncaa-womens-basketball-tournament-history.csv", 1, 10],
  ["pollster-ratings.csv", 1, 10],
  ["sandy-311-calls-by-day.csv", 1, 20],
  ["steak-risk-survey.csv", 2, 1],
])(
  "%s has the rows and the sums that a plain count gives",
  async (name, headerLines, leastSummed) => {
    const text = read("csv", name);
    const lines = Papa.parse(text, { skipEmptyLines: true }).data.slice(headerLines);
    const rows = await compute(text, "map([.[]])");
    expect(rows.length).toBe(lines.length);
    const sum = (cells) => cells.reduce((total, cell) => total + (Number(cell) || 0), 0);
    const summed = [...rows[0].keys()].filter((place) =>
      rows.some((row) => typeof row[place] === "number"),
    );
    expect(summed.length).toBeGreaterThanOrEqual(leastSummed);
    for (const place of summed) {
      expect(sum(rows.map((row) => row[place]))).toBe(
        sum(lines.map((cells) => cells[place].replace(/[%,]/g, ""))),
      );
    }
  },
);

test.each([
  ["pulsar-junit.xml", "[.testsuites.testsuite[].testcase[]] | length", /<testcase /g],
  ["silentnotes.trx", ".TestRun.Results.UnitTestResult | length", /<UnitTestResult /g],
])("%s has a row for each test", async (name, filter, tag) => {
  const text = read("xml", name);
  expect(await compute(text, filter)).toBe(text.match(tag).length);
});

test("each web page keeps 99% of the words of its main text, and the median is a small share of its size", async () => {
  const wordsOf = (text) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu);
  const shares = [];
  for (const name of readdirSync(corpusPath("formats", "html")).filter(
    (each) => !each.includes("expected"),
  )) {
    const page = read("html", name);
    const markdown = await ask(page, { read_as: "html" });
    const kept = new Set(wordsOf(markdown));
    const main = read("html", name.replace(".html", ".expected.html"));
    const expected = wordsOf(main.replace(/<!--[^]*?-->|<[^>]*>|&#?\w+;/g, " "));
    expect(
      expected.filter((word) => kept.has(word)).length / expected.length,
      name,
    ).toBeGreaterThanOrEqual(0.99);
    shares.push(markdown.length / page.length);
  }
  expect(shares.toSorted((a, b) => a - b)[shares.length >> 1]).toBeLessThan(0.16);
});
