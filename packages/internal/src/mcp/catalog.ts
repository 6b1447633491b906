// What is known of a server's tools, from its tools/list.
import { type Fields, fieldsOf, isRecord } from "../json/fields.js";

const MAX_PAGES = 1000;
const MAX_SCHEMA_DEPTH = 8;

export const READ_TOOL_NAME = "read_result";

/** The `_meta` of a listed tool whose results Sluice bounds already. A wrapper leaves it alone. */
export const BOUNDED_META = { sluice: true };

export interface ListedTool {
  inputSchema: unknown;
  /** The names of its own arguments. */
  declared: ReadonlySet<string>;
  /** Its schema names its arguments, and does not invite others. */
  listsFields: boolean;
  readOnly: boolean;
  /** Sluice bounds its results already. */
  bounded: boolean;
  hasOutputSchema: boolean;
  /** Under MCP Apps, whether a view shows its results, and whether only a view may call it. */
  app: "none" | "view" | "view only";
}

export type Tools = ReadonlyMap<string, ListedTool>;

export function toolsOf(page: Fields): Fields[] {
  return Array.isArray(page.tools) ? page.tools.filter(isRecord) : [];
}

/** Every page of a tools/list. `list` gets the result of one page, or throws. */
export async function listAllPages(list: (cursor: unknown) => Promise<Fields>): Promise<Fields[]> {
  const pages: Fields[] = [];
  for (let cursor: unknown; pages.length < MAX_PAGES; ) {
    // By the protocol "" is a cursor like any other, but some servers end their list with it. Asked
    // for that page, they refuse or begin again.
    const page = await (cursor === "" ? list(cursor).catch(() => pages[0]) : list(cursor));
    if (!page || (cursor === "" && pages.some((earlier) => isSamePage(earlier, page)))) {
      return pages;
    }
    pages.push(page);
    cursor = page.nextCursor ?? undefined;
    if (cursor === undefined) return pages;
  }
  throw new Error(`The list goes on past ${MAX_PAGES} pages`);
}

function isSamePage(one: Fields, other: Fields): boolean {
  return toolsOf(one)[0]?.name === toolsOf(other)[0]?.name;
}

export function readListedTool(tool: Fields): ListedTool {
  const meta = fieldsOf(tool._meta);
  const declared = new Set(declaredNames(tool.inputSchema, tool.inputSchema, 0));
  const { properties, additionalProperties, patternProperties } = fieldsOf(tool.inputSchema);
  const isOpen = Boolean(additionalProperties) || patternProperties !== undefined;
  return {
    inputSchema: tool.inputSchema,
    declared,
    listsFields:
      !isOpen && (declared.size > 0 || isRecord(properties) || additionalProperties === false),
    readOnly: fieldsOf(tool.annotations).readOnlyHint === true,
    bounded: meta.sluice === BOUNDED_META.sluice,
    hasOutputSchema: tool.outputSchema !== undefined,
    app: appOf(meta),
  };
}

function appOf(meta: Fields): ListedTool["app"] {
  const { visibility } = fieldsOf(meta.ui);
  if (Array.isArray(visibility) && visibility.includes("app") && !visibility.includes("model")) {
    return "view only";
  }
  return isRecord(meta.ui) || "ui/resourceUri" in meta ? "view" : "none";
}

function declaredNames(schema: unknown, root: unknown, depth: number): string[] {
  if (!isRecord(schema) || depth > MAX_SCHEMA_DEPTH) return [];
  const { properties, oneOf, anyOf, allOf, $ref } = schema;
  const steps = typeof $ref === "string" && $ref.startsWith("#/") ? $ref.split("/").slice(1) : [];
  const target = steps.length > 0 && steps.reduce((holder, key) => fieldsOf(holder)[key], root);
  const branches = [oneOf, anyOf, allOf, target, schema.then, schema.else].flat();
  return [
    ...Object.keys(fieldsOf(properties)),
    ...branches.flatMap((branch) => declaredNames(branch, root, depth + 1)),
  ];
}

/** The `_meta` with the words that people search a tool by, and that its name and description lack. */
export function searchHint(words: string): Fields {
  return { "anthropic/searchHint": words };
}
