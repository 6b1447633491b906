import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { corpusPath, tokensOf } from "../../../test/helpers.js";
import { lintTools, portableSchema, repairArguments } from "../src/index.js";
import { lostFacts, validCalls } from "./oracle.js";

const toolsIn = (file) => JSON.parse(readFileSync(corpusPath("listings", file), "utf8")).tools;
const flatTools = (tools) =>
  tools.map((tool) => ({ ...tool, inputSchema: portableSchema(tool.inputSchema) }));

describe.each(readdirSync(corpusPath("listings")).filter((name) => name.endsWith(".json")))(
  "%s",
  (file) => {
    const tools = toolsIn(file);

    test("a valid call arrives unchanged", () => {
      let count = 0;
      for (const { name, inputSchema } of tools) {
        for (const call of validCalls(inputSchema, 20)) {
          expect(repairArguments(structuredClone(call), inputSchema), name).toEqual(call);
          count++;
        }
      }
      expect(count).toBeGreaterThan(tools.length * 5);
    });

    test("the flat listing loses nothing, and has no schema that a model API rejects", () => {
      const lost = tools.flatMap(({ name, inputSchema }) =>
        lostFacts(inputSchema, portableSchema(inputSchema)).map((fact) => `${name} ${fact}`),
      );
      expect(lost).toEqual([]);
      const aboutSize =
        /^(?:large-schema|long-|too-many|empty-schema|draft-07-output|invalid-name)/;
      expect(lintTools(flatTools(tools)).filter(({ rule }) => !aboutSize.test(rule))).toEqual([]);
    });
  },
);

test("Notion's listing says how to write a block, in at most half its tokens", () => {
  const tools = toolsIn("notion-mcp-server.json");
  const flat = flatTools(tools);
  expect(JSON.stringify(flat.find(({ name }) => name === "API-patch-block-children"))).toMatch(
    /"paragraph":.*"rich_text":.*"content":/,
  );
  expect(tokensOf(JSON.stringify(flat))).toBeLessThanOrEqual(tokensOf(JSON.stringify(tools)) / 2);
});
