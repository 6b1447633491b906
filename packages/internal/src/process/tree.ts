import { type ChildProcess, spawnSync } from "node:child_process";

/** Signals a child and all that it started. Outside Windows, that needs the child to be detached. */
export function signalTree(child: ChildProcess, signal: NodeJS.Signals): void {
  if (child.pid === undefined) return;
  try {
    if (process.platform === "win32") {
      spawnSync("taskkill", ["/pid", String(child.pid), "/t", "/f"]);
    } else process.kill(-child.pid, signal);
  } catch {
    // It has no group, or the group has ended.
    child.kill(signal);
  }
}
