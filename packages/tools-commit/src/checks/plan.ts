// Decides which of a step's commands this change needs, and which of those can run.
import { join } from "node:path";
import { confine } from "@mcp-sluice/internal/fs";
import type { Config } from "../config.js";
import { detectProjects, isNew } from "../detect/detect.js";
import { exists } from "../files.js";
import { collectOutput } from "../process/output.js";
import { runProcess } from "../process/run-process.js";
import { checkEnvironment, isInstalled } from "./environment.js";
import type { ProjectView } from "./project-view.js";
import { type CheckResult, type Job, rowFor } from "./run-check.js";
import { commandLines, FILES, pathsFor, takesFiles } from "./scope.js";
import type { Check, CheckName } from "./settings.js";

interface Plan {
  jobs: Job[];
  /** A result for each command that will not run. */
  notRun: CheckResult[];
  warnings: string[];
}

export async function planCheck(step: CheckName, config: Config, view: ProjectView): Promise<Plan> {
  const { detect, isOff, listed, required, timeoutMs } = config.checks[step];
  const key = `"commit.checks.${step}" in sluice.config.json`;
  const plan: Plan = { jobs: [], notRun: [], warnings: [] };
  const projects = detect || config.knownProjects ? await detectProjects(view) : [];
  const found = projects
    .filter((project) => detect || isNew(project, config))
    .flatMap(({ checks }) => checks[step] ?? [])
    .filter((check) => detect || !listed.some((own) => isSame(own, check)));
  const detected = isOff ? [] : found;
  // `sluice init` turns off a step that a hook manager runs, which may not know of a new project.
  for (const check of isOff ? found : []) {
    if ((await linesFor(check, view)).length === 0) continue;
    plan.warnings.push(
      `${check.words.join(" ")} did not run in ${check.cwd || "the root"}, as ${step} is turned off. ` +
        `List it at ${key}, or its project's manifest at "commit.knownProjects".`,
    );
  }
  if (detected.length === 0 && (required || listed.length === 0)) {
    const hint = detect ? `No command was detected. Set ${key}.` : `Turned off by ${key}.`;
    plan.notRun.push(unchecked({ check: step }, hint, required));
  }

  for (const check of [...detected, ...listed]) {
    const row = rowFor(step, check);
    const isRequired = required && detected.includes(check);
    const lines = await linesFor(check, view);
    if (lines.length === 0) {
      // One line for each untouched project of a monorepo would bury the rest.
      if (!listed.includes(check)) continue;
      plan.notRun.push(unchecked(row, "No file matches.", false));
      if (!(await exists(join(config.root, check.cwd)))) {
        plan.warnings.push(`A check of ${step} did not run: its folder, ${check.cwd}, is missing.`);
      }
      continue;
    }
    await confine(config.root, check.cwd, "read");
    const missing = await missingProgram(config.root, check);
    if (missing) {
      const hint = `${missing} is not installed. Install it, or set ${key}.`;
      plan.notRun.push(unchecked({ ...row, command: undefined }, hint, isRequired));
      if (!isRequired) {
        plan.warnings.push(`A check of ${step} did not run: ${missing} is not installed.`);
      }
      continue;
    }
    if (check.words.includes(FILES) && !takesFiles(check)) {
      plan.warnings.push(`${FILES} was passed as it is written, since its check has no "glob".`);
    }
    plan.jobs.push({ step, check, lines, isRequired, timeoutMs: check.timeoutMs ?? timeoutMs });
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
  const options = { cwd: join(root, cwd), env, timeoutMs: 60_000, ...collectOutput() };
  return (await runProcess(probe, options)) === 0 ? undefined : probe.slice(0, -1).join(" ");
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

function isSame(one: Check, other: Check): boolean {
  return one.cwd === other.cwd && one.words.join(" ") === other.words.join(" ");
}

function unchecked(row: Omit<CheckResult, "status">, hint: string, required: boolean): CheckResult {
  return required
    ? { ...row, status: "failed", hint: `This check is required. ${hint}` }
    : { ...row, status: "skipped", hint };
}
