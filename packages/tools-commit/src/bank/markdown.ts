// What in a markdown document is prose, and where its links lead.
import type { Nodes } from "mdast";
import { isOwnLine } from "./own-text.js";
import { splitLines } from "./text.js";

/** A link that leads to a file. The path is decoded, and `suffix` is a query or a fragment. */
interface FileLink {
  path: string;
  suffix: string;
}

export interface ProseLine {
  line: number;
  text: string;
  /** The text without the targets of its links. */
  words: string;
  links: FileLink[];
}

interface Target {
  start: number;
  end: number;
  line: number;
  url: string;
}

/** The numbered lines that a person wrote, outside code blocks. */
export async function proseLines(markdown: string): Promise<ProseLine[]> {
  const { codeLines, targets } = await parse(markdown);
  const words = splitLines(replaceTargets(markdown, targets, () => ""));
  const links = new Map<number, FileLink[]>();
  for (const { line, url } of targets) {
    const link = fileLinkOf(url);
    if (link) links.set(line, [...(links.get(line) ?? []), link]);
  }
  return splitLines(markdown)
    .map((text, index) => {
      const line = index + 1;
      return { line, text, words: words[index] ?? "", links: links.get(line) ?? [] };
    })
    .filter(({ line, text }) => !codeLines.has(line) && !isOwnLine(text));
}

/** Gives the links to files new paths. Those for which `move` returns nothing stay as they are. */
export async function moveLinks(
  markdown: string,
  move: (path: string) => string | undefined,
): Promise<string> {
  return replaceTargets(markdown, (await parse(markdown)).targets, ({ url }) => {
    const link = fileLinkOf(url);
    const moved = link && move(link.path);
    return moved ? moved.replace(/[\s%#?<>()]/g, encodeCharacter) + link.suffix : undefined;
  });
}

async function parse(markdown: string): Promise<{ codeLines: Set<number>; targets: Target[] }> {
  const { fromMarkdown } = await import("mdast-util-from-markdown");
  const codeLines = new Set<number>();
  const targets: Target[] = [];
  const nodes: Nodes[] = [fromMarkdown(markdown)];
  for (const node of nodes) {
    if ("children" in node) for (const child of node.children) nodes.push(child);
    const { start, end } = node.position ?? {};
    if (!start || !end) continue;
    if (node.type === "code") {
      for (let line = start.line; line <= end.line; line++) codeLines.add(line);
    }
    if (!("url" in node)) continue;
    const place = placeOfTarget(markdown.slice(start.offset, end.offset), node.type);
    const from = (start.offset ?? 0) + (place?.index ?? 0);
    if (place) {
      targets.push({ start: from, end: from + place.length, line: end.line, url: node.url });
    }
  }
  return { codeLines, targets: targets.sort((a, b) => a.start - b.start) };
}

/** The tree gives the place of a whole link, so the target is looked for in the link's own text. */
function placeOfTarget(link: string, type: string): { index: number; length: number } | undefined {
  const opening = type === "definition" ? link.indexOf("]:") : link.lastIndexOf("](");
  const rest = link.slice(opening + 2, type === "definition" ? undefined : -1);
  const target = opening === -1 ? null : /<[^>\n]*>|\S+/.exec(rest);
  return target ? { index: opening + 2 + target.index, length: target[0].length } : undefined;
}

function replaceTargets(
  markdown: string,
  targets: Target[],
  replace: (target: Target) => string | undefined,
): string {
  const pieces = targets.map((target, index) => {
    const before = markdown.slice(targets[index - 1]?.end ?? 0, target.start);
    return before + (replace(target) ?? markdown.slice(target.start, target.end));
  });
  return pieces.join("") + markdown.slice(targets.at(-1)?.end ?? 0);
}

function fileLinkOf(url: string): FileLink | undefined {
  const [, path = "", suffix = ""] = /^([^#?]*)(.*)/.exec(url) ?? [];
  if (path === "" || /^(?:[a-z][a-z\d+-]*:|\/\/)/i.test(path)) return undefined;
  try {
    return { path: decodeURIComponent(path), suffix };
  } catch {
    return { path, suffix };
  }
}

function encodeCharacter(character: string): string {
  return encodeURIComponent(character).replace("(", "%28").replace(")", "%29");
}
