// Adds up the logs of finished runs.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { mean } from "../measure.js";
import type { Logged } from "./run.js";

/** Two markdown tables: each run, and then the mean of each arm by the kind of question. */
export function scoreOf(folders: string[]): string {
  const runs = folders.map((folder): Logged[] =>
    readFileSync(join(folder, "calls.jsonl"), "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line)),
  );
  const byRun = runs.map((run) => {
    const answers = run.filter(({ tool }) => tool === "answer");
    const wrong = answers.filter(({ isRight }) => !isRight).map(({ question }) => question);
    const right = `${answers.length - wrong.length} of ${answers.length}`;
    return [run[0]?.set, run[0]?.arm, right, wrong.join(", "), tokensIn(run), callsIn(run)];
  });
  const kinds = [...new Set(runs.flat().map(({ kind }) => kind)), undefined];
  const byKind = kinds.map((kind) => {
    const compared = (measure: (run: Logged[]) => number): (number | string)[] => {
      const [ours = 0, theirs = 0] = ["sluice", "shell"].map((arm) =>
        mean(
          runs
            .filter((run) => run[0]?.arm === arm)
            .map((run) => measure(run.filter((call) => !kind || call.kind === kind))),
        ),
      );
      return [
        `${Number(ours.toFixed(1))} / ${Number(theirs.toFixed(1))}`,
        (ours / theirs).toFixed(2),
      ];
    };
    return [kind ?? "All", ...compared(tokensIn), ...compared(callsIn)];
  });
  return [
    tableOf(["Questions", "Arm", "Right", "Wrong", "Tokens", "Calls"], byRun),
    tableOf(["Kind", "Tokens, Sluice / shell", "Ratio", "Calls", "Ratio"], byKind),
  ].join("\n\n");
}

function tokensIn(run: Logged[]): number {
  return run.reduce((sum, { tokens }) => sum + tokens, 0);
}

function callsIn(run: Logged[]): number {
  return run.filter(({ tool }) => tool !== "answer").length;
}

function tableOf(header: string[], rows: unknown[][]): string {
  return [header, header.map(() => "---"), ...rows]
    .map((row) => `| ${row.join(" | ")} |`)
    .join("\n");
}
