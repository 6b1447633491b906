// Replays the agent's own to-do tools: TodoWrite, and its successors TaskCreate and TaskUpdate.
import { fieldsOf } from "@mcp-sluice/internal/json";
import type { CallText } from "../reader/call-text.js";
import { stringOf } from "../reader/records.js";
import type { Call, Turn } from "../reader/timeline.js";

export interface Todo {
  title: string;
  status: string;
  /** Where it last changed. */
  turn: Turn;
}

/** A subagent's TodoWrite list is private, whereas tasks are shared by a session's agents. */
export function changesTodos({ name, status, turn }: Call): boolean {
  if (status !== "success") return false;
  return name === "TaskCreate" || name === "TaskUpdate" || (name === "TodoWrite" && !turn.subagent);
}

/** The items that stand after these calls, most recently changed first. */
export function replayTodos(calls: CallText[]): Todo[] {
  // By title, because TodoWrite sends its whole list each time, with no lasting ids.
  const todos = new Map<string, Todo>();
  const listed = new Map<string, string[]>();
  const taskTitles = new Map<string, string>();
  const set = (title: string, status: string, turn: Turn): void => {
    if (todos.get(title)?.status !== status) todos.set(title, { title, status, turn });
  };

  for (const { call, input, output } of calls) {
    const { turn } = call;
    const args = fieldsOf(input);
    if (call.name === "TodoWrite") {
      const items = itemsOf(args.todos);
      for (const title of listed.get(turn.lineage) ?? []) {
        if (!items.has(title) && todos.get(title)?.status !== "completed") todos.delete(title);
      }
      for (const [title, status] of items) set(title, status, turn);
      listed.set(turn.lineage, [...items.keys()]);
      continue;
    }

    const id = call.name === "TaskCreate" ? /#(\w+)/.exec(output)?.[1] : args.taskId;
    const key = `${turn.lineage} ${String(id)}`;
    const earlier = call.name === "TaskUpdate" ? taskTitles.get(key) : undefined;
    const title = stringOf(args.subject) ?? earlier;
    if (title === undefined) continue;
    const status = stringOf(args.status) ?? todos.get(earlier ?? "")?.status ?? "pending";
    if (earlier !== undefined && earlier !== title) todos.delete(earlier);
    taskTitles.set(key, title);
    if (status === "deleted") todos.delete(title);
    else set(title, status, turn);
  }
  return [...todos.values()].sort((a, b) => b.turn.number - a.turn.number);
}

function itemsOf(list: unknown): Map<string, string> {
  const items = new Map<string, string>();
  for (const { content, status } of Array.isArray(list) ? list.map(fieldsOf) : []) {
    if (typeof content === "string") items.set(content, stringOf(status) ?? "pending");
  }
  return items;
}
