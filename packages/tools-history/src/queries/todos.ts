// Replays the agent's own to-do tools: those that send a whole list, and TaskCreate and TaskUpdate.
import { fieldsOf } from "@mcp-sluice/internal/json";
import type { CallText } from "../reader/timeline/call-text.js";
import { stringOf } from "../reader/files/records.js";
import type { Call, Turn } from "../reader/timeline/timeline.js";

// For each tool that sends a whole list: the argument that holds it, and the field of an item's title.
const LISTS = new Map([
  ["TodoWrite", { list: "todos", title: "content" }],
  ["update_plan", { list: "plan", title: "step" }],
  ["write_todos", { list: "todos", title: "description" }],
]);

export interface Todo {
  title: string;
  status: string;
  /** Where it last changed. */
  turn: Turn;
}

/** A subagent's list is private, whereas tasks are shared by a session's agents. */
export function changesTodos({ name, status, turn }: Call): boolean {
  if (status !== "success") return false;
  return name === "TaskCreate" || name === "TaskUpdate" || (LISTS.has(name) && !turn.subagent);
}

/** The items that stand after these calls, most recently changed first. */
export function replayTodos(calls: CallText[]): Todo[] {
  // By title, because a whole list is sent each time, with no lasting ids.
  const todos = new Map<string, Todo>();
  const listed = new Map<string, string[]>();
  const taskTitles = new Map<string, string>();
  const set = (title: string, status: string, turn: Turn): void => {
    if (todos.get(title)?.status !== status) todos.set(title, { title, status, turn });
  };

  for (const { call, input, output } of calls) {
    const { turn } = call;
    const args = fieldsOf(input);
    const shape = LISTS.get(call.name);
    if (shape) {
      const items = itemsOf(args[shape.list], shape.title);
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

function itemsOf(list: unknown, titleField: string): Map<string, string> {
  const items = new Map<string, string>();
  for (const { [titleField]: title, status } of Array.isArray(list) ? list.map(fieldsOf) : []) {
    if (typeof title !== "string" || status === "cancelled") continue;
    items.set(title, stringOf(status) ?? "pending");
  }
  return items;
}
