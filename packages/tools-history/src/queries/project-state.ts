import { reply } from "@mcp-sluice/kit";
import { groupBy } from "../collections.js";
import type { CallText } from "../reader/timeline/call-text.js";
import {
  changedFile,
  fileAccesses,
  isChange,
  placeOf,
  subjectOf,
} from "../reader/timeline/facts.js";
import { previewOf } from "../reader/timeline/previews.js";
import type { Call } from "../reader/timeline/timeline.js";
import type { Query, Row } from "./query.js";
import { changesTodos, replayTodos } from "./todos.js";

const RECENT = 10;
const FOCUS_LENGTH = 200;

export const projectState: Query = async (history, args, context) => {
  const { timeline, notes } = await history.read(args, context);
  const { turns, calls } = timeline;
  const { signal } = context;
  const todos = replayTodos(
    await history.withText(calls.filter(changesTodos), { input: true, output: true }, signal),
  );
  const incomplete = todos.filter((todo) => todo.status !== "completed");
  const errors = unresolved(calls);
  const files = changedFiles(calls);

  // A subagent that only warmed up can name a session that was never begun.
  const sessionId =
    turns.findLast((turn) => timeline.sessions.has(turn.sessionId))?.sessionId ?? null;
  const underWay = incomplete.find(
    ({ status, turn }) => status === "in_progress" && turn.sessionId === sessionId,
  );
  const lastPrompt = turns.findLast((turn) => turn.prompt !== undefined)?.prompt;
  const lastError = calls.findLast((call) => call.status === "error");
  const lastErrorTurn =
    turns.findLast((turn) => turn.entry === lastError?.result?.entry) ?? lastError?.turn;

  const state = {
    session_id: sessionId,
    current_focus:
      underWay?.title ?? (lastPrompt === undefined ? null : previewOf(lastPrompt, FOCUS_LENGTH)),
    incomplete_stages: incomplete.slice(0, RECENT).map(({ title, status, turn }) => ({
      title,
      status,
      mentioned_in_turn: turn.number,
      session_id: turn.sessionId,
    })),
    recent_achievements: todos
      .filter((todo) => todo.status === "completed")
      .slice(0, RECENT)
      .map((todo) => todo.title),
    recent_files: files.slice(0, RECENT),
    unresolved_errors: (
      await history.withText(errors.slice(0, RECENT), { errors: true }, signal)
    ).map(describeError),
    last_error_free_turns: turns.filter((turn) => turn.number > (lastErrorTurn?.number ?? 0))
      .length,
    totals: {
      incomplete_stages: incomplete.length,
      changed_files: files.length,
      unresolved_errors: errors.length,
    },
  };
  return reply(state, { notes });
};

/** Most recently changed first. */
function changedFiles(calls: readonly Call[]): Row[] {
  const changes = fileAccesses(calls).filter(changedFile).reverse();
  return [...groupBy(changes, (change) => change.file)].map(([path, own]) => ({
    path,
    last_modified_turn: own[0]?.call.turn.number,
    operations: [...new Set(own.map((change) => change.action))].sort(),
    edit_count: own.length,
  }));
}

/** Each job whose last try failed, newest first. A call that the person refused is no try. */
function unresolved(calls: readonly Call[]): Call[] {
  const tries = calls.filter((call) => call.result && !call.result.rejected).reverse();
  return [...groupBy(tries, jobOf).values()].flatMap(([last]) =>
    last?.status === "error" ? last : [],
  );
}

/** One tool on one command or path. All ways of changing a file are one job. */
function jobOf(call: Call): string {
  const { rawFile = "", rawCommand = "" } = call.use;
  return (isChange(call) ? ["Edit", rawFile] : [call.name, rawFile, rawCommand.trim()]).join("\0");
}

function describeError({ call, signature }: CallText): Row {
  const { file, command } = subjectOf(call);
  return {
    error_signature: signature,
    tool: call.name,
    file,
    command: command && previewOf(command),
    ...placeOf(call.turn),
  };
}
