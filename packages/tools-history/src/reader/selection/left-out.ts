import type { Agent } from "../../agents/agent.js";
import { type Area, repositoryArea } from "./area.js";
import { count } from "./notes.js";
import type { Survey } from "./sources.js";

/** A note on the sessions of other agents, subfolders and worktrees, if there are any. */
export async function describeLeftOut(
  { root, area, agents }: { root: string; area: Area; agents: Agent[] },
  allAgents: Agent[],
  surveyOf: (agent: Agent, area: Area) => Promise<Survey>,
): Promise<string[]> {
  const repository = area.reach === "exact" ? await repositoryArea(root) : undefined;
  const countIn = async (agent: Agent, part: Area): Promise<number> =>
    (await surveyOf(agent, part)).countSessions();

  const parts: string[] = [];
  const remedies = new Set<string>();
  for (const agent of allAgents) {
    const isCovered = agents.includes(agent);
    const here = isCovered ? 0 : await countIn(agent, area);
    const around = repository ? await countIn(agent, { ...repository, except: area }) : 0;
    const noun = `${agent.name} session`;
    if (here > 0) parts.push(count(here, noun));
    if (around > 0) {
      parts.push(`${count(around, noun)} in the repository's other folders or worktrees`);
      remedies.add('scope: "repository"');
    }
    if (!isCovered && here + around > 0) remedies.add('agent: "all"');
  }
  if (parts.length === 0) return [];
  return [`Left out: ${parts.join("; ")}. To include them, pass ${[...remedies].join(" and ")}.`];
}
