// Reads "commit.checks".
import { posix, win32 } from "node:path";
import { isRecord } from "@mcp-sluice/internal/json";
import { configError } from "@mcp-sluice/internal/project";
import { duration, flag, isWord, objectAt } from "../config-values.js";

export const CHECKS = ["fix_errors", "format", "type_check", "quality", "tests"] as const;

export type CheckName = (typeof CHECKS)[number];

/** How "commit.leftToHooks" names the Markdown step, which has no command. */
export const MARKDOWN_LABEL = "markdownlint";

export const LEFT_TO_HOOKS =
  'Left to your hook manager by "commit.leftToHooks" in sluice.config.json.';

const KEYS = ["command", "timeoutMs", "glob", "cwd", "required"];

/** One command, and the files that it is for. */
export interface Check {
  words: string[];
  /** The name of one of the project's own checks. */
  name?: string;
  /** Where it runs, relative to the root. Empty for the root. */
  cwd: string;
  /** Relative to `cwd`. With none, it is for all that is in `cwd`. */
  glob?: string[];
  timeoutMs?: number;
  /** The programs that are looked for before it starts. If another is missing, it is broken. */
  needs: string[];
  /**
   * Globs for the changes that may not be committed if it cannot run. By default that is every
   * change. For any other, it is left out with a warning.
   */
  vitalFor?: string[];
  /** The npm packages without which its project counts as not installed. */
  packages?: string[];
  /** A command that must succeed too, where a launcher is installed without its tool. */
  probe?: string[];
  /** The text of the package script that it runs, if it runs no other. */
  script?: string;
  /** It leaves a build's output behind, so it runs in a copy wherever no file may change. */
  builds?: boolean;
  /** The exit code by which it says that there was nothing to check. */
  nothingToDo?: number;
}

export interface StepSettings {
  /** Whether detected commands run, beside any that are listed. */
  detect: boolean;
  /** The detected commands that do not run, each as `labelOf` words it. */
  except: string[];
  listed: Check[];
  /** With true, having nothing to run fails the step too. With false, a missing command is skipped. */
  required?: boolean;
  timeoutMs: number;
}

export function isFixer(check: CheckName): boolean {
  return check === "fix_errors" || check === "format";
}

/** How `sluice init` shows a detected command, and how the settings name it. */
export function labelOf({ cwd, words }: Check): string {
  return `${cwd && `${cwd}: `}${words.join(" ")}`;
}

export function readChecks(value: unknown, timeoutMs: number): Record<CheckName, StepSettings> {
  // Only a "step" marks a check as the project's own, so that a misspelt step is still refused.
  const own = Object.entries(isRecord(value) ? value : {}).filter(
    ([name, check]) => !isStep(name) && isRecord(check) && "step" in check,
  );
  const given = objectAt(value, "commit.checks", [...CHECKS, ...own.map(([name]) => name)]);
  const read = (name: CheckName): StepSettings =>
    stepAt(given[name], `commit.checks.${name}`, timeoutMs);
  const steps = {
    fix_errors: read("fix_errors"),
    format: read("format"),
    type_check: read("type_check"),
    quality: read("quality"),
    tests: read("tests"),
  };
  for (const [name, check] of own) {
    const key = `commit.checks.${name}`;
    const { step, ...rest } = objectAt(check, key, ["step", ...KEYS]);
    if (!isStep(step)) throw configError(`needs one of ${CHECKS.join(", ")} at "${key}.step"`);
    steps[step].listed.push({ ...checkAt(rest, key), name });
  }
  return steps;
}

function isStep(name: unknown): name is CheckName {
  return CHECKS.some((step) => step === name);
}

function stepAt(value: unknown, key: string, timeoutMs: number): StepSettings {
  const step = { detect: false, except: [], listed: [], timeoutMs };
  if (value === undefined || value === false) return { ...step, detect: value === undefined };
  if (Array.isArray(value) && value.length > 0 && value.every((item) => typeof item === "object")) {
    return { ...step, listed: value.map((item, index) => checkAt(item, `${key}[${index}]`)) };
  }
  if (!isRecord(value) || ["command", "glob", "cwd"].some((name) => name in value)) {
    return { ...step, listed: [checkAt(value, key)] };
  }
  const settings = objectAt(value, key, [...KEYS, "except"]);
  return {
    ...step,
    detect: true,
    except: labelsAt(settings.except ?? [], `${key}.except`),
    required:
      settings.required === undefined ? undefined : flag(settings.required, `${key}.required`),
    timeoutMs: duration(settings.timeoutMs ?? timeoutMs, `${key}.timeoutMs`),
  };
}

function checkAt(value: unknown, key: string): Check {
  if (!isRecord(value)) return { words: commandAt(value, key), cwd: "", needs: [] };
  const { command, timeoutMs, glob, cwd = ".", required = true } = objectAt(value, key, KEYS);
  const words = commandAt(command, `${key}.command`);
  const [program = ""] = words;
  return {
    words,
    cwd: folderAt(cwd, `${key}.cwd`),
    glob: glob === undefined ? undefined : globsAt(glob, `${key}.glob`),
    timeoutMs:
      timeoutMs === undefined || timeoutMs === null
        ? undefined
        : duration(timeoutMs, `${key}.timeoutMs`),
    ...(flag(required, `${key}.required`) ? { needs: [] } : { needs: [program], vitalFor: [] }),
  };
}

function commandAt(value: unknown, key: string): string[] {
  if (Array.isArray(value) && value.every(isWord) && value[0]) return value;
  throw configError(`needs a list of words at "${key}", such as ["npm", "test"]; no shell is used`);
}

export function labelsAt(value: unknown, key: string): string[] {
  if (Array.isArray(value) && value.every(isWord)) return value;
  throw configError(`needs a list of detected commands at "${key}", such as ["api: mypy ."]`);
}

function folderAt(value: unknown, key: string): string {
  const folder = isWord(value) && posix.join(".", value.replaceAll("\\", "/"), "/").slice(0, -1);
  if (!isWord(value) || !folder || win32.isAbsolute(value) || folder.split("/")[0] === "..") {
    throw configError(`needs a folder inside the root at "${key}", such as "backend"`);
  }
  return folder === "." ? "" : folder;
}

function globsAt(value: unknown, key: string): string[] {
  const globs: unknown[] = Array.isArray(value) ? value : [value];
  const isGlob = (glob: unknown): glob is string => isWord(glob) && /[^!/]/.test(glob);
  if (globs.length > 0 && globs.every(isGlob)) return globs;
  throw configError(`needs a glob or a list of globs at "${key}", such as "*.{js,ts}"`);
}
