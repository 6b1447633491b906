import { join } from "node:path";
import type { ProseLine } from "../bank/markdown.js";
import { exists, relativePath } from "../files.js";

export const SOURCE = /(?:^|\/)(?:src|scripts)\//;

const WORD = /[^\s`"'<>()[\]*,;|]+/g;
const PATH =
  /^(?:\.\/)?((?:[\p{L}\p{N}_.-]+\/)+[\p{L}\p{N}_.-]*\.[A-Za-z]\w{0,9})(?:(?::|#L)(\d+)\S*)?[.:!?]*$/u;
const DOMAIN = /^[^./]+\.[^/]+\//;

export interface Reference {
  written: string;
  /** Paths inside the root that it may stand for. */
  candidates: string[];
  lineNumber: number;
}

/** The files that one line of a document in `folder` names, by link or by path. */
export async function referencesIn(
  line: ProseLine,
  root: string,
  folder: string,
): Promise<Reference[]> {
  const links = line.links.map(({ path, suffix }) => ({
    written: path,
    lineNumber: Number(/^#L(\d+)/.exec(suffix)?.[1] ?? 0),
  }));
  const words: typeof links = [];
  for (const [word] of line.words.matchAll(WORD)) {
    const [, written, lineNumber = 0] = (word.length < 500 && PATH.exec(word)) || [];
    if (!written || DOMAIN.test(written)) continue;
    // In plain prose, "React/Next.js" is no path.
    const [first = ""] = written.split("/");
    const isPath =
      line.text.includes(`\`${word}\``) ||
      SOURCE.test(written) ||
      (await exists(join(root, first)));
    if (isPath) words.push({ written, lineNumber: Number(lineNumber) });
  }

  const references = [...links, ...words].map((reference) => {
    const paths = [folder, root].map((base) => join(base, reference.written));
    // Only the spelling is confined: in a staged copy, ignored files are links that lead out.
    const candidates = paths.filter((path) => !relativePath(root, path).startsWith("../"));
    return { ...reference, candidates };
  });
  return references.filter(({ candidates }) => candidates.length > 0);
}
