import { isRecord } from "@mcp-sluice/internal/json";
import {
  configError,
  configSection,
  memoryBankPaths,
  readProjectConfig,
} from "@mcp-sluice/internal/project";
import { realRoot } from "./files.js";

export const CHECKS = ["fix_errors", "format", "type_check", "quality", "tests"] as const;

export type CheckName = (typeof CHECKS)[number];

const DEFAULT_TIMEOUT_MS = 600_000;
const DEFAULT_STEP_TIMEOUT_MS = 120_000;
const MAX_TIMEOUT_MS = 86_400_000;

interface CheckSettings {
  /** `false` turns the check off. With none, a command is detected. */
  command?: string[] | false;
  timeoutMs: number;
}

export interface Config {
  /** The real path of the project. */
  root: string;
  check: (name: CheckName) => CheckSettings;
  timeoutMs: number;
  stepTimeoutMs: number;
  markdownLint: boolean;
  /** The paths are relative to the root, and not yet confined to it. */
  bank: { configured: boolean; folder: string; roadmap: string };
}

export async function readConfig(givenRoot: string): Promise<Config> {
  const root = await realRoot(givenRoot);
  const config = await readProjectConfig(root);
  const keys = ["checks", "timeoutMs", "stepTimeoutMs", "markdownLint"];
  const commit = configSection(config, "commit", keys);
  const timeoutMs = duration(commit.timeoutMs ?? DEFAULT_TIMEOUT_MS, "commit.timeoutMs");
  const { markdownLint = true } = commit;
  if (typeof markdownLint !== "boolean") {
    throw configError('needs true or false at "commit.markdownLint"');
  }
  const given = objectAt("commit.checks", commit.checks, [...CHECKS]);
  const checks = new Map(
    Object.entries(given).map(([name, value]) => [
      name,
      checkSettings(value, `commit.checks.${name}`, timeoutMs),
    ]),
  );
  return {
    root,
    check: (name) => checks.get(name) ?? { timeoutMs },
    timeoutMs,
    stepTimeoutMs: duration(
      commit.stepTimeoutMs ?? DEFAULT_STEP_TIMEOUT_MS,
      "commit.stepTimeoutMs",
    ),
    markdownLint,
    bank: { configured: isRecord(config.memoryBank), ...memoryBankPaths(config) },
  };
}

function checkSettings(value: unknown, key: string, timeoutMs: number): CheckSettings {
  if (value === false) return { command: false, timeoutMs };
  if (!isRecord(value)) return { command: commandAt(value, key), timeoutMs };
  const settings = objectAt(key, value, ["command", "timeoutMs"]);
  return {
    command: "command" in settings ? commandAt(settings.command, `${key}.command`) : undefined,
    timeoutMs: duration(settings.timeoutMs ?? timeoutMs, `${key}.timeoutMs`),
  };
}

function objectAt(key: string, value: unknown, known: string[]): Record<string, unknown> {
  return configSection({ [key]: value }, key, known);
}

function commandAt(value: unknown, key: string): string[] {
  const isWord = (word: unknown): word is string =>
    typeof word === "string" && !word.includes("\0");
  if (Array.isArray(value) && value.every(isWord) && value[0]) return value;
  throw configError(`needs a list of words at "${key}", such as ["npm", "test"]; no shell is used`);
}

function duration(value: unknown, key: string): number {
  if (typeof value === "number" && value >= 1 && value <= MAX_TIMEOUT_MS) return value;
  throw configError(`needs milliseconds from 1 to ${MAX_TIMEOUT_MS} at "${key}"`);
}
