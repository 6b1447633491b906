// An underscore inside a word and an ampersand outside an entity mean nothing, so they stay bare.
const MARKUP = /[\\`*[<|~]|&(?=#?\w+;)|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu;

// Any indent is taken, since a fence inside a list item is indented with the item.
const FENCE = /^\s*(```+(?=[^`]*$)|~~~+)(.*)/;

/** Text that shows as itself on one line of markdown. */
export function escapeMarkdown(text: string): string {
  return text.replace(MARKUP, "\\$&").replace(/\r\n|[\r\n\u2028\u2029]/g, "<br>");
}

/** A block whose fence is longer than any run of backticks inside it. */
export function codeBlock(code: string, language = ""): string {
  const runs: string[] = code.match(/```+/g) ?? [];
  const fence = "`".repeat(runs.reduce((longest, run) => Math.max(longest, run.length + 1), 3));
  return `${fence}${language}\n${code}\n${fence}`;
}

/** Returns a function to call with each line in turn. It says whether the line is fenced code. */
export function trackFences(): (line: string) => boolean {
  let opening: string | undefined;
  return (line) => {
    const [, fence, rest = ""] = FENCE.exec(line) ?? [];
    if (opening === undefined) opening = fence;
    else if (fence?.startsWith(opening) && rest.trim() === "") opening = undefined;
    return opening !== undefined || fence !== undefined;
  };
}
