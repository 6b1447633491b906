import { shellLine, sluiceCommand } from "@mcp-sluice/internal/project";
import type { Incident } from "./handler-types.js";
import type { FailureKind } from "./kinds.js";

export const IMPACT = "Commits, calls that write, and any retry of this tool are refused.";

/** What usually lies behind each kind, as the first thing to try. */
export const RECOMMENDED_FIX: Record<FailureKind, string> = {
  crash: "Run the tool or its command by hand, and mend what makes it die or throw.",
  timeout:
    "Find what the tool waits for. Raise its timeout only if the work really takes that long.",
  connection: "Check that the server or service is running, and read its log for why it went away.",
  malformed_json: "Look at the raw reply. Stray prints and cut output are the usual causes.",
  bad_response: "Compare the reply with what the caller expects. Their versions may differ.",
};

/** A line that works in any folder of this machine. */
export function resolveCommand(incidents: Pick<Incident, "id" | "root">[]): string {
  const [first, ...others] = incidents;
  const which = first && others.length === 0 ? first.id : "--all";
  const where = first ? ["--root", first.root] : [];
  return `${sluiceCommand()} failures resolve ${shellLine([which, ...where])}`;
}

export function showCommand({ id, root }: Pick<Incident, "id" | "root">): string {
  return `${sluiceCommand()} failures show ${shellLine([id, "--root", root])}`;
}
