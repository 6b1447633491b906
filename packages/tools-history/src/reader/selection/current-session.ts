import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { configDirsIn } from "../../agents/claude-code/index.js";
import { parseLine, stringOf } from "../files/records.js";
import type { Survey } from "./sources.js";

// The caller has only just written its call, so its file is among the newest.
const RECENT_FILES = 10;

export interface ChosenSession {
  id: string;
  source:
    | "argument"
    | "tool_use_id"
    | "thread_id"
    | "environment"
    | "parent_process"
    | "newest_file";
}

export interface Clues {
  configDir: string;
  /** From the options. */
  sessionId: string | undefined;
  /** From the environment, which is fixed at the start, so `/clear` outdates it. */
  firstSessionId: string | undefined;
  meta: Readonly<Record<string, unknown>>;
}

/** The session that is calling, by the surest clue that names one of this project's. */
export async function findCurrentSession(
  survey: Survey,
  { configDir, sessionId, firstSessionId, meta }: Clues,
): Promise<ChosenSession | undefined> {
  const ifPresent = async (id: string | undefined): Promise<string | undefined> =>
    id === undefined ? undefined : (await survey.loadSession(id))?.sessionId;

  async function liveSession(): Promise<string | undefined> {
    const id = await sessionOfParentProcess(configDir);
    // Just after `/clear` the new session has no file yet, but the one before it is this project's.
    return (await ifPresent(id)) ?? ((await ifPresent(firstSessionId)) && id);
  }

  const methods: [ChosenSession["source"], () => Promise<string | undefined>][] = [
    ["tool_use_id", () => sessionWithCall(survey, stringOf(meta["claudecode/toolUseId"]))],
    ["thread_id", () => ifPresent(stringOf(meta.threadId))],
    ["environment", () => ifPresent(sessionId)],
    ["parent_process", liveSession],
    ["environment", () => ifPresent(firstSessionId)],
    ["newest_file", () => newestSession(survey)],
  ];
  for (const [source, find] of methods) {
    const id = await find();
    if (id !== undefined) return { id, source };
  }
  return undefined;
}

async function sessionWithCall(
  survey: Survey,
  id: string | undefined,
): Promise<string | undefined> {
  if (id === undefined) return undefined;
  for (const file of survey.files.slice(0, RECENT_FILES)) {
    const source = await survey.load(file);
    if (source?.reading.index.uses.has(id)) return source.sessionId;
  }
  return undefined;
}

async function sessionOfParentProcess(configDir: string): Promise<string | undefined> {
  for (const folder of configDirsIn(configDir)) {
    const path = join(folder, "sessions", `${process.ppid}.json`);
    const text = await readFile(path, "utf8").catch(() => "");
    const id = stringOf(parseLine(text).records[0]?.sessionId);
    if (id !== undefined) return id;
  }
  return undefined;
}

async function newestSession(survey: Survey): Promise<string | undefined> {
  for (const file of survey.files.filter(({ subagent }) => !subagent)) {
    const source = await survey.load(file);
    if (source?.reading.index.hasWork) return source.sessionId;
  }
  return undefined;
}
