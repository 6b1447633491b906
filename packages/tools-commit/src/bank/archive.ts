import { mkdir, rename } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { confine } from "@mcp-sluice/internal/fs";
import { PLANS_FOLDER } from "@mcp-sluice/internal/project";
import type { Config } from "../config.js";
import { editText, exists, filesUnder, readIfText, relativePath } from "../files.js";
import { isOwnPlan } from "./own-text.js";
import { bankFiles } from "./paths.js";
import { moveLinks, proseLines } from "./markdown.js";
import { isMarkdown } from "./text.js";

const STATUS = /^[\s>*_-]{0,10}status[*_]{0,2}:[^\p{L}]{0,20}(.*)/iu;
const FINISHED = /^(?:completed?|done)\b/i;
const UNFINISHED = /^(?:open|planning|planned|pending|in.progress|blocked)\b/i;

interface Plan {
  path: string;
  /** Relative to the folder of plans. */
  name: string;
  status: string;
  archived: boolean;
}

/** Moves finished plans to the archive, keeping links true. Resolves to every path it touched. */
export async function archivePlans(config: Config, signal: AbortSignal): Promise<string[]> {
  const touched = new Set<string>();
  for (const plan of (await readPlans(config)).filter(shouldMove)) {
    signal.throwIfAborted();
    const target = await freePlace(config.root, plan.name);
    // Links go first: after a kill between the two, the next run finds the plan and ends the move.
    const linking = [...(await bankFiles(config)), ...(await planFiles(config))];
    for (const path of new Set(linking.filter(isMarkdown))) {
      if (path !== plan.path && (await relink(path, path, plan.path, target))) touched.add(path);
    }
    await mkdir(dirname(target), { recursive: true });
    await rename(plan.path, target);
    await relink(target, plan.path, plan.path, target);
    touched.add(plan.path).add(target);
  }
  return [...touched].map((path) => relativePath(config.root, path));
}

export async function archiveProblems(config: Config): Promise<string[]> {
  return (await readPlans(config)).flatMap((plan) => {
    const path = `${PLANS_FOLDER}/${plan.name}`;
    if (isOwnPlan(path)) return [];
    if (shouldMove(plan)) return [`${path} is finished but not archived.`];
    const isMisplaced = plan.archived && UNFINISHED.test(plan.status);
    return isMisplaced ? [`${path} is archived, but its status is ${plan.status}.`] : [];
  });
}

function shouldMove({ archived, status }: Plan): boolean {
  return !archived && FINISHED.test(status);
}

async function planFiles({ root }: Config): Promise<string[]> {
  return (await filesUnder(await confine(root, PLANS_FOLDER, "write"))).filter(isMarkdown);
}

async function readPlans(config: Config): Promise<Plan[]> {
  const folder = await confine(config.root, PLANS_FOLDER, "write");
  const plans: Plan[] = [];
  for (const path of await planFiles(config)) {
    const lines = await proseLines((await readIfText(path)) ?? "");
    const status = lines.map(({ text }) => STATUS.exec(text)?.[1]).find(Boolean) ?? "";
    const name = relativePath(folder, path);
    plans.push({ path, name, status: status.trim(), archived: /^archive\//i.test(name) });
  }
  return plans;
}

async function freePlace(root: string, name: string): Promise<string> {
  for (let count = 1; ; count++) {
    const numbered = count === 1 ? name : name.replace(/\.\w+$/, `-${count}$&`);
    const path = await confine(root, join(PLANS_FOLDER, "archive", numbered), "write");
    if (!(await exists(path))) return path;
  }
}

/** Corrects the links of the file at `path`, written when it was at `was`, for a plan's move. */
async function relink(path: string, was: string, from: string, to: string): Promise<boolean> {
  const edit = ({ text }: { text: string }): Promise<string> =>
    moveLinks(text, (link) => {
      const target = resolve(dirname(was), link);
      if (target === from) return relativePath(dirname(path), to);
      return path === was || link.startsWith("/") ? undefined : relativePath(dirname(path), target);
    });
  const text = await readIfText(path);
  return text !== undefined && (await edit({ text })) !== text && editText(path, edit);
}
