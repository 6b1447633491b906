import { readFileSync } from "node:fs";
import { filterOutput } from "@mcp-sluice/output";
import { expect, test } from "vitest";
import { corpusPath, texts, tokensOf } from "../../../test/helpers.js";
import { blocksOf, patternOf } from "./manual.js";

test("the README's log gets the answer and the token counts that it shows", async () => {
  const logs = JSON.parse(readFileSync(corpusPath("logs", "logdx.json"), "utf8"));
  const { log } = logs.find(({ id }) => id.includes("pnpm-jest-config"));
  const answer = texts(await filterOutput(log)).join("\n");
  expect(`${answer}\n`).toMatch(patternOf(blocksOf("README.md")[0].text));

  const readme = readFileSync(new URL("../../../README.md", import.meta.url), "utf8");
  const claimed = [...readme.matchAll(/(?:has|gets) ([\d,]+) tokens/g)].map(([, figure]) =>
    Number(figure.replace(",", "")),
  );
  expect(claimed[0] / tokensOf(log)).toBeCloseTo(1, 1);
  expect(claimed[1] / tokensOf(answer)).toBeCloseTo(1, 1);
});
