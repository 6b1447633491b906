// Every name here is a promise to users, so each is added or removed on purpose.
import { expect, test } from "vitest";

const EXPORTS = {
  "packages/schemas": [
    "ToolError",
    "advertise",
    "lintTools",
    "parseArguments",
    "portableSchema",
    "repairArguments",
    "requestEnvelope",
    "responseEnvelope",
    "toJsonSchema",
  ],
  "packages/formatters": [
    "FORMATS",
    "estimateTokens",
    "format",
    "formatSearchResultsMarkdown",
    "formatSearchResultsTOON",
  ],
  "packages/reliability": [
    "ToolError",
    "ToolTimeoutError",
    "createBreaker",
    "createLimiter",
    "createRateLimit",
    "retry",
    "tokenRefreshMutex",
    "withFileLock",
    "withTimeout",
  ],
  "packages/output": [
    "OUTPUT_PARAMS",
    "ToolError",
    "checkOutputParams",
    "createFileStore",
    "createMemoryStore",
    "describeOutputParams",
    "filterError",
    "filterOutput",
    "jq",
    "readResult",
    "readResultTool",
    "withOutputControl",
  ],
  "packages/failure": ["ToolError", "ToolFailure", "classify", "createFailureHandler", "httpError"],
  "packages/kit": [
    "ToolError",
    "ToolFailure",
    "action",
    "createSluice",
    "defineTool",
    "httpError",
    "reply",
  ],
  "packages/proxy": ["fetchListing", "relay", "wrapClient", "wrapServer", "wrapTransport"],
  "apps/server": [
    "TOOLSETS",
    "createServer",
    "openResultStore",
    "parseTokens",
    "serveHttp",
    "serveStdio",
  ],
};

test.each(Object.entries(EXPORTS))("the built %s exports just its list", async (folder, names) => {
  const built = await import(new URL(`../${folder}/dist/index.js`, import.meta.url).href);
  expect(Object.keys(built).sort()).toEqual(names);
});

test.each([
  ["agents/dist/ai-sdk.js", ["wrapTools"]],
  ["agents/dist/langchain.js", ["wrapTools"]],
  ["agents/dist/openai-agents.js", ["wrapTools"]],
  ["failure/dist/hooks.js", ["agentHook", "installHooks", "uninstallHooks"]],
  ["schemas/dist/json-schema.js", ["lintTools", "portableSchema", "repairArguments"]],
])("the built %s exports just its list", async (file, names) => {
  const built = await import(new URL(`../packages/${file}`, import.meta.url).href);
  expect(Object.keys(built).sort()).toEqual(names);
});
