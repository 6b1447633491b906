import { existsSync } from "node:fs";
import { join, sep } from "node:path";
import { pace } from "@mcp-sluice/internal/process";
import type { Area } from "../../reader/selection/area.js";
import { stringOf } from "../../reader/files/records.js";
import type { Agent, ListedFile, Walk } from "../agent.js";
import { blocksOfRecord } from "./blocks.js";
import { mayHold, startedIn } from "./folders.js";
import { createIndexer } from "./indexer.js";

const EXTENSION = ".jsonl";

/** One folder, or several with commas between them. */
export function configDirsIn(configDir: string): string[] {
  if (existsSync(configDir)) return [configDir];
  return [...new Set(configDir.split(",").map((part) => part.trim()))].filter(Boolean);
}

export function claudeCode(configDir: string): Agent {
  const agent: Agent = {
    name: "claude-code",
    folders: configDirsIn(configDir).map((folder) => join(folder, "projects")),
    list: (area, walk) => listTranscripts(agent, area, walk),
    owns: (area, { folder = "" }, cwds) => startedIn(area, folder, cwds),
    indexer: createIndexer,
    blocksOf: blocksOfRecord,
    idOf: (record) => stringOf(record.uuid),
  };
  return agent;
}

async function listTranscripts(agent: Agent, area: Area, walk: Walk): Promise<ListedFile[]> {
  const files: ListedFile[] = [];

  async function addProject(projects: string, folder: string): Promise<void> {
    function add(path: string, subagent: boolean, sessionId: string | undefined): void {
      const stats = walk.find(agent, path)?.stats;
      if (stats) files.push({ agent, path, stats, subagent, sessionId, folder });
    }
    for (const { name } of walk.entriesOf(projects + sep + folder)) {
      const path = [projects, folder, name].join(sep);
      if (!name.endsWith(EXTENSION)) {
        const below = walk.filesBelow(`${path}${sep}subagents`).filter(isTranscript);
        for (const subagent of below) add(subagent, true, name);
      } else if (name.startsWith("agent-")) add(path, true, undefined);
      else add(path, false, name.slice(0, -EXTENSION.length));
      await pace(walk.signal);
    }
  }

  for (const projects of agent.folders) {
    for (const { name } of walk.entriesOf(projects)) {
      if (mayHold(area, name)) await addProject(projects, name);
    }
  }
  return files;
}

/** A workflow keeps its journal among its agents' transcripts. */
function isTranscript(path: string): boolean {
  return path.endsWith(EXTENSION) && !path.endsWith(`${sep}journal.jsonl`);
}
