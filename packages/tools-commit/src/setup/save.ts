import { realpath } from "node:fs/promises";
import { join } from "node:path";
import { tryParse } from "@mcp-sluice/internal/json";
import { at } from "../config-values.js";
import { editText, openText } from "../files.js";
import type { Proposal } from "./propose.js";

/** Adds the settings that the file lacks. What is there stays, as does its layout. */
export async function saveSettings(
  root: string,
  { leftToHooks }: Proposal,
  { dryRun = false } = {},
): Promise<{ path: string; changed: boolean; kept: string[] }> {
  const { applyEdits, modify } = await import("jsonc-parser");
  const wanted = [
    { keys: ["commit", "onFailure"], value: "halt" },
    ...(leftToHooks[0] ? [{ keys: ["commit", "leftToHooks"], value: leftToHooks }] : []),
  ];
  const path = join(root, "sluice.config.json");
  const kept: string[] = [];
  const edit = (file: { exists: boolean; text: string }): string => {
    let text = file.text.trim() === "" ? "{}\n" : file.text;
    const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
    const formattingOptions = { insertSpaces: !indent.includes("\t"), tabSize: indent.length };
    for (const { keys, value } of wanted) {
      const present = at(tryParse(text), ...keys);
      if (present === undefined) {
        text = applyEdits(text, modify(text, keys, value, { formattingOptions }));
      } else if (JSON.stringify(present) !== JSON.stringify(value)) kept.push(keys.join("."));
    }
    return file.exists ? text : withInlineLists(text);
  };
  if (dryRun) {
    const file = await openText(path);
    return { path, changed: edit(file) !== file.text, kept };
  }
  return { path, changed: await editText(await realpath(path).catch(() => path), edit), kept };
}

/**
 * A command reads best on one line, if it fits in Prettier's 80 columns. A string holds no raw line
 * break, so none is touched.
 */
function withInlineLists(json: string): string {
  return json.replace(/^.*\[\n(?: *"(?:[^"\\]|\\.)*",?\n)+ *\],?/gm, (list) => {
    const line = list.replace(/,\n */g, ", ").replace(/\n */g, "");
    return line.length <= 80 ? line : list;
  });
}
