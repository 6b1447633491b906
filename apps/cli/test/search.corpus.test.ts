import { fileURLToPath } from "node:url";
import { decode } from "@toon-format/toon";
import { expect, test } from "vitest";
import { launch } from "../../../test/cli.js";
import { corpusPath, texts, tokensOf } from "../../../test/helpers.js";
import {
  mean,
  ndcgAt10,
  queriesOf,
  REPOSITORIES,
  sourceOf,
} from "../../bench/src/benchmarks/search-relevance.js";

const CACHE = fileURLToPath(new URL("../../../node_modules/.cache/search", import.meta.url));

test("the metric gives a file its gain once", () => {
  expect(ndcgAt10(["a", "b"], ["b", "a"])).toBe(1);
  expect(ndcgAt10(["a", "a", "b"], ["a", "b"])).toBeCloseTo(1.5 / (1 + 1 / Math.log2(3)));
  expect(ndcgAt10([...Array(10).fill("b"), "a"], ["a"])).toBe(0);
});

test("default replies score an NDCG@10 of 0.88, each in under 700 tokens", async () => {
  const means = [];
  for (const repository of REPOSITORIES) {
    const { call } = await launch(["--tools", "search", "--root", sourceOf(repository, CACHE)]);
    const scores = [];
    for (const { query, relevant } of queriesOf(repository, corpusPath())) {
      const blocks = texts(await call("search_code", { query }));
      expect(tokensOf(blocks.join("\n")), query).toBeLessThan(700);
      const files = decode(blocks[0]).results.map(({ file }) => file);
      scores.push(ndcgAt10(files, relevant));
    }
    means.push(mean(scores));
  }
  expect(mean(means)).toBeGreaterThanOrEqual(0.88);
}, 300_000);
