const { defineTool, ToolError } = require("@mcp-sluice/kit");
const { filterOutput } = require("@mcp-sluice/output");
const { expect, test } = require("@jest/globals");

test("the packages load and work in Jest", async () => {
  const tool = defineTool({
    name: "a",
    description: "",
    effect: "read",
    input: { type: "object" },
    run: () => 1,
  });
  await expect(tool.call(7)).rejects.toBeInstanceOf(ToolError);
  expect(
    (await filterOutput([40, 2], { jq_filter: "reduce .[] as $n (0; . + $n)" })).content[0].text,
  ).toBe("42");
});
