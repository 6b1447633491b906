// Finds the sections that a caller may mean by a name or by the number of a line.
import { linesOf } from "../result/lines.js";
import type { TextResult } from "../result/result.js";
import { blockEnd } from "./indentation.js";
import type { Section } from "./section.js";

const MAX_BLOCKS = 100;
const MAX_NAME = 300;

export type Found = Pick<Section, "title" | "line" | "first" | "last">;

/** All that fit equally well. */
export function findSections(result: TextResult, given: string): Found[] {
  const { kind, sections } = result.structure();
  const wanted = given.trim();
  const number = /^\d+$/.test(wanted) ? Number(wanted) : undefined;
  // A map may have shown a heading such as "2024", but it has surely shown the numbers of lines.
  const atLine = sections.filter(({ line }) => line === number);
  const named = atLine.length > 0 ? atLine : byName(sections, wanted, number !== undefined);
  if (named.length > 0) return named;
  const methods = kind === "source code" ? methodsOf(result, wanted) : [];
  if (methods.length > 0) return methods;

  const isIndented = kind === "tree" || sections.length === 0;
  if (number === undefined) return blocksWith(result.text, wanted, isIndented);
  const around = sections.findLast(({ first, last }) => first <= number && number <= last);
  return around && !isIndented ? [around] : blockAt(result.text, number);
}

/** In Go and C++ a method stands outside its type, which only its first line names. */
function methodsOf({ text, structure }: TextResult, wanted: string): Found[] {
  const [, type, name] = /^(\w+)(?:\.|::)(\w+)$/.exec(wanted) ?? [];
  const lines = type ? text.split("\n") : [];
  return structure().sections.filter(
    (section) => section.name === name && lines[section.line - 1]?.split(/\W/).includes(type ?? ""),
  );
}

function byName(sections: readonly Section[], wanted: string, isExact: boolean): Found[] {
  const loose = loosely(wanted);
  const paths = withPaths(sections);
  const tests: ((section: Section, path: string) => boolean)[] = [
    ({ name, title }) => name === wanted || title.trim() === wanted,
    ({ name }) => name.endsWith(`/${wanted}`) || name.endsWith(`\\${wanted}`),
    ({ name }) => loosely(name) === loose,
    (_, path) => path.endsWith(loose),
    ({ name }) => loosely(name).startsWith(loose),
    ({ name }) => loosely(name).includes(loose),
  ];
  for (const test of isExact || loose.trim() === "" ? tests.slice(0, 1) : tests) {
    const found = paths.filter(({ section, path }) => test(section, path));
    if (found.length > 0) {
      return found.map(({ section, parent }) => ({
        ...section,
        title: parent ? `${parent.name} > ${section.name}` : section.name,
      }));
    }
  }
  return [];
}

/** With its parent's name before its own, a section can be asked for as `Cart.total` or `Setup > Linux`. */
function withPaths(
  sections: readonly Section[],
): { section: Section; parent?: Section; path: string }[] {
  const open: Section[] = [];
  return sections.map((section) => {
    while ((open.at(-1)?.last ?? Infinity) < section.line) open.pop();
    const parent = open.at(-1);
    open.push(section);
    return { section, parent, path: parent ? loosely(`${parent.name} ${section.name}`) : "" };
  });
}

/** Its words in small letters, with a space on each side. A version such as 1.2.3 is one word. */
function loosely(name: string): string {
  const words =
    name
      .slice(0, MAX_NAME)
      .toLowerCase()
      .match(/(?:[\p{L}\p{N}_$+]|(?<=\d)\.(?=\d)|#(?=\p{L}))+/gu) ?? [];
  return ` ${words.join(" ")} `;
}

function blockAt(text: string, number: number): Found[] {
  for (const line of linesOf(text)) {
    if (line.number === number) {
      return [{ title: line.text, line: number, first: number, last: blockEnd(text, line) }];
    }
  }
  return [];
}

/** The regions that begin with a line that has these words. A line that starts with them fits best. */
function blocksWith(text: string, wanted: string, takesLeaves: boolean): Found[] {
  const found: Found[] = [];
  const loose = loosely(wanted);
  for (const line of linesOf(text)) {
    if (found.length === MAX_BLOCKS) break;
    if (!line.text.includes(wanted) || !loosely(line.text).includes(loose)) continue;
    const { number } = line;
    found.push({ title: line.text, line: number, first: number, last: blockEnd(text, line) });
  }
  const blocks = found.filter(({ first, last }) => last > first);
  const leading = blocks.filter(({ title }) => loosely(title).startsWith(loose));
  const best = [leading, blocks, takesLeaves ? found : []].find(({ length }) => length > 0) ?? [];
  // The name of a row in a snapshot repeats those of its cells, so the outermost region is meant.
  return best.filter(
    (each) => !best.some(({ first, last }) => first < each.first && each.last <= last),
  );
}
