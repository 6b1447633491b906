// Decides which of a step's commands this change needs, and which of those can run.
import { join } from "node:path";
import { confine } from "@mcp-sluice/internal/fs";
import { maskSecrets } from "@mcp-sluice/internal/text";
import type { Config } from "../config.js";
import { isFolder } from "../files.js";
import { collectOutput } from "../process/output.js";
import { runProcess } from "../process/run-process.js";
import { checkEnvironment, hasPackage, isInstalled } from "./environment.js";
import type { ProjectView } from "./project-view.js";
import { type CheckResult, type Job, rowFor, unchecked } from "./run-check.js";
import { commandLines, FILES, pathsFor, takesFiles } from "./scope.js";
import { type Check, type CheckName, labelOf, LEFT_TO_HOOKS } from "./settings.js";

interface Plan {
  jobs: Job[];
  /** A result for each command that will not run. */
  notRun: CheckResult[];
  warnings: string[];
}

export async function planCheck(step: CheckName, config: Config, view: ProjectView): Promise<Plan> {
  const { detect, except, listed, required, timeoutMs } = config.checks[step];
  const key = keyOf(step);
  const plan: Plan = { jobs: [], notRun: [], warnings: [] };
  const found = detect ? (await view.detected())[step] : [];
  const detected = found.filter((check) => !except.includes(labelOf(check)));
  if (detected.length === 0 && (required || listed.length === 0)) {
    const isOff = !detect || found.length > 0;
    const hint = isOff ? `Turned off by ${key}.` : `No command was detected. Set ${key}.`;
    plan.notRun.push(unchecked({ check: step }, hint, required === true));
  }

  for (const check of [...detected, ...listed]) {
    const row = rowFor(step, check);
    const ownKey = keyOf(check.name ?? step);
    const isDetected = detected.includes(check);
    const setting = isDetected ? required : undefined;
    const lines = await linesFor(check, view);
    if (lines.length === 0) {
      // One line for each untouched project of a monorepo would bury the rest.
      if (isDetected) continue;
      if (await isKnownFolder(config.root, check.cwd, view)) {
        plan.notRun.push(unchecked(row, "No file matches.", false));
      } else {
        const hint = `Its folder, ${check.cwd}, is missing. Correct its "cwd", or remove the check, at ${ownKey}.`;
        plan.notRun.push(unchecked({ ...row, missing: check.cwd }, hint, !check.vitalFor));
      }
      continue;
    }
    // No hook will check the working tree, so only a commit may rely on one.
    if (isDetected && view.isStaged && config.leftToHooks.includes(labelOf(check))) {
      plan.notRun.push(unchecked(row, LEFT_TO_HOOKS, false));
      continue;
    }
    await confine(config.root, check.cwd, "read");
    const isRequired = setting ?? (await isVital(check, view));
    // Where a check is required, its own error says best which package it lacks.
    const missing =
      (await missingProgram(config.root, check)) ??
      (isRequired ? undefined : await missingPackage(config.root, check));
    if (missing) {
      const remedy = isDetected
        ? `add "${maskSecrets(labelOf(check))}" to ${keyOf(`${step}.except`)}`
        : `set ${ownKey}`;
      const hint = `${missing} is not installed. Install it, or ${remedy}.`;
      plan.notRun.push(unchecked({ ...row, command: undefined, missing }, hint, isRequired));
      continue;
    }
    if (check.words.includes(FILES) && !takesFiles(check)) {
      plan.warnings.push(`${FILES} was passed as it is written, since its check has no "glob".`);
    }
    plan.jobs.push({
      step,
      check,
      lines,
      isRequired,
      needsWork: setting === true,
      timeoutMs: check.timeoutMs ?? timeoutMs,
    });
  }
  if (plan.jobs.length + plan.notRun.length === 0) {
    plan.notRun.push(unchecked({ check: step }, "No file is in a project that has it.", false));
  }
  return plan;
}

/** What a check that is not installed lacks. */
export async function missingProgram(
  root: string,
  { needs, probe, cwd }: Check,
): Promise<string | undefined> {
  for (const program of needs) {
    if (!(await isInstalled(root, cwd, program))) return program;
  }
  if (!probe) return undefined;
  const env = await checkEnvironment(root, root, cwd);
  // A staged project need not be in the working tree.
  const folder = (await isFolder(join(root, cwd))) ? join(root, cwd) : root;
  const options = { cwd: folder, env, timeoutMs: 60_000, ...collectOutput() };
  return (await runProcess(probe, options)) === 0 ? undefined : probe.slice(0, -1).join(" ");
}

export async function missingPackage(
  root: string,
  { packages = [], cwd }: Check,
): Promise<string | undefined> {
  const found = await Promise.all(packages.map((name) => hasPackage(root, cwd, name)));
  return packages.find((_, index) => !found[index]);
}

async function isVital(check: Check, view: ProjectView): Promise<boolean> {
  const { vitalFor: glob } = check;
  if (!glob) return true;
  return glob.length > 0 && pathsFor({ ...check, glob }, await view.changed()).length > 0;
}

/** A sparse checkout may leave it out, and this commit may be the one that removes it. */
async function isKnownFolder(root: string, cwd: string, view: ProjectView): Promise<boolean> {
  if (await isFolder(join(root, cwd))) return true;
  const paths = [...(await view.paths()), ...(await view.changed())];
  return paths.some((path) => path.startsWith(`${cwd}/`));
}

async function linesFor(check: Check, view: ProjectView): Promise<string[][]> {
  if (check.cwd === "" && !check.glob) return [check.words];
  const paths = pathsFor(check, await view.changed());
  // A folder that the commit removes has nothing left to check.
  const prefix = check.cwd && `${check.cwd}/`;
  if (paths.length === 0 || !(await view.paths()).some((path) => path.startsWith(prefix))) {
    return [];
  }
  return commandLines(check, takesFiles(check) ? await view.regular(paths) : []);
}

function keyOf(name: string): string {
  return `"commit.checks.${name}" in sluice.config.json`;
}
