import { expect, test } from "vitest";
import { scratchFolder } from "../../../test/helpers.js";
import { agentHook } from "../src/hooks/index.js";

const answer = (command, hook_event_name = "PreToolUse") =>
  agentHook(
    "claude",
    { hook_event_name, tool_name: "Bash", tool_input: { command } },
    { root: scratchFolder() },
  );

test.each([
  "sluice review approve work_001",
  "cd shop && npx -y mcp-sluice@latest review request-changes work_001 -m no",
  "sh -c 'sluice review comment work_001 -m fine'",
  "node /opt/node_modules/mcp-sluice/dist/index.js review ui &",
  "npm start -- review settings shop --no-lock",
])("with no halt, an agent is still denied: %s", async (command) => {
  expect((await answer(command)).hookSpecificOutput.permissionDecision).toBe("deny");
  expect(await answer(command, "PostToolBatch")).toEqual({});
});

test.each([
  "sluice review list",
  "sluice review show work_001 | grep approve",
  "gh pr review 12 --approve",
  "git commit -m 'Answer a review comment'",
])("an agent may run: %s", async (command) => {
  expect(await answer(command)).toEqual({});
});
