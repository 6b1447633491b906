import { basename, join } from "node:path";
import { pace } from "@mcp-sluice/internal/process";
import { type Area, covers } from "../../reader/selection/area.js";
import type { Agent, FoundFile, Glance, ListedFile, Walk } from "../agent.js";
import { createIndexer } from "./indexer.js";
import { blocksOfRecord } from "./items.js";

const ROLLOUT = /^rollout-.*\.jsonl(?:\.zst)?$/;

interface Rollout {
  file: FoundFile;
  glance: Glance;
}

export function codex(home: string): Agent {
  const agent: Agent = {
    name: "codex",
    folders: [join(home, "sessions"), join(home, "archived_sessions")],
    list: (area, walk) => listRollouts(agent, area, walk),
    indexer: createIndexer,
    blocksOf: blocksOfRecord,
  };
  return agent;
}

/** Folders go by date, so only the start of each file shows its project. */
async function listRollouts(agent: Agent, area: Area, walk: Walk): Promise<ListedFile[]> {
  const paths = new Set(agent.folders.flatMap((folder) => walk.filesBelow(folder)));
  const rollouts: Rollout[] = [];
  for (const path of paths) {
    const hasPlainTwin = path.endsWith(".zst") && paths.has(path.slice(0, -".zst".length));
    const file = ROLLOUT.test(basename(path)) && !hasPlainTwin && walk.find(agent, path);
    const glance = file && (await walk.glance(file));
    if (file && glance) rollouts.push({ file, glance });
    await pace(walk.signal);
  }

  const byId = new Map(rollouts.map((rollout) => [rollout.glance.ownId, rollout]));
  const isInArea = ({ glance }: Rollout): boolean => covers(area, [...glance.cwds][0]);
  return rollouts.filter(isInArea).map(({ file, glance }) => {
    const parent = glance.forkedFrom === undefined ? undefined : byId.get(glance.forkedFrom);
    return {
      ...file,
      subagent: glance.subagent,
      sessionId: sessionOf(glance, byId),
      foreignParent: parent && !isInArea(parent) ? parent.file : undefined,
    };
  });
}

/** A subagent can start another, so the chain is followed to the session that a person began. */
function sessionOf(start: Glance, byId: Map<string | undefined, Rollout>): string | undefined {
  const chain = new Set([start]);
  let id = start.ownId;
  for (const glance of chain) {
    if (!glance.subagent || glance.namedSession === undefined) break;
    id = glance.namedSession;
    chain.add(byId.get(id)?.glance ?? glance);
  }
  return id;
}
