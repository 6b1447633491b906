import type { ChosenSession } from "./current-session.js";
import type { Source, Survey } from "./sources.js";

const HOW_CHOSEN: Record<Exclude<ChosenSession["source"], "argument">, string> = {
  tool_use_id: "its transcript holds this call",
  thread_id: "the client named it in this call",
  environment: "the server was started with its id",
  parent_process: "the client process names it",
  newest_file: "it was written last, which can mislead when sessions run in parallel",
};

/** What a caller must know to trust an answer: what was left out, and what was assumed. */
export function describeReading(
  root: string,
  survey: Survey,
  sources: Source[],
  session?: ChosenSession,
): string[] {
  const notes = [skippedLines(sources), lostSpills(sources), unreadablePaths(survey)];
  if (sources.length === 0) {
    const folders = survey.agents.flatMap((agent) => agent.folders).join(", ");
    notes.push(`No transcripts of ${root} were found in ${folders}.`);
  }
  if (session && session.source !== "argument") {
    notes.push(`Took ${session.id} as the current session: ${HOW_CHOSEN[session.source]}.`);
  }
  return notes.filter((note) => note !== undefined);
}

function skippedLines(sources: Source[]): string | undefined {
  let skipped = 0;
  let salvaged = 0;
  for (const { reading } of sources) {
    skipped += reading.index.skippedLines + Number(reading.unfinished);
    salvaged += reading.index.salvagedRecords;
  }
  if (skipped === 0) return undefined;
  const except = salvaged > 0 ? `, but recovered ${count(salvaged, "whole record")}` : "";
  return `Skipped ${count(skipped, "transcript line")} (torn, corrupt or over 64 MiB)${except}.`;
}

function lostSpills(sources: Source[]): string | undefined {
  const lost = sources.reduce((sum, { reading }) => sum + reading.index.lostSpills, 0);
  if (lost === 0) return undefined;
  return `Only the start of ${count(lost, "long output")} is known: the file under tool-results is gone or over 64 MiB.`;
}

function unreadablePaths({ unreadable }: Survey): string | undefined {
  const [first] = unreadable;
  if (!first) return undefined;
  return `Skipped ${count(unreadable.size, "unreadable path")}, such as ${first[0]} (${first[1]}).`;
}

export function count(number: number, noun: string): string {
  return `${number} ${noun}${number === 1 ? "" : "s"}`;
}
