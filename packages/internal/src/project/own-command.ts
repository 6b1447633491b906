// How a person starts the CLI, for messages that tell them what to run.

// Each package has its own copy of this module, so the value is kept under a registered symbol.
const OWN_COMMAND = Symbol.for("mcp-sluice.command");

/** The CLI calls this, since from a clone it is not on the PATH. */
export function setSluiceCommand(words: readonly string[]): void {
  Reflect.set(globalThis, OWN_COMMAND, shellLine(words));
}

export function sluiceCommand(): string {
  return String(Reflect.get(globalThis, OWN_COMMAND) ?? "npx mcp-sluice");
}

/** The words as one line for a POSIX shell. */
export function shellLine(words: readonly string[]): string {
  return words
    .map((word) => (/^[\w./@:=-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`))
    .join(" ");
}
