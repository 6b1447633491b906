// Claude Code and Gemini CLI both keep hooks as `hooks.<event>[].hooks[]` in a JSON file.
import { type Fields, fieldsOf, isRecord } from "@mcp-sluice/internal/json";
import { applyEdits } from "jsonc-parser";
import { type Kept, markOf, setKept } from "../record.js";
import { type Document, type Path, unparsable } from "../settings/document.js";
import { append, indentAt, lineEndOf, remove } from "../settings/edits.js";
import { readJsonDocument } from "../settings/json.js";
import type { HookEditor } from "./hook-editor.js";

const OUR_COMMAND = /(?:sluice|index\.js)'? hook shell '?[\w-]+'?(?:; exit 0)?$/;

/** `matchers` has each event, with the tools that it is for. */
export function jsonHooks(
  matchers: Record<string, string | undefined>,
  entryFor: (words: string[]) => Fields,
): HookEditor {
  return {
    add(given, words, kept) {
      const hook = { type: "command", ...entryFor(words) };
      return Object.entries(matchers).reduce((text, [event, matcher]) => {
        const isCurrent = oursIn(readJsonDocument(text), event)?.line === lineOf(hook);
        if (isCurrent) return text;
        const document = readJsonDocument(withoutOurs(text, event, kept));
        return withGroup(document, event, { matcher, hooks: [hook] }, kept);
      }, given);
    },
    remove: (given, kept) =>
      Object.keys(matchers).reduce((text, event) => withoutOurs(text, event, kept), given),
  };
}

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

function lineOf(hook: unknown): string {
  const { command, args } = fieldsOf(hook);
  return [command, ...listOf(args)].join(" ");
}

function oursIn({ value }: Document, event: string): { path: Path; line: string } | undefined {
  const hooks = listOf(fieldsOf(value.hooks)[event]).flatMap((group, inEvent) =>
    listOf(fieldsOf(group).hooks).map((hook, inGroup) => ({
      path: ["hooks", event, inEvent, "hooks", inGroup],
      line: lineOf(hook),
    })),
  );
  return hooks.find(({ line }) => OUR_COMMAND.test(line));
}

function withGroup(document: Document, event: string, group: Fields, kept: Kept): string {
  const { text } = document;
  const { hooks = {} } = document.value;
  if (!isRecord(hooks)) throw unparsable('needs an object at "hooks"');
  if (event in hooks && !Array.isArray(hooks[event])) {
    throw unparsable(`needs an array at "hooks.${event}"`);
  }
  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const write = (value: unknown, indent: string): string =>
    JSON.stringify(value, null, unit).replaceAll("\n", lineEndOf(text) + indent);

  // The group goes into the innermost of these that is there.
  const ways = [
    { path: ["hooks", event], key: "", value: group },
    { path: ["hooks"], key: `"${event}": `, value: [group] },
    { path: [], key: '"hooks": ', value: { [event]: [group] } },
  ];
  for (const { path, key, value } of ways) {
    const holder = document.find(path);
    if (!holder) continue;
    if (holder.children.length === 0) setKept(kept, path, true);
    const indent = indentAt(text, (holder.children.at(-1) ?? holder.value).start);
    return applyEdits(text, [append(text, holder, key + write(value, indent))]);
  }
  return write({ hooks: { [event]: [group] } }, "") + lineEndOf(text) + text;
}

/** Removes our hook, and whatever was made to hold it. */
function withoutOurs(text: string, event: string, kept: Kept): string {
  const document = readJsonDocument(text);
  let path = oursIn(document, event)?.path;
  if (!path) return text;
  const isAlone = (at: Path): boolean => document.find(at)?.siblings?.length === 1;
  // A group is nothing without its hooks, though it still has a matcher.
  if (isAlone(path)) path = path.slice(0, -2);
  while (isAlone(path) && !kept.has(markOf(path.slice(0, -1)))) path = path.slice(0, -1);

  const place = document.find(path);
  if (!place) return text;
  if (path.length > 0) return applyEdits(text, remove(text, place));
  return text.slice(0, place.value.start) + text.slice(place.value.end).replace(/^\r?\n/, "");
}
