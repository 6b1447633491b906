import { styleText } from "node:util";
import type {
  FileDiff,
  ItemView,
  Message,
  Queue,
  ShownSuggestion,
} from "@mcp-sluice/tools-review/private";
import { printNotice } from "../terminal/print.js";

type Style = "bold" | "dim" | "red" | "green" | "cyan" | "yellow";

// These could move the cursor, or reorder a line so that it reads as something else.
const UNSAFE = /(?!\t)[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

const LINE_STYLES: Record<string, Style> = { "+": "green", "-": "red", "@": "cyan" };

export function printQueue({ workItems, total }: Queue): void {
  const rows = workItems.map((item) =>
    [item.id, item.status, `v${item.version}`, item.projectId, item.submittedBy].map((cell) =>
      paint(cell),
    ),
  );
  const widthOf = (column: number): number =>
    rows.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0);
  const widths = rows[0]?.map((_, column) => widthOf(column)) ?? [];
  print(
    workItems.map(({ title, needsPerson }, index) => {
      const cells = widths.map((width, column) => rows[index]?.[column]?.padEnd(width));
      return [...cells, (needsPerson ? paint("[needs you] ", "yellow") : "") + paint(title)].join(
        "  ",
      );
    }),
  );
  if (total === 0) printNotice("sluice: there is no such work. Agents send it with submit_work.");
  if (total > workItems.length) {
    printNotice(`sluice: these are ${workItems.length} of ${total}. Give --limit for more.`);
  }
}

export function printEvent({ at, workItemId = "-", actor, headline }: Message): void {
  print([`${paint(at, "dim")}  ${workItemId}  ${paint(actor, "bold")}  ${paint(headline)}`]);
}

export function printItem(view: ItemView): void {
  const { workItem: item, git, files = [], text } = view;
  const base = git?.baseCommit?.slice(0, 12) ?? "no commit";
  print([
    paint(`${item.id}  ${item.title}`, "bold"),
    paint(
      `${item.status}, version ${view.shownVersion} of ${item.version}, by ${item.submittedBy} in ${item.projectId}`,
    ),
    ...(git ? [paint(`${git.gitDiff} on ${git.branch ?? "no branch"}, based on ${base}`)] : []),
    ...[item.needsPerson ?? [], view.notes].flat().map((note) => paint(note, "yellow")),
    ...quoted(item.description),
    "",
    ...view.conversation.flatMap((message) => messageLines(message, view.suggestions)),
    "",
    ...files.flatMap((file, index) => [
      countsOf(file),
      ...(index === files.length - 1 ? [""] : []),
    ]),
    ...files.flatMap(({ patch }) => diffLines(patch)),
    ...(view.isComparison ? diffLines(text ?? "") : linesOf(text).map((line) => paint(line))),
  ]);
}

function messageLines(message: Message, suggestions: ShownSuggestion[]): string[] {
  const { at, actor, role, headline, text, reviewId } = message;
  const own = suggestions.filter((suggestion) => suggestion.reviewId === reviewId);
  return [
    `${paint(at, "dim")}  ${paint(`${actor} (${role})`, "bold")}  ${paint(headline)}`,
    ...(own.some(({ explanation }) => explanation === text) ? [] : quoted(text)),
    ...own.flatMap(suggestionLines),
  ];
}

function suggestionLines(suggestion: ShownSuggestion): string[] {
  const { id, severity, status, title, explanation, suggestedContent } = suggestion;
  const { file, startLine, endLine, side, section } = suggestion.location ?? {};
  const lines = [...new Set([startLine, endLine])].filter((line) => line !== undefined).join("-");
  const place = [[file, lines].filter(Boolean).join(":"), side === "old" && "(old)", section];
  const heading = [id, `[${severity}, ${status}]`, ...place, title !== explanation && title];
  return [
    `  ${paint(heading.filter(Boolean).join(" "), "yellow")}`,
    ...quoted(explanation),
    ...quoted(suggestedContent && `Suggested:\n${suggestedContent}`),
  ];
}

function countsOf({ path, oldPath, status, additions, deletions, binary }: FileDiff): string {
  const counts = binary
    ? "binary"
    : `${paint(`+${additions}`, "green")} ${paint(`-${deletions}`, "red")}`;
  return `${status.padEnd(8)}  ${paint(oldPath ? `${oldPath} → ${path}` : path)}  ${counts}`;
}

function diffLines(patch: string): string[] {
  let inHunks = false;
  return linesOf(patch).map((line) => {
    inHunks ||= line.startsWith("@@");
    return paint(line, inHunks ? LINE_STYLES[line.charAt(0)] : "bold");
  });
}

/** Set apart, so that no line of it can pass for one of ours. */
function quoted(text: string | null | undefined): string[] {
  return linesOf(text).map((line) => `  ${paint("│", "dim")} ${paint(line)}`);
}

function linesOf(text: string | null | undefined): string[] {
  return text ? text.replace(/\r?\n$/, "").split(/\r?\n/) : [];
}

/** Control characters are spelt out in a pipe too, since it often ends in a pager. */
function paint(text: string, style?: Style): string {
  const safe = text.replace(
    UNSAFE,
    (sign) => `\\u${sign.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
  return style ? styleText(style, safe, { stream: process.stdout }) : safe;
}

function print(lines: string[]): void {
  process.stdout.write(lines.map((line) => `${line}\n`).join(""));
}
