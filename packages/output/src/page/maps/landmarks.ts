// The places by which a reader finds their way in a text: files, headings, or the top of a tree.
import { trackFences } from "@mcp-sluice/internal/text";
import { type Budget, isWithin, less, scale } from "../../contract/budget.js";
import { type Line, linesOf } from "../../result/lines.js";
import { largestAccepted } from "../largest.js";
import { isWorthQuoting, quoted } from "./quote.js";

const MAX_TITLE = 80;
const MAX_LAST_LINES = 12;
const MAX_LAST_LINE_LENGTH = 200;
const MAX_HEADING_LEVEL = 6;
const MAX_TREE_LEVEL = 12;

const UNDERLINE = /^([-=~^*"+])\1{2,}\s*$/;
// On a far longer line, that pattern would run out of stack.
const MAX_UNDERLINE = 1000;

interface Landmark {
  offset: number;
  level: number;
  title: string;
}

/** Collects one kind of landmark as the lines go by. */
interface Collector {
  visit(line: Line): void;
  /** The landmarks, or none if the text is not of this kind. */
  finish(): Landmark[];
}

/** Returns a function that gives the map for a budget: landmarks over the whole text, and its end. */
export function landmarksOf(text: string): (budget: Budget) => string[] {
  const [files, titles, branches] = [diffFiles(), headings(), treeLevels()];
  const last: Line[] = [];
  for (const line of linesOf(text)) {
    files.visit(line);
    titles.visit(line);
    branches.visit(line);
    if (isWorthQuoting(line.text) && last.push(line) > MAX_LAST_LINES) last.shift();
  }
  const changed = files.finish();
  const [sections, tree] = [titles.finish(), branches.finish()];
  const landmarks = changed.length > 0 ? changed : [...sections, ...tree];
  const name = changed.length > 0 ? "Files" : tree.length > 0 ? "Top levels" : "Headings";

  return (budget) => {
    const ending = lastLines(last, scale(budget, landmarks.length > 0 ? 1 / 5 : 1 / 3));
    return [...listLandmarks(name, landmarks, less(budget, ending)), ...ending];
  };
}

/** All of the highest levels that fit, and an even spread of the next level. */
function listLandmarks(name: string, all: Landmark[], budget: Budget): string[] {
  const byLevel = [...new Set(all.map(({ level }) => level))]
    .sort((a, b) => a - b)
    .map((level) => all.filter((landmark) => landmark.level === level));
  const list = (count: number): string[] => {
    let left = count;
    const chosen = byLevel.flatMap((landmarks) => {
      const taken = Math.min(left, landmarks.length);
      left -= taken;
      const step = (landmarks.length - 1) / Math.max(1, taken - 1);
      return Array.from(
        { length: taken },
        (_, index) => landmarks[Math.round(index * step)] ?? [],
      ).flat();
    });
    const share =
      count < all.length ? `${count} of ${all.length}, spread over the whole` : `all ${count}`;
    const lines = chosen
      .sort((a, b) => a.offset - b.offset)
      .map(({ offset, title }) => quoted(String(offset), title, MAX_TITLE));
    return [`${name}, by offset (${share}):`, ...lines];
  };
  return largestAccepted(1, all.length, list, (lines) => isWithin(budget, lines.join("\n"))) ?? [];
}

function lastLines(lines: Line[], budget: Budget): string[] {
  const list = (count: number): string[] => [
    "Last lines, by number:",
    ...lines.slice(-count).map(({ text, number }) => {
      const isCut = text.length > MAX_LAST_LINE_LENGTH;
      return quoted(
        `${number}|`,
        isCut ? `…${text.slice(-MAX_LAST_LINE_LENGTH).toWellFormed()}` : text,
        Infinity,
      );
    }),
  ];
  return largestAccepted(1, lines.length, list, (kept) => isWithin(budget, kept.join("\n"))) ?? [];
}

function diffFiles(): Collector {
  const files: { offset: number; name: string; added: number; removed: number; status: string }[] =
    [];
  // The lines that the open hunk has yet to give, by which "--- x" is told from a file's header.
  let [oldLeft, newLeft] = [0, 0];
  let [isInHeader, otherLines, diffLines] = [false, 0, 0];
  return {
    visit({ text, offset }) {
      const file = files.at(-1);
      if (file && (oldLeft > 0 || newLeft > 0) && /^(?:[-+ \\]|$)/.test(text)) {
        if (text.startsWith("+")) file.added++;
        else if (!text.startsWith("\\")) oldLeft--;
        if (text.startsWith("-")) file.removed++;
        else if (!text.startsWith("\\")) newLeft--;
        diffLines++;
        return;
      }
      const hunk = /^@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@/.exec(text);
      [oldLeft, newLeft] = hunk ? [Number(hunk[1] ?? 1), Number(hunk[2] ?? 1)] : [0, 0];
      if (text.startsWith("diff --git ") || (text.startsWith("--- ") && !isInHeader)) {
        const name = text.replace(/^diff --git .* "?b\/|^--- (?:a\/)?|\t.*|"$/g, "");
        files.push({ offset, name, added: 0, removed: 0, status: "" });
        isInHeader = true;
      } else if (file && isInHeader) {
        file.status ||=
          /^(?:(new|deleted) file|(rename) from|(Binary) files)/
            .exec(text)
            ?.slice(1)
            .find(Boolean) ?? "";
        if (file.name === "/dev/null") file.name = text.replace(/^\+\+\+ (?:b\/)?|\t.*/g, "");
        isInHeader = !hunk;
      } else if (!hunk) {
        otherLines++;
      }
    },
    finish: () =>
      (diffLines > otherLines ? files : []).map(({ offset, name, added, removed, status }) => ({
        offset,
        level: 1,
        title: `${name.slice(-60)} +${added} -${removed} ${status.toLowerCase()}`
          .trimEnd()
          .toWellFormed(),
      })),
  };
}

function headings(): Collector {
  const found: Landmark[] = [];
  const isCode = trackFences();
  // As in reStructuredText, each character that underlines gets the next level when it first appears.
  const underlines: string[] = [];
  let previous: Line | undefined;
  return {
    visit(line) {
      const { text, offset } = line;
      const underline = text.length <= MAX_UNDERLINE ? UNDERLINE.exec(text)?.[1] : undefined;
      if (underline && previous && text.length * 2 >= previous.text.length) {
        if (!underlines.includes(underline)) underlines.push(underline);
        found.push({
          offset: previous.offset,
          level: underlines.indexOf(underline) + 1,
          title: previous.text,
        });
        previous = undefined;
        return;
      }
      const isProse = !isCode(text);
      const hashes = isProse ? /^#{1,6}(?= +\S)/.exec(text)?.[0] : undefined;
      if (hashes) found.push({ offset, level: hashes.length, title: text });
      previous =
        isProse && !hashes && !underline && /^\S/.test(text) && text.length <= MAX_TITLE
          ? line
          : undefined;
    },
    finish: () => found,
  };
}

/** In a tree nearly every line is indented, at several depths. Its branches are the landmarks. */
function treeLevels(): Collector {
  const branches: Landmark[] = [];
  const open: number[] = [];
  let [lines, nested, deepest] = [0, 0, 0];
  let previous: Line | undefined;
  return {
    visit(line) {
      const indent = line.text.search(/[^\s│├└─]/);
      if (indent === -1) return;
      if (previous && indent > (open.at(-1) ?? 0) && open.length <= MAX_TREE_LEVEL) {
        branches.push({
          offset: previous.offset,
          level: MAX_HEADING_LEVEL + open.length,
          title: " ".repeat(open.length - 1) + previous.text.trim(),
        });
      }
      while ((open.at(-1) ?? -1) >= indent) open.pop();
      open.push(indent);
      lines++;
      if (open.length > 1) nested++;
      deepest = Math.max(deepest, open.length);
      previous = line;
    },
    finish: () => (nested > lines * 0.8 && deepest >= 3 ? branches : []),
  };
}
