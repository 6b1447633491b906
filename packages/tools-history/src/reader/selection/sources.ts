import { existsSync } from "node:fs";
import type { Agent, FoundFile, ListedFile } from "../../agents/agent.js";
import type { Area } from "./area.js";
import { createGlancer } from "../files/glance.js";
import { createWalk, noteUnreadable, type Unreadable } from "../files/listing.js";
import { followTranscript, type Reading, type Refresh } from "../files/transcript.js";

/** A transcript of the area, read to its end. */
export interface Source {
  file: ListedFile;
  sessionId: string;
  reading: Reading;
  /** The reading of the file's `foreignParent`. */
  foreignParent: Reading | undefined;
}

/** The files of some agents in an area, as one call finds them. */
export interface Survey {
  agents: Agent[];
  /** Most recently written first. Some may prove to be another project's. */
  files: ListedFile[];
  unreadable: Unreadable;
  /** Undefined if the file is gone, unreadable or another project's. */
  load(file: ListedFile): Promise<Source | undefined>;
  /** A session's own transcript, without its subagents. */
  loadSession(id: string): Promise<Source | undefined>;
  /** How many sessions there are, from the start of each file. */
  countSessions(): Promise<number>;
}

export type TakeSurvey = (agents: Agent[], area: Area, signal: AbortSignal) => Promise<Survey>;

/** Lists the files for each call, and remembers between calls what was read of them. */
export function createTranscriptFinder(): TakeSurvey {
  const followed = new Map<string, Refresh>();
  const glancer = createGlancer();

  return async (agents, area, signal) => {
    signal.throwIfAborted();
    const unreadable: Unreadable = new Map();
    const walk = createWalk(glancer, unreadable, signal);
    const files = (await Promise.all(agents.map((agent) => agent.list(area, walk))))
      .flat()
      .sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs || (a.path < b.path ? -1 : 1));
    const mainFiles = files.filter((file) => !file.subagent);
    const sessions = new Map(mainFiles.toReversed().map((file) => [file.sessionId, file]));
    let isPruned = false;

    function forgetVanished(): void {
      const listed = new Set(files.map(({ path }) => path));
      for (const path of followed.keys()) {
        if (!listed.has(path) && !existsSync(path)) followed.delete(path);
      }
      isPruned = true;
    }

    async function read({ agent, path, stats }: FoundFile): Promise<Reading | undefined> {
      if (!isPruned) forgetVanished();
      const refresh = followed.get(path) ?? followTranscript(path, agent);
      followed.set(path, refresh);
      try {
        return await refresh(stats, signal);
      } catch (error) {
        return noteUnreadable(path, error, unreadable);
      }
    }

    const owns = (file: ListedFile, cwds: string[]): boolean =>
      file.agent.owns?.(area, file, cwds) ?? true;

    async function load(file: ListedFile): Promise<Source | undefined> {
      const reading = await read(file);
      if (!reading) return undefined;
      const sessionId = file.sessionId ?? reading.index.namedSession ?? "unknown";
      // A subagent may work anywhere, so it goes with its session.
      const parent = file.subagent ? sessions.get(sessionId) : undefined;
      const parentCwds = (parent && (await read(parent)))?.index.cwds ?? [];
      if (!owns(file, [...parentCwds, ...reading.index.cwds])) return undefined;
      const foreignParent = file.foreignParent && (await read(file.foreignParent));
      return { file, sessionId, reading, foreignParent };
    }

    async function loadSession(id: string): Promise<Source | undefined> {
      const file = sessions.get(id) ?? sessions.get(id.toLowerCase());
      return file && load(file);
    }

    async function countSessions(): Promise<number> {
      const ids = new Set<string | undefined>();
      for (const file of mainFiles) {
        const glance = await walk.glance(file);
        if (glance?.hasWork && owns(file, [...glance.cwds])) ids.add(file.sessionId);
      }
      return ids.size;
    }

    return { agents, files, unreadable, load, loadSession, countSessions };
  };
}
