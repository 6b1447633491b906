// XML as plain objects. All elements at one path get one shape, so that one filter fits them all.
import { typeColumn } from "@mcp-sluice/internal/cells";
import { ToolError } from "@mcp-sluice/internal/errors";
import { type JsonValue, MAX_DEPTH, objectOf } from "@mcp-sluice/internal/json";
import { lineAt } from "@mcp-sluice/internal/text";
import { isComponent, isHtml } from "./html.js";
import { type Element, elementsOf, parseMarkup, textIn } from "./markup.js";
import { type TextColumn, type Reading, unreadable } from "./reader.js";

// Each level of elements may become a list and an object.
const MAX_LEVELS = MAX_DEPTH / 2 - 1;

export function readXml(text: string, isNamed: boolean): Reading {
  const isDeclared = /^\s*<\?xml\s/.test(text);
  const isTagged = /^\s*<[\p{L}!]/u.test(text) && text.trimEnd().endsWith(">");
  if (!isNamed && (isHtml(text) || !(isDeclared || (isTagged && !isComponent(text))))) return {};
  const tree = parseMarkup(text, true, MAX_LEVELS);
  const isMeant = isNamed || isDeclared;
  if (tree instanceof ToolError) return isMeant ? { problem: tree } : {};
  const { top, unclosed } = tree;
  if (unclosed) {
    const reason = `<${unclosed.name.slice(0, 80)}> is not closed`;
    return isMeant ? unreadable("XML", lineAt(text, unclosed.index), reason) : {};
  }
  const roots = elementsOf(top);
  // Servers also put a pair of tags round prose or round other data.
  const isStructured = (root: Element): boolean =>
    ownText(root) === "" && elementsOf(root).length > 0;
  const isPlainly = roots.some(isStructured) && (roots.length === 1 || ownText(top) === "");
  if (roots.length === 0 || !(isMeant || isPlainly)) return {};
  const textColumns: TextColumn[] = [];
  const [value] = valuesOf([{ ...top, children: roots }], textColumns);
  return { value, textColumns };
}

/** The values of all the elements that stand at one path. */
function valuesOf(elements: Element[], textColumns: TextColumn[]): JsonValue[] {
  const typed = (name: string, cells: string[]): JsonValue[] => {
    const { values, doubt } = typeColumn(cells);
    if (doubt) textColumns.push({ name, cells, doubt });
    return values;
  };
  const children = new Map<string, Held<Element>>();
  const attributes = new Map<string, Held<string>>();
  elements.forEach((element, holder) => {
    for (const child of elementsOf(element)) hold(children, child.name, child, holder);
    for (const [name, cell] of Object.entries(element.attributes)) {
      hold(attributes, name, cell, holder);
    }
  });
  if (children.size + attributes.size === 0) {
    return typed(elements[0]?.name ?? "", elements.map(ownText));
  }

  const members = elements.map((): [string, JsonValue][] => []);
  const add = (key: string, holders: number[], values: JsonValue[]): void => {
    holders.forEach((holder, place) => members[holder]?.push([key, values[place] ?? null]));
  };
  for (const [name, { items, holders }] of attributes) {
    const key = children.has(name) ? `@${name}` : name;
    add(key, holders, typed(key, items));
  }
  for (const [name, { items, holders }] of children) {
    const values = valuesOf(items, textColumns);
    const lists = new Map(holders.map((holder): [number, JsonValue[]] => [holder, []]));
    holders.forEach((holder, place) => lists.get(holder)?.push(values[place] ?? null));
    add(name, [...lists.keys()], lists.size < holders.length ? [...lists.values()] : values);
  }
  // In a sentence with tags inside it, the words of those tags are part of the sentence.
  const worded = elements.flatMap((element, holder) =>
    ownText(element) ? { holder, text: textIn(element).trim() } : [],
  );
  add(
    "#text",
    worded.map(({ holder }) => holder),
    typed(
      "#text",
      worded.map(({ text }) => text),
    ),
  );
  return members.map((entries) => objectOf(entries));
}

/** The children or attributes of one name, and the place of the element that holds each. */
interface Held<Item> {
  items: Item[];
  holders: number[];
}

function hold<Item>(all: Map<string, Held<Item>>, name: string, item: Item, holder: number): void {
  const held = all.get(name) ?? { items: [], holders: [] };
  held.items.push(item);
  held.holders.push(holder);
  all.set(name, held);
}

function ownText({ children }: Element): string {
  return children
    .filter((child) => typeof child === "string")
    .join("")
    .trim();
}
