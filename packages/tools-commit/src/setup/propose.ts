// Turns what is detected into settings that a team can read and edit.
import { posix } from "node:path";
import { isRecord, tryParse } from "@mcp-sluice/internal/json";
import { missingProgram } from "../checks/plan.js";
import { type ProjectView, workingView } from "../checks/project-view.js";
import { FILES, pathsFor } from "../checks/scope.js";
import { CHECKS, type Check, type CheckName } from "../checks/settings.js";
import { readConfig } from "../config.js";
import { at } from "../config-values.js";
import { countProjects, detectProjects, isNew } from "../detect/detect.js";
import { PYTHON_TEST_FILE } from "../detect/python.js";
import { ifRefused } from "../files.js";
import { openRepository } from "../git/git.js";
import { managerOf, type Scripts } from "./covered.js";
import { findManagers, trackedHooks } from "./managers.js";

// A script that is just one of these, over the whole folder, can be given the staged files instead.
const BY_FILE = [
  { script: /^(prettier(?: --?[\w-]+)*) \.$/, flags: ["--ignore-unknown"], glob: "*" },
  {
    script: /^(eslint(?: --[\w-]+(?:[= ]\d+)?)*) \.((?: --[\w-]+(?:[= ]\d+)?)*)$/,
    flags: ["--no-warn-ignored"],
    glob: "*.{js,jsx,cjs,mjs,ts,tsx,cts,mts,vue,svelte,astro}",
    // Older versions lack that flag.
    needs: /^eslint\.config\./,
  },
];

export interface Proposal {
  /** For "commit.checks". A step that is not here stays detected. */
  checks: Partial<Record<CheckName, unknown>>;
  /** For "commit.knownProjects". */
  knownProjects: string[];
  found: { step: CheckName; command: string; cwd: string; leftOut?: string }[];
  /** The hook managers that the project has. */
  managers: string[];
  /** Those of the git hooks that Sluice would edit which the team has committed. */
  trackedHooks: string[];
  /** In a monorepo, the steps with a command that runs on all of it for any change. */
  wholeSteps: Set<CheckName>;
  markdownLint: boolean;
}

export async function proposeSettings(givenRoot: string): Promise<Proposal> {
  const config = await readConfig(givenRoot);
  const { root } = config;
  const view = workingView(root);
  const top = (await openRepository(root).catch(ifRefused))?.top ?? root;
  const managers = (await Promise.all([...new Set([top, root])].map(findManagers))).flat();
  const rootScripts = await scriptsIn("", view);
  const projects = (await detectProjects(view)).filter(
    ({ checks }) => Object.values(checks).flat().length > 0,
  );
  // A second run leaves a later project to detection, as it never edits a step that is written.
  const known = projects.filter((project) => !isNew(project, config));
  const later = projects.filter((project) => isNew(project, config));
  const proposal: Proposal = {
    checks: {},
    knownProjects: known.flatMap(({ manifests }) => manifests),
    found: [],
    managers: [...new Set(managers.map(({ name }) => name))],
    trackedHooks: await trackedHooks(top),
    wholeSteps: new Set(),
    markdownLint: !managers.some(({ commands }) => commands.join().includes("markdownlint")),
  };

  const isMonorepo = countProjects(await view.paths()) > 1;
  for (const step of CHECKS) {
    const settings: unknown[] = [];
    let isManaged = false;
    for (const check of known.flatMap(({ checks }) => checks[step] ?? [])) {
      const scripts = check.cwd === "" ? rootScripts : await scriptsIn(check.cwd, view);
      const command = check.words.join(" ");
      const manager = managerOf({ command, scripts }, managers, rootScripts);
      const leftOut = manager ? `${manager} runs it` : await obstacleTo(check, root, view);
      const { words, cwd, glob } = await byFile(check, scripts, view);
      proposal.found.push({ step, command: words.join(" "), cwd, leftOut });
      isManaged ||= manager !== undefined;
      if (leftOut) continue;
      if (isMonorepo && !glob) proposal.wholeSteps.add(step);
      settings.push(glob || cwd ? { command: words, cwd: cwd || undefined, glob } : words);
    }
    for (const { words, cwd } of later.flatMap(({ checks }) => checks[step] ?? [])) {
      const leftOut = config.checks[step].isOff
        ? "the step is turned off"
        : "a later project, detected at each commit";
      proposal.found.push({ step, command: words.join(" "), cwd, leftOut });
    }
    if (settings.length > 0) proposal.checks[step] = settings.length > 1 ? settings : settings[0];
    else if (isManaged) proposal.checks[step] = false;
  }
  return proposal;
}

/** Once it is written down, a command that is missing is a broken tool, and no tests a failure. */
async function obstacleTo(
  check: Check,
  root: string,
  view: ProjectView,
): Promise<string | undefined> {
  const missing = await missingProgram(root, check);
  if (missing) return `${missing} is not installed`;
  if (check.nothingToDo === undefined) return undefined;
  const paths = pathsFor({ ...check, glob: undefined }, await view.paths());
  return paths.some((path) => PYTHON_TEST_FILE.test(path)) ? undefined : "it has no tests yet";
}

async function byFile(check: Check, scripts: Scripts, view: ProjectView): Promise<Check> {
  const script = check.words[0] === "npm" && scripts[check.words.at(-1) ?? ""];
  const own = (await view.paths()).map((path) => posix.relative(`/${check.cwd}`, `/${path}`));
  for (const { script: pattern, flags, glob, needs } of BY_FILE) {
    const [, before, after = ""] = (typeof script === "string" && pattern.exec(script)) || [];
    if (!before || (needs && !own.some((path) => needs.test(path)))) continue;
    return { ...check, words: [...(before + after).split(" "), ...flags, FILES], glob: [glob] };
  }
  return check;
}

async function scriptsIn(folder: string, view: ProjectView): Promise<Scripts> {
  const scripts = at(tryParse(await view.read(posix.join(folder, "package.json"))), "scripts");
  return isRecord(scripts) ? scripts : {};
}
