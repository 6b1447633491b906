// A set of questions, the results that they are about, and their right answers.
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { corpusPath } from "../corpus.js";

const MAX_OUTPUT = 64 * 1024 * 1024;

const Question = z.object({
  kind: z.string(),
  ask: z.string(),
  /** By name, a file of the data sets, and after " | " any shell command that its text goes through. */
  results: z.record(z.string(), z.string()),
  /** A shell command on the saved results. A right answer holds each line that it prints. */
  answer: z.string(),
});
export type Question = z.infer<typeof Question>;

const ToolResult = z.looseObject({
  content: z.array(
    z.looseObject({
      text: z.string().optional(),
      resource: z
        .looseObject({ text: z.string().optional(), blob: z.string().optional() })
        .optional(),
    }),
  ),
});
type ToolResult = z.infer<typeof ToolResult>;

export function questionsOf(set: string): Question[] {
  const file = new URL(`../questions/${set}.json`, import.meta.url);
  return z.array(Question).parse(JSON.parse(readFileSync(file, "utf8")));
}

/** Writes each result into `folder` twice: as a server sends it, and as a client saves it. */
export function writeResults(questions: Question[], folder: string): void {
  for (const form of ["sent", "saved"]) mkdirSync(join(folder, form), { recursive: true });
  for (const [name, source] of questions.flatMap(({ results }) => Object.entries(results))) {
    const result = resultOf(source);
    writeFileSync(join(folder, "sent", name), JSON.stringify(result));
    writeFileSync(join(folder, "saved", name), textOf(result));
  }
}

/** Sluice has no part in these. */
export function expectedOf({ answer, ask }: Question, folder: string): string[] {
  const lines = shell(answer, "", join(folder, "saved")).split("\n").filter(Boolean);
  if (lines.length === 0) throw new Error(`The command prints no answer to "${ask}".`);
  return lines;
}

export function isRight(given: string, expected: string[]): boolean {
  const plain = (text: string): string =>
    text
      .toLowerCase()
      .replace(/(?<=\d),(?=\d{3}\b)|\.0+\b(?!\.)/g, "")
      .replace(/\s+/g, " ")
      .trim();
  return expected.every((line) =>
    new RegExp(`(?<!\\w)${plain(line).replace(/\W/g, "\\$&")}(?!\\w|\\.\\d)`).test(plain(given)),
  );
}

function resultOf(source: string): ToolResult {
  const [path = "", ...filters] = source.split(" | ");
  // The data sets have no source code, so that comes from the packages that this app installs.
  const file = path.startsWith("node_modules/")
    ? new URL(`../${path}`, import.meta.url)
    : corpusPath(path);
  const text = readFileSync(file, "utf8");
  const ofText = (plain: string): ToolResult => ({ content: [{ type: "text", text: plain }] });
  const result = path.startsWith("results/") ? ToolResult.parse(JSON.parse(text)) : ofText(text);
  return filters.length === 0 ? result : ofText(shell(filters.join(" | "), textOf(result), "."));
}

function textOf({ content }: ToolResult): string {
  return content
    .map(
      ({ text, resource }) => text ?? resource?.text ?? Buffer.from(resource?.blob ?? "", "base64"),
    )
    .join("\n");
}

function shell(command: string, input: string, cwd: string): string {
  return execFileSync("bash", ["-c", command], {
    input,
    cwd,
    encoding: "utf8",
    maxBuffer: MAX_OUTPUT,
  });
}
