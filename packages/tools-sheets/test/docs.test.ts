import { expect, test } from "vitest";
import { RECORDED } from "./examples/recorded.js";
import { serve } from "./support/serve.js";

const HEAD = `# Google Sheets: actions

**None of these ran against Google.** [The Sheets page](sheets.md#how-it-was-tested) explains "recorded" and "simulated". \
Where our request differs from the recorded one on purpose, the table says how.

Bold fields are required. So is \`spreadsheet\`, except for \`list\`, \`batch_get\` and \`create\` of \`sheets_spreadsheet\`. \
An action that takes \`dry_run\` changes something. \
\`docs.test.ts\` in the package writes this page when it is run with \`--update\`.
`;

function row(tool, { properties: { action, spreadsheet: _common, ...fields }, required }) {
  const names = Object.keys(fields).map((name) => (required.includes(name) ? `**${name}**` : name));
  const cases = RECORDED.filter(({ name }) => `sheets_${name}` === `${tool}.${action.const}`);
  const differences = cases.flatMap(({ differs }) => (differs ? [`; ours ${differs[1]}`] : []));
  const mark = cases.length > 0 ? `recorded${differences.join("")}` : "simulated";
  return `| \`${action.const}\` | ${names.join(", ")} | ${mark} |\n`;
}

test("the table of actions is true", async () => {
  const { tools } = await serve({ schemaStyle: "union" });
  const sections = tools
    .filter(({ name }) => name.startsWith("sheets_"))
    .map(({ name, inputSchema }) => {
      const rows = inputSchema.properties.request.oneOf.map((variant) => row(name, variant));
      return `\n## ${name}\n\n| Action | Fields | Tested |\n|---|---|---|\n${rows.join("")}`;
    });
  await expect(HEAD + sections.join("")).toMatchFileSnapshot("../../../docs/sheets-actions.md");
});
