// Says what is detected, and which settings would differ from that. A detected command is never
// written down, since a written step no longer follows new projects, tests or dependencies.
import { join } from "node:path";
import { isRecord, tryParse } from "@mcp-sluice/internal/json";
import { missingPackage, missingProgram } from "../checks/plan.js";
import { workingView } from "../checks/project-view.js";
import { CHECKS, type Check, type CheckName, labelOf, MARKDOWN_LABEL } from "../checks/settings.js";
import { type Config, readConfig } from "../config.js";
import { at } from "../config-values.js";
import { countProjects } from "../detect/detect.js";
import { ifRefused, readIfText } from "../files.js";
import { openRepository } from "../git/git.js";
import { managerOf, type Scripts } from "./covered.js";
import { findManagers, trackedHooks } from "./managers.js";

export interface Proposal {
  /** The checks that a hook manager runs, as "commit.leftToHooks" names them. */
  leftToHooks: string[];
  found: { step: CheckName; label: string; leftOut?: string; manager?: string; missing?: string }[];
  /** The hook managers that the project has. */
  managers: string[];
  /** Those of the git hooks that Sluice would edit which the team has committed. */
  trackedHooks: string[];
  /** In a monorepo, the steps with a command that runs on all of it for any change. */
  wholeSteps: Set<CheckName>;
}

export async function proposeSettings(givenRoot: string): Promise<Proposal> {
  const config = await readConfig(givenRoot);
  const { root } = config;
  const view = workingView(root);
  const top = (await openRepository(root).catch(ifRefused))?.top ?? root;
  const managers = (await Promise.all([...new Set([top, root])].map(findManagers))).flat();
  const rootScripts = await scriptsIn(root);
  const detected = await view.detected();
  const proposal: Proposal = {
    leftToHooks: [],
    found: [],
    managers: [...new Set(managers.map(({ name }) => name))],
    trackedHooks: await trackedHooks(top),
    wholeSteps: new Set(),
  };

  const isMonorepo = countProjects(await view.paths()) > 1;
  for (const step of CHECKS) {
    for (const check of detected[step]) {
      const label = labelOf(check);
      const scripts = check.cwd === "" ? rootScripts : await scriptsIn(join(root, check.cwd));
      const manager = managerOf({ command: check.words.join(" "), scripts }, managers, rootScripts);
      if (manager && config.checks[step].detect) proposal.leftToHooks.push(label);
      const leftOut = settingAgainst(check, step, config);
      const missing = leftOut
        ? undefined
        : ((await missingProgram(root, check)) ?? (await missingPackage(root, check)));
      proposal.found.push({ step, label, leftOut, manager, missing });
      if (isMonorepo && !leftOut && !manager && !check.glob) proposal.wholeSteps.add(step);
    }
  }
  if (managers.some(({ commands }) => commands.join().includes("markdownlint"))) {
    proposal.leftToHooks.push(MARKDOWN_LABEL);
  }
  return proposal;
}

function settingAgainst(check: Check, step: CheckName, config: Config): string | undefined {
  const { detect, except } = config.checks[step];
  if (!detect) return `your "commit.checks.${step}" replaces detection`;
  if (except.includes(labelOf(check))) return `it is in "commit.checks.${step}.except"`;
  return undefined;
}

async function scriptsIn(folder: string): Promise<Scripts> {
  const scripts = at(tryParse((await readIfText(join(folder, "package.json"))) ?? ""), "scripts");
  return isRecord(scripts) ? scripts : {};
}
