// A home and a project for one test, which the code in this process takes for the person's.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { CLI } from "../../../test/cli.js";
import { scratchFolder } from "../../../test/helpers.js";
import { planUnwrap, planWrap, readStatus } from "../src/index.js";

export const INSTALLED = { node: process.execPath, script: CLI, version: "1.2.3" };

export function newMachine() {
  const home = scratchFolder();
  const root = join(home, "project");
  mkdirSync(root);
  const env = {
    HOME: home,
    USERPROFILE: home,
    XDG_CONFIG_HOME: join(home, ".config"),
    CLAUDE_CONFIG_DIR: join(home, ".claude"),
    CODEX_HOME: join(home, ".codex"),
    GEMINI_CLI_HOME: home,
    SLUICE_HOME: join(home, "sluice"),
  };
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());

  const scope = { clients: [], root };
  const carryOut = async (planning) => {
    const plans = await planning;
    for (const { save } of plans) await save?.();
    return plans;
  };
  return {
    home,
    root,
    write: (name, content) => {
      const path = join(home, name);
      mkdirSync(dirname(path), { recursive: true });
      const isData = typeof content === "object" && !Buffer.isBuffer(content);
      writeFileSync(path, isData ? `${JSON.stringify(content, null, 2)}\n` : content);
      return path;
    },
    read: (name) => readFileSync(join(home, name), "utf8"),
    wrap: ({ installed = INSTALLED, shell = false, ...own } = {}) =>
      carryOut(planWrap({ ...scope, ...own }, installed, { shell })),
    unwrap: (own = {}) => carryOut(planUnwrap({ ...scope, ...own })),
    status: (own = {}) => readStatus({ ...scope, ...own }, INSTALLED),
  };
}

/** Each step as its action and its name, and each file that was left whole as its problem. */
export const stepsOf = (plans) =>
  plans.flatMap(
    ({ steps, problem }) => problem ?? steps.map((step) => `${step.action} ${step.name}`),
  );
