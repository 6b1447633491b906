import { readFileSync } from "node:fs";
import { filterOutput } from "@mcp-sluice/output";
import { expect, test } from "vitest";
import { corpusPath, texts, tokensOf } from "../../../test/helpers.js";
import { blocksOf, patternOf } from "./manual.js";

test("the README's report gets the answer and the token counts that it shows", async () => {
  const report = readFileSync(corpusPath("formats", "xml", "pulsar-junit.xml"), "utf8");
  const answer = texts(await filterOutput(report)).join("\n");
  expect(`${answer}\n`).toMatch(patternOf(blocksOf("README.md")[0].text));

  const readme = readFileSync(new URL("../../../README.md", import.meta.url), "utf8");
  const claimed = [...readme.matchAll(/(?:has|gets) ([\d,]+) tokens/g)].map(([, figure]) =>
    Number(figure.replace(",", "")),
  );
  expect(claimed[0] / tokensOf(report)).toBeCloseTo(1, 1);
  expect(claimed[1] / tokensOf(answer)).toBeCloseTo(1, 1);
});
