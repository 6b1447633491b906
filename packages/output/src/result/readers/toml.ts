import { toJsonValue } from "@mcp-sluice/internal/json";
import { onFirstUse } from "../../contract/library.js";
import { linesOf, withLineFeeds } from "../lines.js";
import { type Reading, unreadable } from "./reader.js";

const SAMPLE_LINES = 20;
const MAX_JUDGED_LENGTH = 200;
const SECTION = /^\s*\[\[?[\w"'. -]+\]\]?\s*(?:#|$)/;
const PAIR = /^\s*[\w"'.-]+\s*=\s*(?:["'[{+\d-]|true|false)/;

const library = /* @__PURE__ */ onFirstUse(() => import("smol-toml"));

export function readToml(given: string, isNamed: boolean): Reading {
  const text = withLineFeeds(given);
  if (!isNamed && !looksLikeToml(text)) return {};
  const { parse, TomlError } = library();
  try {
    return { value: toJsonValue(parse(text, { integersAsBigInt: "asNeeded" })) };
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    // Settings in the INI style, and source code, start as TOML does, but have no `[[name]]`.
    if (!isNamed && !/^\[\[[\w.-]+\]\]/m.test(text)) return {};
    const [reason = ""] = error.message.replace("Invalid TOML document: ", "").split("\n", 1);
    return unreadable("TOML", error.line, reason);
  }
}

function looksLikeToml(text: string): boolean {
  const lines: string[] = [];
  for (const { text: line } of linesOf(text)) {
    if (/^\s*(?:#|$)/.test(line)) continue;
    if (lines.push(line.slice(0, MAX_JUDGED_LENGTH)) === SAMPLE_LINES) break;
  }
  const isToml = (line = ""): boolean => SECTION.test(line) || PAIR.test(line);
  return (
    isToml(lines[0]) && lines.filter(isToml).length >= 2 && lines.some((line) => PAIR.test(line))
  );
}
