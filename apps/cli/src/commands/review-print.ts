import { styleText } from "node:util";
import type {
  FileDiff,
  ItemView,
  Location,
  Message,
  Queue,
  ShownSuggestion,
} from "@mcp-sluice/tools-review/private";
import { printNotice } from "../terminal/print.js";

type Style = "bold" | "dim" | "red" | "green" | "cyan" | "yellow";

// These could move the cursor, reorder a line so that it reads as something else, or go unseen.
// A joiner or a selector that belongs to an emoji is left alone.
const UNSAFE =
  /(?![\t ]|(?<=\p{ExtPict}\p{EMod}?)\ufe0f|\u200d\p{ExtPict})[\p{Cc}\p{Z}\p{Default_Ignorable_Code_Point}]/gu;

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
    workItems.map(({ title, needsPerson, isArchived }, index) => {
      const cells = widths.map((width, column) => rows[index]?.[column]?.padEnd(width));
      const mark = needsPerson ? "[needs you] " : isArchived && "[archived] ";
      return [...cells, (mark ? paint(mark, "yellow") : "") + paint(title)].join("  ");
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
    ...(item.priority ? [`Priority: ${item.priority}`] : []),
    ...(item.claimedBy ? [paint(`Claimed by ${item.claimedBy}`)] : []),
    ...(item.isArchived ? [paint("Its project is archived.", "yellow")] : []),
    ...[item.needsPerson ?? [], view.notes].flat().map((note) => paint(note, "yellow")),
    ...quoted(item.description),
    ...(item.userRequest ? ["The user asked:", ...quoted(item.userRequest)] : []),
    "",
    ...view.conversation.flatMap((message) => (message.replyTo ? [] : threadLines(message, view))),
    "",
    ...files.flatMap((file, index) => [
      countsOf(file),
      ...(index === files.length - 1 ? [""] : []),
    ]),
    ...files.flatMap(({ patch }) => diffLines(patch)),
    ...(view.isComparison ? diffLines(text ?? "") : linesOf(text).map((line) => paint(line))),
  ]);
}

/** A message, with the suggestions that it made and the replies that it got. */
function threadLines(message: Message, { suggestions, conversation }: ItemView): string[] {
  const { reviewId, text } = message;
  const own = suggestions.filter((suggestion) => suggestion.reviewId === reviewId);
  const isRepeated = own.some(({ explanation }) => explanation === text);
  return [
    ...messageLines(isRepeated ? { ...message, text: undefined } : message),
    ...own.flatMap(suggestionLines),
    ...replyLines(conversation, reviewId),
  ];
}

function messageLines({ at, actor, role, headline, text }: Message): string[] {
  return [
    `${paint(at, "dim")}  ${paint(`${actor} (${role})`, "bold")}  ${paint(headline)}`,
    ...quoted(text),
  ];
}

function replyLines(messages: Message[], id: string | undefined): string[] {
  const replies = messages.filter(({ replyTo }) => replyTo && replyTo === id);
  return replies.flatMap(messageLines).map((line) => `    ${line}`);
}

function suggestionLines(suggestion: ShownSuggestion): string[] {
  const { id, severity, status, title, explanation, suggestedContent, version } = suggestion;
  const { outdated, location, originalLocation, originalCode } = suggestion;
  const place = outdated
    ? `outdated, was ${placeOf(originalLocation)} in version ${version}`
    : placeOf(location);
  const heading = [id, `[${severity}, ${status}]`, place, title !== explanation && title];
  return [
    `  ${paint(heading.filter(Boolean).join(" "), "yellow")}`,
    ...quoted(outdated && originalCode && `Was:\n${originalCode}`),
    ...quoted(explanation),
    ...quoted(suggestedContent && `Suggested:\n${suggestedContent}`),
    ...replyLines(suggestion.replies, id),
  ];
}

function placeOf({ file, startLine, endLine, side, section }: Location = {}): string {
  const lines = [...new Set([startLine, endLine])].filter((line) => line !== undefined).join("-");
  const parts = [[file, lines].filter(Boolean).join(":"), side === "old" && "(old)", section];
  return parts.filter(Boolean).join(" ");
}

function countsOf({ path, oldPath, status, additions, deletions, binary }: FileDiff): string {
  const counts = binary
    ? "binary"
    : `${paint(`+${additions}`, "green")} ${paint(`-${deletions}`, "red")}`;
  return `${status.padEnd(8)}  ${paint(oldPath ? `${oldPath} → ${path}` : path)}  ${counts}`;
}

function diffLines(patch: string): string[] {
  let inHunks = false;
  // A carriage return stays on a changed line, since it may be all that changed.
  const lines = patch.split("\n").slice(0, -1);
  return lines.map((line) => {
    inHunks ||= line.startsWith("@@");
    const shown = line.startsWith(" ") ? line.replace(/\r$/, "") : line;
    return paint(shown, inHunks ? LINE_STYLES[line.charAt(0)] : "bold");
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
  const safe = text.replace(UNSAFE, (sign) => {
    const code = (sign.codePointAt(0) ?? 0).toString(16);
    return code.length > 4 ? `\\u{${code}}` : `\\u${code.padStart(4, "0")}`;
  });
  return style ? styleText(style, safe, { stream: process.stdout }) : safe;
}

function print(lines: string[]): void {
  process.stdout.write(lines.map((line) => `${line}\n`).join(""));
}
