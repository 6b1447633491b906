export function isMarkdown(path: string): boolean {
  return /\.(?:md|markdown)$/i.test(path);
}

export function splitLines(text: string): string[] {
  return text.split(/\r\n|\r|\n/);
}

export function countLines(text: string): number {
  const lines = splitLines(text);
  return lines.at(-1) === "" ? lines.length - 1 : lines.length;
}

/** `text` with the line ends that `model` has, if it has any. */
export function withLineEnds(text: string, model: string): string {
  const eol = /\r\n|\n/.exec(model)?.[0];
  return eol ? text.replace(/\r?\n/g, eol) : text;
}
