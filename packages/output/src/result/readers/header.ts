// Tells the names of columns from a sentence, source code or a row of data.
const MAX_NAME_LENGTH = 60;
const MAX_NAME_WORDS = 6;
export const LOG_LEVEL = /^\[?(?:TRACE|DEBUG|INFO|WARN|WARNING|ERROR|FATAL)\]?(?:$|:)/;
const CHECKED_ROWS = 50;
// No prose keeps to this many cells on each of this many lines.
const SURE_WIDTH = 5;
const SURE_ROWS = 10;

export function looksLikeHeader([header, ...rows]: { cells: string[] }[]): boolean {
  const names = header?.cells.map((cell) => cell.trim()) ?? [];
  const [first = "", ...others] = names;
  const isName = (name: string): boolean =>
    name.length <= MAX_NAME_LENGTH &&
    name.split(/\s+/).length <= MAX_NAME_WORDS &&
    name.includes("(") === name.includes(")") &&
    !/[{};="`]|\w\(\)|^(?:\/[/*]|[-*<']|#\s*\w+\s)|[:!,]$|\w{4}\.$|\d:\d\d/.test(name);
  // In a log, the level or the date at the start of the first line comes again.
  const recurs = rows
    .slice(0, CHECKED_ROWS)
    .some(({ cells }) => cells[0]?.trim() === first && cells[1]?.trim() !== others[0]);
  const startsWithWord = first === "" || first === "#" || (/\p{L}/u.test(first) && !recurs);
  // A survey has its questions for names.
  const isWide =
    names.length >= SURE_WIDTH &&
    rows.length >= SURE_ROWS &&
    rows.slice(0, SURE_ROWS).every(({ cells }) => cells.length === names.length) &&
    !names.some((name) => /[{}=]|\d:\d\d/.test(name));
  return (
    startsWithWord &&
    names.filter(Boolean).length >= (first ? 1 : 2) &&
    !LOG_LEVEL.test(first) &&
    (isWide || names.every(isName))
  );
}
