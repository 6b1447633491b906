import type { JsonValue } from "@mcp-sluice/internal/json";
import { charge, type Meter } from "../../../contract/meter.js";
import { stream } from "./compile.js";
import { matcherFor } from "./patterns.js";
import type { Scope } from "./scope.js";
import { NeedsRealJq, type Node } from "./syntax.js";

/** The outputs of a pipeline's first `done` stages. */
export interface Progress {
  outputs: JsonValue[];
  done: number;
}

/** Runs the stages that are not done yet, up to the first that only jq can answer. */
export function runShortcut(
  stages: Node[],
  from: Progress,
  { deadline }: Meter,
  isIncomplete?: Scope["isIncomplete"],
): Progress {
  const scope: Scope = { steps: 0, deadline, isIncomplete, matches: matcherFor(stages) };
  let progress = from;
  try {
    for (const stage of stages.slice(from.done)) {
      const run = stream(stage);
      const outputs: JsonValue[] = [];
      for (const input of progress.outputs) {
        charge(scope, 1);
        run(input, scope, outputs);
      }
      progress = { outputs, done: progress.done + 1 };
    }
  } catch (error) {
    if (!(error instanceof NeedsRealJq)) throw error;
  }
  return progress;
}
