// What kind of text a result is, and the sections that it has.
import { countLines } from "@mcp-sluice/internal/text";
import { definitionsIn } from "./definitions.js";
import { type ChangedFile, filesOfDiff } from "./diff-files.js";
import { headingsIn } from "./headings.js";
import { filesIn } from "./joined-files.js";
import { logKindOf } from "./logs/is-log.js";
import { stepsIn } from "./logs/steps.js";
import type { Section } from "./section.js";
import { isTree } from "./tree.js";

const MAX_MAPPED_FILES = 200;

export type Structure =
  | { kind: "diff"; sections: ChangedFile[] }
  | {
      kind: "files" | "build log" | "service log" | "source code" | "tree" | "text";
      sections: Section[];
    };

/** Call this through `TextResult.structure`, which remembers the answer. */
export function structureOf(text: string): Structure {
  const files = filesIn(text);
  if (files.length > 0) return { kind: "files", sections: withInnerSections(files, text) };
  const changed = filesOfDiff(text);
  if (changed.length > 0) return { kind: "diff", sections: changed };
  const log = logKindOf(text);
  if (log) {
    return { kind: log, sections: log === "build log" ? stepsIn(text, countLines(text)) : [] };
  }
  return structureOfFile(text);
}

function structureOfFile(text: string): Structure {
  const definitions = definitionsIn(text);
  if (definitions.length > 0) return { kind: "source code", sections: definitions };
  return { kind: isTree(text) ? "tree" : "text", sections: headingsIn(text) };
}

/** Each file's own sections follow it, and rank after all the files. */
function withInnerSections(files: Section[], text: string): Section[] {
  if (files.length > MAX_MAPPED_FILES) return files;
  const lines = text.split("\n");
  return files.flatMap((file) => {
    const before = file.first - 1;
    const { sections } = structureOfFile(lines.slice(before, file.last).join("\n"));
    const best = sections.reduce((least, { rank }) => Math.min(least, rank), Infinity);
    const inner = sections.map(({ name, title, line, first, last, rank }) => ({
      name,
      title: ` ${title}`,
      line: line + before,
      first: first + before,
      last: last + before,
      rank: 1 + rank - best,
    }));
    return [file, ...inner];
  });
}
