// oxlint-disable-next-line no-control-regex -- these are what must not reach a terminal
const CONTROLS = /[\u0000-\u0008\u000b\u000c\u000e-\u001f\u007f-\u009f]|\r(?!\n)/g;

export function printData(text: string): void {
  print(process.stdout, text);
}

export function printNotice(text: string): void {
  print(process.stderr, text);
}

/** A pipe gets the text as it is. A terminal gets control characters spelt out. */
function print(stream: NodeJS.WriteStream, text: string): void {
  if (text === "") return;
  const safe = stream.isTTY ? text.replace(CONTROLS, spellOut) : text;
  stream.write(safe.endsWith("\n") ? safe : `${safe}\n`);
}

function spellOut(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/** A whole number with its thousands set apart. */
export function grouped(count: number): string {
  return count.toLocaleString("en-US");
}
