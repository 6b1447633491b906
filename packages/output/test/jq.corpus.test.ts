import { readFileSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { parseJson, stringifyJson } from "@mcp-sluice/internal/json";
import { expect, test } from "vitest";
import { corpusPath } from "../../../test/helpers.js";
import { jq } from "../src/index.js";
import { plan } from "../src/stages/jq/shortcut/parse.js";

const NEEDS_HOST = /^(import|include) |modulemeta|PAGER/;

function casesIn(name) {
  const blocks = readFileSync(corpusPath("jq", name), "utf8").split(/\n[ \t]*\n/);
  return blocks
    .map((block) => block.split("\n").filter((line) => line.trim() !== "" && !/^\s*#/.test(line)))
    .filter(
      (lines) => lines.length > 0 && !NEEDS_HOST.test(lines[lines[0].startsWith("%%FAIL") ? 1 : 0]),
    );
}

/** An input that no JavaScript value can stand for, such as `nan` or `1.000`, goes in as text. */
function run(filter, text) {
  const needsText = /\bnan\b|\d\.\d*0\b/i.test(text);
  return needsText
    ? jq(text, `fromjson | ${filter}`)
    : jq(parseJson(text.replace(/^\uFEFF/, "")), filter);
}

async function passes([first, ...rest]) {
  if (first.startsWith("%%FAIL")) {
    return jq(null, rest[0]).then(
      () => false,
      (error) => error.code === "VALIDATION_ERROR",
    );
  }
  const [input, ...expected] = rest;
  // jq's own runner takes an error as the end of the outputs, and compares numbers as doubles.
  const outputs = await run(first, input).catch(() => run(`try (${first}) catch empty`, input));
  const asDoubles = (value) => JSON.parse(stringifyJson(value));
  return isDeepStrictEqual(asDoubles(outputs), asDoubles(expected.map(parseJson)));
}

test.each([
  ["jq.test", 430],
  ["man.test", 222],
  ["onig.test", 40],
])("%s: all %i cases pass", async (name, count) => {
  const cases = casesIn(name);
  const failed = [];
  for (const lines of cases) if (!(await passes(lines))) failed.push(lines.join(" ⏎ "));
  expect(failed).toEqual([]);
  expect(cases).toHaveLength(count);
});

test("many of those cases go through the shortcut", () => {
  const filters = [...casesIn("jq.test"), ...casesIn("man.test")].map(([filter]) => filter);
  expect(filters.filter((filter) => plan(filter).tail === undefined).length).toBeGreaterThan(60);
});
