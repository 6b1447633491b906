// Texts that are one short pattern over and over, of the kind that makes a careless reader slow.

// These are the characters and words to which some reader or map gives a meaning.
const TOKENS = [
  Array.from("=-~\"'`#*|,;:\t\n\r []{}()<>\\/.+_0e"),
  ["a", "A", "ab ", "  ", "\n\n", "\r\n", ": ", "- ", ", ", '\\"', "12", "é", "🟡"],
  ["NaN", "Infinity", "None", "error", "ok ", "```", "---", "&a ", "*a", "<a>", "</a>", "@@ "],
  ["\x1b[", "\x1b]", "10:00:00", "diff --git ", " b/", "exit ", "    at ", "<!--", "\\u"],
].flat();

// A text starts as each kind of data does, and is then cut off or goes astray.
const STARTS = [
  ["", "", "[", "{", '{"a":"', '[{"a":1},', '{"a":1}\n', '{"a":Infinity,"b":"', "[{'a': '", "[("],
  ["a,b\n1,2\n", 'a,b\n1,2\n3,"', "a\tb\n1\t2\n", "| a | b |\n|---|---|\n| ", "A  B\nx  1\ny  2\n"],
  ["a: 1\nb: 2\nc: ", "- a: 1\n  b: ", "# Title\n\n", "```\n", "<d>\n", "diff --git ", "Words: "],
  "10:00:00 Building it\n".repeat(12),
].flat();
const ENDS = ["", "", "\n", "]", '"}', "\n1,2\n", "\n```", "\n</d>", "x", " Infinity"];

export interface OddText {
  name: string;
  write: (length: number) => string;
}

/** Each token alone, and then random mixes. The same seed gives the same texts. */
export function oddTexts(count: number, seed: number): OddText[] {
  let state = seed;
  const below = (limit: number): number => (state = (state * 48_271) % 2_147_483_647) % limit;
  const pick = (items: string[]): string => items[below(items.length)] ?? "";
  return Array.from({ length: count }, (_, n) => {
    const alone = TOKENS[n];
    const unit = alone ?? Array.from({ length: 1 + below(3) }, () => pick(TOKENS)).join("");
    const [start, end] = alone ? ["", ""] : [pick(STARTS), pick(ENDS)];
    // Numbering the repeats makes them differ, as the names of columns and keys must.
    const isNumbered = !alone && below(4) === 0;
    return {
      name: JSON.stringify([start, unit, end, ...(isNumbered ? ["numbered"] : [])]),
      write(length) {
        let body = isNumbered ? "" : unit.repeat(length / unit.length);
        for (let place = 0; body.length < length && isNumbered; place++) body += `k${place}${unit}`;
        return start + body + end;
      },
    };
  });
}
