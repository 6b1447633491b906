import { cutToCharacters } from "@mcp-sluice/internal/text";
import { ToolError } from "@mcp-sluice/kit";
import type { ChosenSession } from "./current-session.js";
import type { Survey } from "./sources.js";

const MIN_PREFIX = 4;
const NAMED_IN_ERROR = 5;

/** The session with this id or this start of one, and the survey that holds it. */
export async function findNamedSession(
  given: string,
  { root, survey, widen }: { root: string; survey: Survey; widen: () => Promise<Survey> },
): Promise<{ survey: Survey; session: ChosenSession }> {
  const near = await survey.loadSession(given.trim());
  if (near) return { survey, session: { id: near.sessionId, source: "argument" } };

  const wide = await widen();
  const ids = await idsMatching(wide, given.trim().toLowerCase());
  const [id] = ids;
  if (id !== undefined && ids.length === 1) {
    return { survey: wide, session: { id, source: "argument" } };
  }
  const quoted = `"${cutToCharacters(given, 100)}"`;
  if (id === undefined) {
    throw new ToolError("NOT_FOUND", `The project at ${root} has no session ${quoted}.`, {
      suggestion: "Give an id from list_sessions, or its start, or leave session_id out.",
    });
  }
  throw new ToolError("VALIDATION_ERROR", `${ids.length} sessions start with ${quoted}.`, {
    suggestion: `Give more of the id, such as: ${ids.slice(0, NAMED_IN_ERROR).join(", ")}.`,
  });
}

/** Subagents are asked too, since their files can outlast the session's own. */
async function idsMatching(survey: Survey, wanted: string): Promise<string[]> {
  const matches = (id: string): boolean =>
    wanted.length < MIN_PREFIX ? id.toLowerCase() === wanted : id.toLowerCase().startsWith(wanted);
  const ids = new Set<string>();
  for (const file of survey.files) {
    if (file.sessionId !== undefined && !matches(file.sessionId)) continue;
    const source = await survey.load(file);
    if (source && matches(source.sessionId)) ids.add(source.sessionId);
  }
  const whole = [...ids].filter((id) => id.length === wanted.length);
  return whole.length > 0 ? whole : [...ids];
}
