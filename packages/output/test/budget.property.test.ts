import { estimateTokens, FORMATS, format } from "@mcp-sluice/formatters";
import fc from "fast-check";
import { marked } from "marked";
import { expect, test } from "vitest";
import {
  bigInteger,
  jsonValue,
  longText,
  objectOf,
  rowsOf,
  text,
} from "../../../test/arbitraries.js";
import { bytesOf, noticeOf, SEED, texts } from "../../../test/helpers.js";
import { filterOutput, readResult } from "../src/index.js";
import { PARSERS, pagesFrom, wholeText, wholeValue } from "./follow.js";

const cell = fc.oneof({ weight: 15, arbitrary: jsonValue() }, { weight: 1, arbitrary: longText });
const rows = rowsOf(cell, 25);
const values = fc.oneof(
  rows,
  fc.array(cell, { maxLength: 40, size: "max" }),
  objectOf(
    fc.oneof(text, text, longText),
    fc.oneof(cell, longText, rows, objectOf(text, rows, 2)),
    4,
  ),
);
const budgets = fc.oneof(
  fc.record({ max_output_bytes: fc.integer({ min: 512, max: 4000 }) }),
  fc.record({ max_output_tokens: fc.integer({ min: 100, max: 1000 }) }),
  fc.constant({ max_output_bytes: 512, max_output_tokens: 100 }),
);

function expectWithin(result, budget) {
  expect(result.isError, texts(result)[0]).toBeUndefined();
  expect(bytesOf(result)).toBeLessThanOrEqual(budget.max_output_bytes ?? Infinity);
  const tokens = texts(result).reduce((sum, block) => sum + estimateTokens(block), 0);
  expect(tokens).toBeLessThanOrEqual(budget.max_output_tokens ?? Infinity);
  expect(texts(result).every((block) => block.isWellFormed())).toBe(true);
  return result;
}

const readerFor = (budget) => async (call) =>
  expectWithin(await readResult({ ...call, ...budget }), budget);

function expectToParse(written, name) {
  if (name in PARSERS) expect(() => PARSERS[name](written)).not.toThrow();
  if (name === "tsv") {
    expect(new Set(written.split("\n").map((line) => line.split("\t").length)).size).toBe(1);
  }
  if (name === "markdown" && written.startsWith("|")) {
    expect(marked.lexer(written).map((token) => token.type)).toEqual(["table"]);
  }
}

test("any value, format and budget gives pages that fit, parse and advance", async () => {
  const extras = fc.record({
    stats_first: fc.boolean(),
    max_message_length: fc.constantFrom(0, 0, 30),
  });
  const notes = fc.array(fc.oneof(text, longText), { maxLength: 2 });
  const anyValue = fc.oneof(values, rowsOf(fc.oneof(bigInteger, fc.constant("\ud83d"), cell)));
  await fc.assert(
    fc.asyncProperty(
      anyValue,
      fc.constantFrom(...FORMATS),
      budgets,
      extras,
      notes,
      async (value, name, budget, extra, notes) => {
        const first = await filterOutput(
          value,
          { output_format: name, ...budget, ...extra },
          { notes },
        );
        expectWithin(first, budget);
        if (extra.stats_first) expectToParse(texts(first)[0], name);
        expectToParse(texts(first)[extra.stats_first ? 1 : 0], name);
        await pagesFrom(first, readerFor(budget));
      },
    ),
    { seed: SEED, numRuns: 300, endOnFailure: true },
  );
});

test("following read_result gives back the whole value", async () => {
  let cut = 0;
  await fc.assert(
    fc.asyncProperty(
      values,
      fc.constantFrom("auto", "toon", "json"),
      budgets,
      async (value, name, budget) => {
        const first = expectWithin(
          await filterOutput(value, { output_format: name, ...budget }),
          budget,
        );
        if (noticeOf(first)) cut++;
        expect(await wholeValue(first, readerFor(budget), PARSERS[name])).toEqual(value);
      },
    ),
    { seed: SEED, numRuns: 200, endOnFailure: true },
  );
  expect(cut).toBeGreaterThan(80);
});

test("a list comes back whole when a notice about its rows is itself over the budget", async () => {
  const value = ["two\nlines", { text: "long ".repeat(200) }, "1", 1];
  const budget = { max_output_tokens: 100 };
  const options = { countTokens: (written) => Math.ceil(written.length / 1.9) };
  const first = await filterOutput(value, { output_format: "json", ...budget }, options);
  const read = (call) => readResult({ ...call, ...budget }, options);
  expect((await pagesFrom(first, read)).map(noticeOf).join()).toContain("All of it, in pages");
  expect(await wholeValue(first, read, JSON.parse)).toEqual(value);
});

test("pages of small rows join to the same lines in every line-based format", async () => {
  const small = fc.array(fc.record({ id: bigInteger, name: text }, { noNullPrototype: true }), {
    minLength: 1,
    maxLength: 60,
    size: "max",
  });
  const headerLines = { jsonl: 0, tsv: 1, markdown: 2 };
  await fc.assert(
    fc.asyncProperty(small, fc.constantFrom("jsonl", "tsv", "markdown"), async (value, name) => {
      const budget = { max_output_bytes: 600 };
      const body = (written) => written.split("\n").slice(headerLines[name]);
      const pages = await pagesFrom(
        await filterOutput(value, { output_format: name, ...budget }),
        readerFor(budget),
      );
      expect(pages.flatMap((page) => body(texts(page)[0]))).toEqual(body(format(value, name)));
    }),
    { seed: SEED, numRuns: 100, endOnFailure: true },
  );
});

test("pages of text join back byte for byte", async () => {
  const documents = fc.array(fc.oneof(text, longText, fc.constant("\n# Title\n")), {
    maxLength: 12,
  });
  await fc.assert(
    fc.asyncProperty(documents, budgets, async (parts, budget) => {
      const first = expectWithin(
        await filterOutput(parts.join(""), budget, { readAs: "text" }),
        budget,
      );
      expect(await wholeText(first, readerFor(budget))).toBe(parts.join(""));
    }),
    { seed: SEED, numRuns: 200, endOnFailure: true },
  );
});

test("a structured result fits too, and its text repeats it", async () => {
  await fc.assert(
    fc.asyncProperty(values, budgets, fc.boolean(), async (value, budget, stats_first) => {
      const result = expectWithin(
        await filterOutput(value, { ...budget, stats_first }, { structured: true }),
        budget,
      );
      expect(texts(result).map((block) => JSON.parse(block))).toEqual([result.structuredContent]);
    }),
    { seed: SEED, numRuns: 200, endOnFailure: true },
  );
});
