// The files of a unified diff.
import { linesOf } from "../result/lines.js";
import { withoutColours } from "./colours.js";
import type { Section } from "./section.js";

const HUNK = /^@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@/;

export interface ChangedFile extends Section {
  added: number;
  removed: number;
  status: string;
}

/** None if the text is not mostly a diff. */
export function filesOfDiff(whole: string): ChangedFile[] {
  if (!whole.includes("@@ -")) return [];
  const files: ChangedFile[] = [];
  // The lines that the open hunk has yet to give, by which "--- x" is told from a file's header.
  let [oldLeft, newLeft] = [0, 0];
  let [isInHeader, otherLines, diffLines] = [false, 0, 0];
  for (const { text, number } of linesOf(withoutColours(whole))) {
    const file = files.at(-1);
    if (
      file &&
      (text.startsWith("\\") || ((oldLeft > 0 || newLeft > 0) && /^(?:[-+ ]|$)/.test(text)))
    ) {
      if (text.startsWith("+")) file.added++;
      else if (!text.startsWith("\\")) oldLeft--;
      if (text.startsWith("-")) file.removed++;
      else if (!text.startsWith("\\")) newLeft--;
      file.last = number;
      diffLines++;
      continue;
    }
    const hunk = HUNK.exec(text);
    [oldLeft, newLeft] = hunk ? [Number(hunk[1] ?? 1), Number(hunk[2] ?? 1)] : [0, 0];
    if (text.startsWith("diff --git ") || (text.startsWith("--- ") && !isInHeader)) {
      const name = text.replace(/^diff --git (?:.* "?b\/|\S+ )|^--- (?:a\/)?|\t.*|"$/g, "");
      const place = { line: number, first: number, last: number };
      files.push({ name, title: name, ...place, rank: 0, added: 0, removed: 0, status: "" });
      isInHeader = true;
    } else if (file && isInHeader) {
      const status = /^(?:(new|deleted) file|(rename) from|(Binary) files)/.exec(text);
      file.status ||= status?.slice(1).find(Boolean)?.toLowerCase() ?? "";
      if (file.name === "/dev/null") file.name = text.replace(/^\+\+\+ (?:b\/)?|\t.*/g, "");
      file.last = number;
      isInHeader = !hunk;
    } else if (!hunk) {
      otherLines++;
    }
  }
  if (diffLines <= otherLines) return [];
  for (const file of files) {
    const { name, added, removed, status } = file;
    file.title = `${name} +${added} -${removed} ${status}`.trimEnd();
    // A file that comes or goes matters most, and then one that changes much.
    file.rank = status ? 0 : 1 / (1 + added + removed);
  }
  return files;
}
