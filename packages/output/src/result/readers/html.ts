// A web page as its title, its text in markdown, its tables and its links.
import { ToolError } from "@mcp-sluice/internal/errors";
import { startGrid } from "./grid.js";
import { cellsOf, isDataTable, isShown, lineOf, markdownOf } from "./html-markdown.js";
import { type Element, elementsOf, parseMarkup } from "./markup.js";
import type { Reading } from "./reader.js";

// Browsers stop nesting here too.
const MAX_LEVELS = 512;
const HEAD_LENGTH = 2000;
const MAX_PROSE = 400;
const PAGE_START = /(?<=^[^`]*\n)<(?:!doctype html|html)[\s>]/i;

export function isHtml(text: string): boolean {
  const head = text.slice(0, HEAD_LENGTH).replace(/<\?xml.*?>|<!--[^]*?-->/g, "");
  return /^\s*<(?:!doctype html|html|head|body|div|p|h1|article|ul)[\s>]|^\s*<table[^>]*>\s*<(?:tr|thead|tbody|caption)\b/i.test(
    head,
  );
}

/** Source code of React or Vue. */
export function isComponent(text: string): boolean {
  const head = text.slice(0, HEAD_LENGTH);
  return /^\s*<(?:template|script)[\s>]|<\w[^<>]*\s(?:className=|\w+=\{)/.test(head);
}

export function readHtml(given: string, isNamed: boolean): Reading {
  // A tool that fetches a page may say so first.
  const start = isHtml(given) ? 0 : Math.max(0, given.slice(0, MAX_PROSE).search(PAGE_START));
  const text = given.slice(start);
  // A README may start with a tag too.
  const isPage = (): boolean =>
    /<\/html>|<!doctype html/i.test(text) || text.trimEnd().endsWith(">");
  if (!isNamed && !(isHtml(text) && isPage() && !isComponent(text))) return {};
  const tree = parseMarkup(text, false, MAX_LEVELS);
  if (tree instanceof ToolError) return { problem: tree };

  let title: string | undefined;
  const tables: Reading[] = [];
  const links: { text: string; href: string }[] = [];
  const visit = (element: Element): void => {
    const { name, attributes } = element;
    if (name === "title") title ??= lineOf(element);
    if (!isShown(element)) return;
    if (name === "a" && attributes.href) {
      links.push({ text: lineOf(element), href: attributes.href });
    }
    if (isDataTable(element)) tables.push(readTable(element));
    elementsOf(element).forEach(visit);
  };
  visit(tree.top);
  const readable = markdownOf(tree.top);
  return {
    value: {
      title: title ?? null,
      text: readable,
      tables: tables.map(({ value }) => value ?? []),
      links,
    },
    readable,
    outside: [given.slice(0, start), ""],
    textColumns: tables.flatMap(({ textColumns }) => textColumns ?? []),
    note:
      tables
        .flatMap(({ note }, place) => (note ? `In .tables[${place}]: ${note}` : []))
        .join(" ") || undefined,
  };
}

function readTable(table: Element): Reading {
  const { rows, headers } = cellsOf(table);
  const counts = new Map<string, number>();
  // A cell that spans columns or rows stands in each, so a name may come twice.
  const names = (rows[0] ?? []).map((_, place) => {
    const name =
      [...new Set(rows.slice(0, headers).map((cells) => cells[place]))].join(" ").trim() ||
      `column ${place + 1}`;
    const count = (counts.get(name) ?? 0) + 1;
    counts.set(name, count);
    return count === 1 ? name : `${name} (${count})`;
  });
  const grid = startGrid({ cells: names, line: 1 }, "table");
  for (const cells of rows.slice(headers)) grid.add(cells, () => 1);
  return grid.finish();
}
