// What git knows of a file that its lines do not show.
import type { FileDiff } from "@mcp-sluice/tools-review/private";

const PLAIN = "100644";
const KINDS: Record<string, string> = {
  [PLAIN]: "an ordinary file",
  "100755": "an executable file",
  "120000": "a symbolic link",
  "160000": "a submodule",
};

export function remarksOn(file: FileDiff, hasHunks: boolean): string[] {
  const kind = kindOf(file);
  const content = contentOf(file, hasHunks);
  return [kind ?? [], content ?? []].flat();
}

function kindOf({ before, after }: FileDiff): string | undefined {
  const name = (mode: string): string => `${KINDS[mode] ?? "a file"} (mode ${mode})`;
  if (before && after && before.mode !== after.mode) {
    return `It was ${name(before.mode)}, and is now ${name(after.mode)}.`;
  }
  const mode = (after ?? before)?.mode ?? PLAIN;
  return mode === PLAIN ? undefined : `It ${after ? "is" : "was"} ${name(mode)}.`;
}

function contentOf(file: FileDiff, hasHunks: boolean): string | undefined {
  const { before, after, binary, omitted } = file;
  if (before?.id === after?.id) return "Its content is the same.";
  if (binary) return "A binary file, which is not shown.";
  if (omitted) return "Its changes cannot be shown here. Read them in the repository.";
  if (hasHunks) return undefined;
  return before && after
    ? "Its bytes changed in a way that does not show as text, such as its encoding."
    : "It is empty.";
}

/** Only an ordinary or executable file that is on both sides has lines outside its hunks. */
export function hasContext({ before, after, binary, omitted }: FileDiff): boolean {
  return !binary && !omitted && [before, after].every((side) => side?.mode.startsWith("100"));
}
