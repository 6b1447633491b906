// A flat listing has one object for all actions, so each field says in words what the union said.
import { alternatives, descriptionsOf, type JsonSchema, propertyOf } from "./json-schema.js";

export interface Tag {
  key: string;
  values: unknown[];
}

interface Use {
  action: string;
  required: boolean;
  description: string | undefined;
  default: unknown;
}

export function describeField(
  key: string,
  tag: Tag,
  options: JsonSchema[],
  root: JsonSchema,
  /** All that the merged field says, of which nothing may be lost. */
  merged = "",
): string {
  const actions = tag.values.map((value) =>
    typeof value === "string" ? value : `${tag.key}=${JSON.stringify(value)}`,
  );
  if (key === tag.key) {
    const isShared = (text: string): boolean =>
      options.every((option) => descriptionsOf(option).includes(text));
    const summaries = options.map((option) =>
      joinSentences(descriptionsOf(option).filter((text) => !isShared(text))),
    );
    if (!summaries.some(Boolean)) return merged;
    return joinSentences([
      merged,
      ...summaries.map((text, index) => text && `${actions[index]}: ${text}`),
    ]);
  }

  const uses = options.flatMap((option, index): Use[] => {
    const node = propertyOf(option, key);
    if (node === undefined) return [];
    const [field] = alternatives(node, root);
    const required = option.required?.includes(key) ?? false;
    const action = actions[index] ?? "";
    return [{ action, required, description: field?.description, default: field?.default }];
  });
  const texts = [...new Set(uses.flatMap(({ description }) => description ?? []))];
  const rest = texts.reduce(
    (left, text) => left.replace(left === text ? text : joinSentences([text]), ""),
    merged,
  );
  return joinSentences([
    ...meanings(uses),
    rest.trim().replace(/ {2,}/g, " "),
    ...differingDefaults(uses),
    ...users(uses, actions),
  ]);
}

export function joinSentences(parts: (string | undefined)[]): string {
  const sentences = parts.filter((part): part is string => Boolean(part));
  return sentences.map((text) => (/[.!?]$/.test(text) ? text : `${text}.`)).join(" ");
}

function meanings(uses: Use[]): string[] {
  const texts = [...new Set(uses.flatMap((use) => use.description ?? []))];
  if (texts.length <= 1) return texts;
  return texts.map((text) => `${names(uses.filter((use) => use.description === text))}: ${text}`);
}

function differingDefaults(uses: Use[]): string[] {
  if (new Set(uses.map((use) => JSON.stringify(use.default))).size === 1) return [];
  return uses
    .filter((use) => use.default !== undefined)
    .map((use) => `Default for ${use.action}: ${JSON.stringify(use.default)}`);
}

function users(uses: Use[], actions: string[]): string[] {
  const sentence = (label: string, group: Use[]): string => {
    if (group.length === 0) return "";
    if (group.length === actions.length) return `${label} all`;
    const others = actions.filter((action) => !group.some((use) => use.action === action));
    const byException = others.length * 3 <= group.length;
    return `${label} ${byException ? `all but ${others.join(", ")}` : names(group)}`;
  };
  return [
    sentence(
      "Required for",
      uses.filter((use) => use.required),
    ),
    sentence(
      "For",
      uses.filter((use) => !use.required),
    ),
  ];
}

function names(uses: Use[]): string {
  return uses.map((use) => use.action).join(", ");
}
