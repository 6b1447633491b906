/** The number of the line in which this index lies, counted from 1. */
export function lineAt(text: string, index: number): number {
  let number = 1;
  for (let feed = text.indexOf("\n"); feed !== -1 && feed < index; number++) {
    feed = text.indexOf("\n", feed + 1);
  }
  return number;
}

export function countLines(text: string): number {
  return text === "" ? 0 : lineAt(text, text.length - 1);
}
