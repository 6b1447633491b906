// The words of a web page, with its headings, lists, code and tables in markdown.
import { type Element, elementsOf, textIn } from "./markup.js";

const UNSHOWN = new Set(["script", "style", "template", "svg", "title", "iframe"]);
const BLOCKS = new Set([
  "p",
  "div",
  "section",
  "article",
  "aside",
  "header",
  "footer",
  "main",
  "nav",
  "hr",
  "figure",
  "figcaption",
  "blockquote",
  "address",
  "details",
  "summary",
  "dl",
  "dt",
  "dd",
  "form",
  "fieldset",
  "option",
  "table",
  "caption",
  "tr",
  "td",
  "th",
]);
// Spans and short rows are filled in, which must not make a table far larger than its text.
const MAX_SPAN = 50;
const MAX_COLUMNS = 200;
const MAX_INDENT = 8;

export function isShown({ name }: Element): boolean {
  return !UNSHOWN.has(name);
}

export function markdownOf(top: Element): string {
  const parts: string[] = [];
  // What is owed before the next word: line ends, then the marks that start a heading or an item.
  let [breaks, marks, space] = [0, "", false];
  const write = (words: string): void => {
    const gap = breaks > 0 ? "\n".repeat(breaks) : space ? " " : "";
    parts.push(parts.length > 0 ? gap : "", marks, words);
    [breaks, marks, space] = [0, "", false];
  };
  const end = (count: number): void => {
    if (marks === "") breaks = Math.max(breaks, count);
  };
  const writeBlock = (block: string): void => {
    end(2);
    write(block);
    end(2);
  };

  function visit(node: Element | string, depth: number, bullet = "- "): void {
    if (typeof node === "string") {
      const words = node.replace(/\s+/g, " ");
      space ||= words.startsWith(" ");
      if (words.trim() !== "") write(words.trim());
      space ||= words.endsWith(" ");
      return;
    }
    const { name } = node;
    if (!isShown(node)) return;
    if (name === "pre") return writeBlock(fenced(textIn(node)));
    if (name === "code" && !elementsOf(node).length) return visit(`\`${textIn(node)}\``, depth);
    if (isDataTable(node)) return writeBlock(tableOf(node));

    const level = Number(/^h([1-6])$/.exec(name)?.[1] ?? 0);
    const isList = name === "ul" || name === "ol";
    const isLine = name === "li" || name === "br" || (isList && depth > 0);
    const count = isLine ? 1 : level > 0 || isList || BLOCKS.has(name) ? 2 : 0;
    end(count);
    if (level > 0) marks = `${"#".repeat(level)} `;
    if (name === "li") marks = "  ".repeat(Math.min(Math.max(depth - 1, 0), MAX_INDENT)) + bullet;
    let place = Number(node.attributes.start) || 1;
    for (const child of node.children) {
      const isNumbered = name === "ol" && typeof child !== "string";
      visit(child, depth + Number(isList), isNumbered ? `${place++}. ` : "- ");
    }
    if (level > 0 || name === "li") marks = "";
    end(count);
  }
  visit(top, 0);
  return parts.join("");
}

function fenced(code: string): string {
  const fence = code.includes("```") ? "~~~~" : "```";
  return `${fence}\n${code.replace(/^\n/, "").trimEnd()}\n${fence}`;
}

/** An element's words on one line. */
export function lineOf(element: Element): string {
  const wordsOf = (node: Element | string): string => {
    if (typeof node === "string") return node;
    // A hidden key for sorting, or the mark of a footnote, would pass for digits of the cell.
    const { style = "", class: kind = "" } = node.attributes;
    if (
      !isShown(node) ||
      /display: ?none/.test(style) ||
      (node.name === "sup" && /\breference\b/.test(kind))
    ) {
      return "";
    }
    const words = node.children.map(wordsOf).join("");
    if (node.name === "sup") return `^${words}`;
    if (node.name === "br") return " / ";
    return BLOCKS.has(node.name) || node.name === "li" ? ` ${words} ` : words;
  };
  return element.children.map(wordsOf).join("").replace(/\s+/g, " ").trim();
}

/** A table that holds tables, headings or code only lays the page out. */
export function isDataTable(table: Element): boolean {
  const holdsLayout = (element: Element): boolean =>
    elementsOf(element).some(
      (child) => /^(?:table|h[1-6]|pre)$/.test(child.name) || holdsLayout(child),
    );
  if (table.name !== "table" || holdsLayout(table)) return false;
  const rows = rowsIn(table);
  return rows.length > 1 && rows.every((row) => elementsOf(row).length <= MAX_COLUMNS);
}

function rowsIn(element: Element): Element[] {
  return elementsOf(element).flatMap((child) => (child.name === "tr" ? child : rowsIn(child)));
}

/** Rows of one length, of which the first `headers` name the columns. */
export function cellsOf(table: Element, fillsSpans = true): { rows: string[][]; headers: number } {
  const lines = rowsIn(table).map((row) =>
    elementsOf(row).filter(({ name }) => /^t[dh]$/.test(name)),
  );
  const rows = lines.map((): (string | undefined)[] => []);
  const spanOf = (given?: string): number => Math.min(Math.max(Number(given) || 1, 1), MAX_SPAN);
  lines.forEach((cells, top) => {
    let place = 0;
    for (const cell of cells) {
      while (rows[top]?.[place] !== undefined) place++;
      let text = lineOf(cell);
      const span = place < MAX_COLUMNS ? spanOf(cell.attributes.colspan) : 1;
      for (const row of rows.slice(top, top + spanOf(cell.attributes.rowspan))) {
        for (let step = 0; step < span; step++) {
          row[place + step] = text;
          if (!fillsSpans) text = "";
        }
      }
    }
  });
  const width = rows.reduce((most, { length }) => Math.max(most, length), 0);
  const headers = lines.findIndex((cells) => cells.some(({ name }) => name === "td"));
  return {
    rows: rows.map((row) => Array.from({ length: width }, (_, place) => row[place] ?? "")),
    headers: headers === -1 ? 1 : headers,
  };
}

function tableOf(table: Element): string {
  const lines = cellsOf(table, false).rows.map((cells) =>
    cells.map((cell) => cell.replaceAll("|", "\\|")),
  );
  lines.splice(1, 0, lines[0]?.map(() => "-") ?? []);
  const captions = elementsOf(table).filter(({ name }) => name === "caption");
  return [
    ...captions.map((caption) => `${lineOf(caption)}\n`),
    ...lines.map((cells) => `| ${cells.join(" | ")} |`),
  ].join("\n");
}
