// Several files in one text, as tools that read many at once put them together.
import { linesOf } from "../result/lines.js";
import { endAtNextPeer, type Section } from "./section.js";

const PATH = String.raw`(?:[A-Z]:)?[^\s:"<>]*[./\\][^\s:"<>]*(?: [^\s:"<>]+){0,3}`;
const MAX_LINE = 500;

// The reference filesystem server writes the path, a colon, and the error if there is one.
const AFTER_RULE = new RegExp(`^(${PATH}):(?: (Error\\b.*))?$`);
const ANYWHERE = new RegExp(
  `^(?:==> (${PATH}) <==|(?:-{3,}|={3,}) (${PATH}) (?:-{3,}|={3,})|(?:FILE|File): (${PATH})|<file path="([^"]+)">)$`,
);

/** None unless the text begins with one file's name and has another's. */
export function filesIn(whole: string): Section[] {
  const files: Section[] = [];
  let [previous, lastLine] = ["---", 0];
  for (const { text, number } of linesOf(whole)) {
    if (files.length === 0 && number > 3) return [];
    const isShort = text.length <= MAX_LINE;
    const ruled = isShort && previous === "---" ? AFTER_RULE.exec(text) : null;
    const name = ruled?.[1] ?? (isShort ? ANYWHERE.exec(text)?.slice(1).find(Boolean) : undefined);
    if (name) {
      const error = ruled?.[2];
      const place = { line: number, first: number, last: number };
      files.push({ name, title: error ? `${name}: ${error}` : name, ...place, rank: 0 });
    }
    [previous, lastLine] = [text, number];
  }
  if (files.length < 2) return [];
  const hasRules = AFTER_RULE.test(whole.slice(0, MAX_LINE).split(/\r?\n/, 1).join());
  // A section is the file's own text, without the lines that name it and part it from the next.
  return endAtNextPeer(files, lastLine).map((file) => ({
    ...file,
    first: file.title === file.name ? file.line + 1 : file.line,
    last: hasRules && file.last < lastLine ? file.last - 1 : file.last,
    rank: file.title === file.name ? 0 : -1,
  }));
}
