import { ToolError } from "@mcp-sluice/internal/errors";
import { cutToCharacters, nearestName } from "@mcp-sluice/internal/text";
import { textResult } from "../result/create.js";
import { linesOf } from "../result/lines.js";
import { MAX_MAIN_STRINGS, mainStrings } from "../result/parts.js";
import type { TextResult } from "../result/result.js";
import { findSections, type Found } from "../text/find-sections.js";
import { type Draft, searchedIn } from "./draft.js";
import type { Request } from "./request.js";
import { idOf } from "./to-store.js";

const MAX_CHOICES = 12;
const MAX_TITLE = 80;

/** The stage for `section`: one part of a text, exactly as it was written. */
export function section(draft: Draft, request: Request): Draft {
  const { section: wanted, grep, query } = request.params;
  if (!wanted) return draft;
  const { result } = draft;
  const searched = searchedIn(draft, request);
  const strings = typeof searched === "string" ? [] : mainStrings(searched, MAX_MAIN_STRINGS);
  const texts =
    strings.length > 0 ? strings.map((part) => result.stringAt(part)) : [result.asText()];
  const found = texts.flatMap((text) =>
    findSections(text, wanted).map((place) => ({ text, ...place })),
  );
  const [only] = found;
  if (!only) throw noSuchSection(wanted, texts);
  if (found.length > 1) throw severalSections(wanted, found);

  // With as many line ends before it as it has in the whole, a search gives the whole's line numbers.
  const before = grep || query ? "\n".repeat(only.first - 1) : "";
  const partOf = idOf(draft.unread ?? draft, request);
  return {
    result: textResult(before + linesBetween(only.text, only)),
    asText: "unless asked",
    partOf,
    // The caller has chosen this part, so it gets a full page and no second map.
    pageTokens: Infinity,
  };
}

/** Blank lines at its end only part it from what follows. */
function linesBetween({ text, marks }: TextResult, { first, last }: Found): string {
  let [start, end] = [0, 0];
  for (const line of linesOf(
    text,
    marks().findLast((mark) => mark.number < first),
  )) {
    if (line.number > last) break;
    if (line.number === first) start = line.index;
    if (line.text.trim() !== "") end = text.indexOf("\n", line.index) + 1 || text.length;
  }
  return text.slice(start, Math.max(start, end));
}

function noSuchSection(wanted: string, texts: TextResult[]): ToolError {
  const names = texts.flatMap((text) => text.structure().sections.map(({ name }) => name));
  const near = nearestName(wanted, names.slice(0, 5000));
  const guess = near === undefined ? "" : `Did you mean ${shown(near)}? `;
  return new ToolError(
    "NOT_FOUND",
    `No heading, definition, file or region is called ${shown(wanted)}.`,
    {
      suggestion: `${guess}grep finds a line, and section takes that line's number.`,
    },
  );
}

function severalSections(wanted: string, found: Found[]): ToolError {
  const choices = found
    .slice(0, MAX_CHOICES)
    .map(({ line, title }) => `${line} ${shown(title.trim())}`);
  const more = found.length > MAX_CHOICES ? ", and more" : "";
  return new ToolError(
    "VALIDATION_ERROR",
    `${shown(wanted)} fits ${found.length} sections: ${choices.join(", ")}${more}.`,
    {
      suggestion: "Give the number of its line as section.",
    },
  );
}

function shown(name: string): string {
  return `'${cutToCharacters(name, MAX_TITLE)}'`;
}
