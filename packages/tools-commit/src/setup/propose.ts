// Turns what is detected into settings that a team can read and edit.
import { posix } from "node:path";
import { isRecord, tryParse } from "@mcp-sluice/internal/json";
import { missingProgram } from "../checks/plan.js";
import { type ProjectView, workingView } from "../checks/project-view.js";
import { FILES, pathsFor } from "../checks/scope.js";
import { CHECKS, type Check, type CheckName } from "../checks/settings.js";
import { readConfig } from "../config.js";
import { detectChecks } from "../detect/detect.js";
import { PYTHON_TEST_FILE } from "../detect/python.js";
import { ifRefused } from "../files.js";
import { openRepository } from "../git/git.js";
import { managerOf, type Scripts } from "./covered.js";
import { at, findManagers } from "./managers.js";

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
  found: { step: CheckName; command: string; cwd: string; leftOut?: string }[];
  /** The hook managers that the project has. */
  managers: string[];
  markdownLint: boolean;
}

export async function proposeSettings(givenRoot: string): Promise<Proposal> {
  const config = await readConfig(givenRoot);
  const { root } = config;
  const view = workingView(root);
  const top = (await openRepository(root).catch(ifRefused))?.top ?? root;
  const managers = (await Promise.all([...new Set([top, root])].map(findManagers))).flat();
  const rootScripts = await scriptsIn("", view);
  const proposal: Proposal = {
    checks: {},
    found: [],
    managers: [...new Set(managers.map(({ name }) => name))],
    markdownLint: !managers.some(({ commands }) => commands.join().includes("markdownlint")),
  };

  for (const step of CHECKS) {
    const settings: unknown[] = [];
    let isManaged = false;
    for (const check of await detectChecks(view, step)) {
      const scripts = check.cwd === "" ? rootScripts : await scriptsIn(check.cwd, view);
      const command = check.words.join(" ");
      const manager = managerOf({ command, scripts }, managers, rootScripts);
      const leftOut = manager ? `${manager} runs it` : await obstacleTo(check, root, view);
      const { words, cwd, glob } = await byFile(check, scripts, view);
      proposal.found.push({ step, command: words.join(" "), cwd, leftOut });
      isManaged ||= manager !== undefined;
      if (leftOut) continue;
      settings.push(glob || cwd ? { command: words, cwd: cwd || undefined, glob } : words);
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
