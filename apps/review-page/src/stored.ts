// What the browser keeps for this page's address, and shares between its tabs.
import type { ItemView } from "@mcp-sluice/tools-review/private";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";

const PREFIX = "sluice-review/1/";

const changes = new EventTarget();
// The browser refused these, so they last only as long as the tab.
const unsaved = new Map<string, string>();

window.addEventListener("storage", ({ key }) => changes.dispatchEvent(new Event(key ?? "")));
window.addEventListener("beforeunload", (event) => unsaved.size > 0 && event.preventDefault());

/** A new database counts from work_001 again, so the time of submission is part of the key. */
export function keyOf({ workItem, versions }: ItemView, name: string): string {
  return `${workItem.id}/${versions[0]?.submittedAt}/${name}`;
}

function jsonAt(key: string): string | null {
  try {
    return unsaved.get(key) ?? localStorage.getItem(PREFIX + key);
  } catch {
    return null;
  }
}

export function stored<Value>(key: string, absent: Value): Value {
  return JSON.parse(jsonAt(key) ?? "null") ?? absent;
}

/** An empty text is the same as none. */
export function store(key: string, value: unknown): void {
  const json = JSON.stringify(value);
  try {
    if (value === "") localStorage.removeItem(PREFIX + key);
    else localStorage.setItem(PREFIX + key, json);
    unsaved.delete(key);
  } catch {
    unsaved.set(key, json);
  }
  redrawUsersOf(key);
}

export function redrawUsersOf(key: string): void {
  changes.dispatchEvent(new Event(PREFIX + key));
}

export function isUnsaved(key: string): boolean {
  return unsaved.has(key);
}

export function useStored<Value>(key: string, absent: Value): Value {
  const [, setCount] = useState(0);
  useLayoutEffect(() => {
    const redraw = (): void => setCount((count) => count + 1);
    changes.addEventListener(PREFIX + key, redraw);
    return () => changes.removeEventListener(PREFIX + key, redraw);
  }, [key]);
  return useMemo(() => stored(key, absent), [key, jsonAt(key)]);
}
