import { isRecord } from "@mcp-sluice/internal/json";
import {
  configError,
  configSection,
  memoryBankPaths,
  type ProjectConfig,
  readProjectConfig,
} from "@mcp-sluice/internal/project";
import { type CheckName, labelsAt, readChecks, type StepSettings } from "./checks/settings.js";
import { duration, flag } from "./config-values.js";
import { realRoot } from "./files.js";

const KEYS = [
  "checks",
  "timeoutMs",
  "stepTimeoutMs",
  "leftToHooks",
  "markdownLint",
  "onFailure",
  "requireApproval",
];
const DEFAULT_TIMEOUT_MS = 600_000;
const DEFAULT_STEP_TIMEOUT_MS = 120_000;

export interface Config {
  /** The real path of the project. */
  root: string;
  checks: Record<CheckName, StepSettings>;
  /** The detected commands that a hook manager runs, which only a commit leaves out. */
  leftToHooks: string[];
  timeoutMs: number;
  stepTimeoutMs: number;
  markdownLint: boolean;
  /** What a broken tool does outside the procedure, which always halts. */
  onFailure: "report" | "halt";
  requireApproval: boolean;
  /** Says why the checks are not those that the working tree's settings ask for. */
  remark?: string;
  /** The paths are relative to the root, and not yet confined to it. */
  bank: { configured: boolean; folder: string; roadmap: string };
}

export async function readConfig(givenRoot: string): Promise<Config> {
  const root = await realRoot(givenRoot);
  return configOf(root, await readProjectConfig(root));
}

export function configOf(root: string, config: ProjectConfig): Config {
  const commit = configSection(config, "commit", KEYS);
  const timeoutMs = duration(commit.timeoutMs ?? DEFAULT_TIMEOUT_MS, "commit.timeoutMs");
  const { markdownLint = true, requireApproval = false, onFailure = "report" } = commit;
  if (onFailure !== "report" && onFailure !== "halt") {
    throw configError('needs "report" or "halt" at "commit.onFailure"');
  }
  return {
    root,
    checks: readChecks(commit.checks, timeoutMs),
    leftToHooks: labelsAt(commit.leftToHooks ?? [], "commit.leftToHooks"),
    timeoutMs,
    stepTimeoutMs: duration(
      commit.stepTimeoutMs ?? DEFAULT_STEP_TIMEOUT_MS,
      "commit.stepTimeoutMs",
    ),
    markdownLint: flag(markdownLint, "commit.markdownLint"),
    onFailure,
    requireApproval: flag(requireApproval, "commit.requireApproval"),
    bank: { configured: isRecord(config.memoryBank), ...memoryBankPaths(config) },
  };
}
