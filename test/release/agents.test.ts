// The examples of docs/agents.md, installed by its commands and run in each framework's own loop.
import { cpSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { blocksOf } from "../../apps/examples/test/manual.js";
import { scratchFolder, tokensOf } from "../helpers.js";
import { run, tool, WORKSPACE } from "./shell.js";

const [PACK, WITH_NPM, WITH_PNPM] = blocksOf("docs/agents.md")
  .filter(({ language }) => language === "sh")
  .map(({ text }) => text.split("\n")[0]);

const vendor = join(scratchFolder(), "vendor");
beforeAll(() => {
  run("sh", ["-c", PACK.replace("~/my-agent/vendor", vendor)], WORKSPACE);
});

const PNPM = `${tool("pnpm")} --config.hoist=false`;
const LANGCHAIN = "langchain@1.6.7 @langchain/core@1.5.1";

describe.each([
  {
    name: "pnpm, on this Node",
    commands: [WITH_PNPM, `pnpm add ai@6.0.347 ${LANGCHAIN} zod@4 @types/node@20`].map((command) =>
      command.replace("pnpm", PNPM),
    ),
    node: process.execPath,
    frameworks: ["ai-sdk", "langchain"],
  },
  {
    name: "npm, on Node 22",
    commands: [
      WITH_NPM,
      "npm install node@22 ai@7.1.5 @openai/agents@0.20.0 zod@4 @types/node@22",
    ].map((command) => `${command} --no-audit --no-fund --prefer-offline`),
    node: "node_modules/.bin/node",
    frameworks: ["ai-sdk", "openai-agents"],
  },
])("installed with $name", ({ commands, node, frameworks }) => {
  const folder = join(scratchFolder(), "my-agent");
  beforeAll(() => {
    mkdirSync(folder);
    writeFileSync(join(folder, "package.json"), '{"private":true,"type":"module"}');
    cpSync(vendor, join(folder, "vendor"), { recursive: true });
    for (const command of commands) run("sh", ["-c", command], folder);
    cpSync(join(WORKSPACE, "test/release/programs/agents"), folder, { recursive: true });
    cpSync(join(WORKSPACE, "packages/agents/test/fixtures"), folder, { recursive: true });
    const examples = frameworks.map((name) => `agent-${name}.ts`);
    for (const file of examples) {
      cpSync(join(WORKSPACE, "apps/examples/src", file), join(folder, file));
    }
    const flags = "--strict --skipLibCheck --module nodenext --target es2023 --types node";
    const checks = frameworks.map((name) => `types-${name}.ts`);
    run(tool("tsc"), [...examples, ...checks, ...flags.split(" ")], folder);
  });

  test.each(frameworks)("the %s example finds a value in 5 MB", (framework) => {
    const { bytes, answer, results } = JSON.parse(run(node, ["ask.mjs", framework], folder));
    expect(bytes).toBeGreaterThan(5_000_000);
    expect(answer).toContain("Note 381052");
    expect(results[0]).not.toContain("Note 381052");
    expect(tokensOf(results.join("\n"))).toBeLessThan(2000);
  });

  test.each(frameworks)("the %s entry point loads by require", (framework) => {
    const code = `console.log(typeof require("@mcp-sluice/agents/${framework}").wrapTools)`;
    expect(run(node, ["--eval", code], folder)).toBe("function\n");
  });

  test("no other framework is installed", () => {
    const scopes = readdirSync(join(folder, "node_modules"));
    expect(scopes.filter((name) => ["@openai", "@langchain"].includes(name))).toHaveLength(1);
  });
});
