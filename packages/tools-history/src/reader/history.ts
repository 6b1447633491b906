// The reader as the tools see it.
import { type RunContext, ToolError } from "@mcp-sluice/kit";
import type { Agent } from "../agents/agent.js";
import { createAgents } from "../agents/index.js";
import type { AgentName, Homes } from "../agents/names.js";
import { groupBy } from "../collections.js";
import {
  absoluteRoot,
  type Area,
  EVERYWHERE,
  projectArea,
  repositoryArea,
} from "./selection/area.js";
import { createTextLoader, type WithText } from "./timeline/call-text.js";
import { type ChosenSession, findCurrentSession } from "./selection/current-session.js";
import { describeLeftOut } from "./selection/left-out.js";
import { createMessageLoader, type LoadMessages } from "./timeline/messages.js";
import { findNamedSession } from "./selection/named-session.js";
import { zoneNotes } from "./selection/local-time.js";
import { describeReading } from "./selection/notes.js";
import { periodBetween } from "./selection/period.js";
import { createTranscriptFinder, type Source, type Survey } from "./selection/sources.js";
import { buildTimeline, type Call, during, type Timeline } from "./timeline/timeline.js";
import type { Reading } from "./files/transcript.js";

const PROGRESS_INTERVAL_MS = 250;

export type Scope = "project" | "session" | "repository" | "all";

export interface Selection {
  /** Default: the project. */
  scope?: Scope;
  /** Overrides the scope. */
  session_id?: string;
  agent?: AgentName | "all";
  since?: string;
  until?: string;
}

interface Settings extends Homes {
  root: string;
  sessionId: string | undefined;
  firstSessionId: string | undefined;
  agent: AgentName | "all";
  allProjects: boolean;
  pricesFile: string | undefined;
}

type Context = Pick<RunContext, "signal"> & Partial<RunContext>;

interface View {
  timeline: Timeline;
  /** Undefined when more than one session was read. */
  session: ChosenSession | undefined;
  notes: string[];
}

interface CallName {
  id: string;
  sessionId: string;
}

export interface History {
  /** The selected transcripts as they are on disk now. Only what is new in them is read. */
  read(selection: Selection, context: Context): Promise<View>;
  /** The calls that an earlier query returned, perhaps in another process. */
  findCalls(names: CallName[], signal: AbortSignal): Promise<Call[]>;
  withText: WithText;
  loadMessages: LoadMessages;
  pricesFile: string | undefined;
}

export function createHistory(settings: Settings): History {
  const root = absoluteRoot(settings.root);
  const allAgents = createAgents(settings);
  const takeSurvey = createTranscriptFinder();
  const withText = createTextLoader();
  // The last timeline of one session, and the last of several.
  const latest = new Map<boolean, { readings: Set<Reading>; timeline: Timeline }>();

  const agentsNamed = (name: AgentName | "all"): Agent[] =>
    allAgents.filter((agent) => name === "all" || agent.name === name);

  async function areaOf(scope: Scope): Promise<Area> {
    if (scope === "project" || scope === "session") return projectArea(root);
    const area = scope === "repository" ? await repositoryArea(root) : undefined;
    if (area) return area;
    if (settings.allProjects) return EVERYWHERE;
    const message = `The scope "${scope}" would read projects other than ${root}, which this server may not do.`;
    throw new ToolError("VALIDATION_ERROR", message, {
      suggestion:
        "Use a narrower scope, or ask the user to start the server with --history-all-projects (in code, allProjects).",
    });
  }

  async function widestArea(): Promise<Area> {
    return settings.allProjects ? EVERYWHERE : ((await repositoryArea(root)) ?? projectArea(root));
  }

  async function timelineOf(
    sources: Source[],
    isOneSession: boolean,
    signal: AbortSignal,
  ): Promise<Timeline> {
    const known = latest.get(isOneSession);
    const isCurrent =
      known?.readings.size === sources.length &&
      sources.every(({ reading }) => known.readings.has(reading));
    if (isCurrent) return known.timeline;
    const timeline = await buildTimeline(sources, isOneSession, signal);
    const readings = new Set(sources.map(({ reading }) => reading));
    latest.set(isOneSession, { readings, timeline });
    return timeline;
  }

  async function read(selection: Selection, context: Context): Promise<View> {
    const { scope = "project", session_id, agent } = selection;
    const { signal, meta = {} } = context;
    const period = periodBetween(selection.since, selection.until);
    const area = await areaOf(scope);
    let survey = await takeSurvey(agentsNamed(agent ?? settings.agent), area, signal);
    let session: ChosenSession | undefined;
    if (session_id) {
      // An id from any row can be passed on, without the scope and the agent that found it.
      const widen = async (): Promise<Survey> =>
        takeSurvey(agentsNamed(agent ?? "all"), await widestArea(), signal);
      ({ survey, session } = await findNamedSession(session_id, { root, survey, widen }));
    } else if (scope === "session") {
      session = await findCurrentSession(survey, { ...settings, meta });
    }

    const isWhole = scope !== "session" && !session;
    const sources = isWhole || session ? await loadAll(survey, session?.id, context) : [];
    const timeline = await timelineOf(sources, !isWhole, signal);
    const notes = describeReading(root, survey, sources, session);
    if (period) notes.push(...zoneNotes());
    if (!session) {
      const surveyOf = (one: Agent, part: Area): Promise<Survey> => takeSurvey([one], part, signal);
      const covered = { root, area, agents: survey.agents };
      notes.push(...(await describeLeftOut(covered, allAgents, surveyOf)));
    }
    return { timeline: period ? during(timeline, period) : timeline, session, notes };
  }

  async function findCalls(names: CallName[], signal: AbortSignal): Promise<Call[]> {
    for (const { timeline } of latest.values()) {
      const calls = callsNamed(timeline, names);
      if (calls) return calls;
    }
    const searches = [
      [agentsNamed(settings.agent), await projectArea(root)],
      [allAgents, await widestArea()],
    ] as const;
    for (const [agents, area] of searches) {
      const sources = await loadAll(await takeSurvey(agents, area, signal), undefined, { signal });
      const calls = callsNamed(await timelineOf(sources, false, signal), names);
      if (calls) return calls;
    }
    throw new ToolError("NOT_FOUND", `Some of these calls are not in the transcripts of ${root}.`, {
      suggestion: "Use the root of the first query. If transcripts were deleted, query again.",
    });
  }

  const { pricesFile } = settings;
  return { read, findCalls, withText, loadMessages: createMessageLoader(withText), pricesFile };
}

const callsById = new WeakMap<Timeline, Map<string, Call[]>>();

/** Undefined unless all are there. A copied call may stand under another session than its row did. */
function callsNamed(timeline: Timeline, names: CallName[]): Call[] | undefined {
  const byId = callsById.get(timeline) ?? groupBy(timeline.calls, (call) => call.use.id);
  callsById.set(timeline, byId);
  const calls = names.flatMap(({ id, sessionId }) => {
    const namesakes = (byId.get(id) ?? []).filter(({ use }) => !use.entry.file.outdated);
    const isUnique = ({ use }: Call): boolean => use.entry.file.ownId === undefined;
    return namesakes.find((call) => isUnique(call) || call.turn.sessionId === sessionId) ?? [];
  });
  return calls.length === names.length ? calls : undefined;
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
