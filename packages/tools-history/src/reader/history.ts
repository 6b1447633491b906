// The reader as the tools see it.
import { cutToCharacters } from "@mcp-sluice/internal/text";
import { type ToolContext, ToolError } from "@mcp-sluice/kit";
import { createTextLoader, type WithText } from "./call-text.js";
import { type ChosenSession, findCurrentSession } from "./current-session.js";
import { describeReading } from "./notes.js";
import { createTranscriptFinder, type Source, type Survey } from "./sources.js";
import { buildTimeline, type Call, type Timeline } from "./timeline.js";
import type { Reading } from "./transcript.js";

const PROGRESS_INTERVAL_MS = 250;

export type Scope = "project" | "session";

export interface Selection {
  /** Default: the project. */
  scope?: Scope;
  /** Overrides the scope. */
  session_id?: string;
}

type Context = Pick<ToolContext, "signal"> & Partial<ToolContext>;

interface View {
  timeline: Timeline;
  /** Undefined when the whole project was read. */
  session: ChosenSession | undefined;
  notes: string[];
}

export interface History {
  /** The selected transcripts as they are on disk now. Only what is new in them is read. */
  read(selection: Selection, context: Context): Promise<View>;
  /** The calls with these ids, which an earlier query returned, perhaps in another process. */
  findCalls(ids: string[], signal: AbortSignal): Promise<Call[]>;
  withText: WithText;
}

export function createHistory(options: {
  root: string;
  configDir: string;
  sessionId: string | undefined;
}): History {
  const takeSurvey = createTranscriptFinder(options.root, options.configDir);
  const latest = new Map<Scope, { readings: Set<Reading>; timeline: Timeline }>();

  async function timelineOf(
    scope: Scope,
    sources: Source[],
    signal: AbortSignal,
  ): Promise<Timeline> {
    const known = latest.get(scope);
    const isCurrent =
      known?.readings.size === sources.length &&
      sources.every(({ reading }) => known.readings.has(reading));
    if (isCurrent) return known.timeline;
    const timeline = await buildTimeline(sources, signal);
    latest.set(scope, { readings: new Set(sources.map(({ reading }) => reading)), timeline });
    return timeline;
  }

  async function read(
    { scope = "project", session_id }: Selection,
    context: Context,
  ): Promise<View> {
    const survey = await takeSurvey(context.signal);
    let session: ChosenSession | undefined;
    if (session_id) session = await namedSession(survey, session_id);
    else if (scope === "session") {
      session = await findCurrentSession(survey, { ...options, meta: context.meta ?? {} });
    }

    const isWhole = scope === "project" && !session;
    const sources = isWhole || session ? await loadAll(survey, session?.id, context) : [];
    const timeline = await timelineOf(isWhole ? "project" : "session", sources, context.signal);
    return { timeline, session, notes: describeReading(survey, sources, session) };
  }

  async function findCalls(ids: string[], signal: AbortSignal): Promise<Call[]> {
    const among = ({ callsById }: Timeline): Call[] =>
      ids.flatMap((id) => callsById.get(id) ?? []).filter(({ use }) => !use.entry.file.outdated);
    for (const { timeline } of latest.values()) {
      const calls = among(timeline);
      if (calls.length === ids.length) return calls;
    }
    const calls = among((await read({}, { signal })).timeline);
    if (calls.length === ids.length) return calls;
    throw new ToolError(
      "NOT_FOUND",
      `Some of these calls are not in the transcripts of ${options.root}.`,
      {
        suggestion: "Use the root of the first query. If transcripts were deleted, query again.",
      },
    );
  }

  return { read, findCalls, withText: createTextLoader() };
}

async function namedSession(survey: Survey, id: string): Promise<ChosenSession> {
  const source = await survey.loadSession(id.trim());
  if (source) return { id: source.sessionId, source: "argument" };
  const message = `The project at ${survey.root} has no session "${cutToCharacters(id, 100)}".`;
  throw new ToolError("NOT_FOUND", message, {
    suggestion: "Give the whole id from a row of this project, or leave session_id out.",
  });
}

/** The transcripts of one session with its subagents, or of all sessions. */
async function loadAll(
  survey: Survey,
  only: string | undefined,
  { progress }: Context,
): Promise<Source[]> {
  const isWanted = (id = only): boolean => only === undefined || id === only;
  const files = survey.files.filter((file) => isWanted(file.sessionId));
  const sources: Source[] = [];
  let reportedAt = performance.now();
  for (const [done, file] of files.entries()) {
    const source = await survey.load(file);
    if (source && isWanted(source.sessionId)) sources.push(source);
    if (performance.now() - reportedAt < PROGRESS_INTERVAL_MS) continue;
    progress?.(done + 1, files.length, "Reading transcripts");
    reportedAt = performance.now();
  }
  return sources;
}
