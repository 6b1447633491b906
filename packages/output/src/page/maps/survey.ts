// Looks at a result that will be cut, and chooses the map for its notice.
import { isJsonObject, type JsonValue, objectOf, stringifyJson } from "@mcp-sluice/internal/json";
import { base64Runs, countLines } from "@mcp-sluice/internal/text";
import { type Budget, isWithin, scale } from "../../contract/budget.js";
import { MAX_MAIN_STRINGS, mainStrings, type Part, partId } from "../../result/parts.js";
import { dataOfText, markdownOf } from "../../result/reading-of.js";
import type { TextResult } from "../../result/result.js";
import { findTagged, noteOnOutside } from "../../result/wrapper.js";
import type { Question, Request } from "../../stages/request.js";
import type { Content } from "../position.js";
import { digestOf } from "./digest.js";
import type { Drawing, Mapped } from "./drawing.js";
import { isRepetitive, logMapOf } from "./log-kinds.js";
import { profileOf } from "./profile.js";
import { FEW_HEADINGS, pageMapOf, sectionMapOf } from "./sections.js";

const MAX_LABEL_LENGTH = 100;
const NOT_BASE64 = /[^\w+/=\r\n-]/;

/** In estimated tokens: the map, the result's beginning before it, and the map's part for what changed. */
interface Room {
  tokens: number;
  beginning: number;
  forChanges: number;
}

const ROOMS = {
  data: { tokens: 280, beginning: 70, forChanges: 200 },
  text: { tokens: 280, beginning: 40, forChanges: 260 },
  page: { tokens: 300, beginning: 20, forChanges: 260 },
  serviceLog: { tokens: 560, beginning: 60, forChanges: 260 },
  // Two runs of a build differ mostly in their timings, and what is wanted is still the failure.
  buildLog: { tokens: 1345, beginning: 25, forChanges: 60 },
} satisfies Record<string, Room>;

const KINDS = {
  diff: "a diff",
  files: "several files",
  "source code": "source code",
  tree: "a tree",
  text: "text",
};

export type MapRequest = Question & Pick<Request, "notes" | "beside" | "earlier" | "meter">;

interface Survey extends Room {
  /** As a `Drawing`. `id` is the result's, or undefined if it could not be stored. */
  draw: (usual: Budget, most: Budget, id: string | undefined) => string[];
}

export function survey({ result, value }: Content, request: MapRequest): Survey {
  if (request.unreadable) return { ...ROOMS.text, draw: () => [] };
  const parts = mainStrings(value, MAX_MAIN_STRINGS, typeof value === "string" ? 1 : undefined);
  // A value with no main string is data, and so is one whose main strings are only base64.
  if (parts.every(isBase64)) return { ...ROOMS.data, draw: profileOrNone(value) };

  const maps = parts.map((part) => ({ part, ...mapOfText(result.stringAt(part), request) }));
  const { tokens, beginning, forChanges } = maps.reduce((a, b) => (b.tokens > a.tokens ? b : a));
  return {
    tokens,
    forChanges,
    beginning: typeof value === "string" ? beginning : ROOMS.data.beginning,
    draw: (usual, most, id) => {
      const drawn = new Set<string>();
      return maps.flatMap(({ part, drawing }) => {
        const { path, steps } = part;
        // Every parameter finds the one main string by itself, and several need an id each.
        const own =
          maps.length > 1
            ? `${labelOf(part)}${id ? `, with the id ${partId(id, steps)},` : ""}`
            : "";
        const room = scale(most, 1 / maps.length);
        const lines = drawing(path ? `The string ${path}${own}` : "It")(
          scale(usual, 1 / maps.length),
          room,
        );
        if (!isWithin(room, lines.join("\n"))) return [];
        // The jobs of one matrix often fail in the very same way.
        const isRepeat = lines.length > 2 && drawn.size === drawn.add(lines.slice(1).join()).size;
        return isRepeat ? [...lines.slice(0, 1), "(the same lines as above)"] : lines;
      });
    },
  };
}

function profileOrNone(value: JsonValue): Drawing {
  return typeof value === "string"
    ? () => []
    : profileOf(value)("Profile of all of it, by jq path:", true);
}

interface TextMap extends Room {
  /** `subject` is what its first sentence calls the text. */
  drawing: (subject: string) => Drawing;
}

function mapOfText(result: TextResult, { notes, params, unstored }: MapRequest): TextMap {
  const { text } = result;
  const titled = (room: Room, map: Mapped, sentence: string): TextMap => ({
    ...room,
    drawing: (subject) => map(`${subject} ${sentence}`, !unstored),
  });

  const found = params.read_as === "text" ? undefined : dataOfText(result, notes);
  const page = found?.reading.readable === undefined ? undefined : markdownOf(result, notes);
  const warning = noteOnOutside(findTagged(text)?.outside ?? []);
  if (warning) notes.add(warning);
  // The lines of a page's markdown exist only for a result that can be read back.
  if (found && page && !unstored) {
    const sentence = `is HTML, which grep, section and query read as ${countLines(page.text)} lines of markdown.`;
    return titled(ROOMS.page, pageMapOf(page, found.reading.value), sentence);
  }
  if (found && !page) {
    if (found.reading.note) notes.add(found.reading.note);
    return titled(
      ROOMS.data,
      profileOf(found.reading.value),
      `holds ${found.label}. Profile of all of it, by jq path:`,
    );
  }

  const { kind, sections } = result.structure();
  const lines = `${countLines(text)} lines`;
  if (kind === "build log") {
    return titled(ROOMS.buildLog, digestOf(text, sections), `is a log of ${lines}.`);
  }
  if (kind === "service log") {
    return titled(ROOMS.serviceLog, logMapOf(text), `is a log of ${lines}.`);
  }
  const isList = kind === "text" && sections.length <= FEW_HEADINGS && isRepetitive(text);
  return titled(
    ROOMS.text,
    isList ? logMapOf(text) : sectionMapOf(result),
    `is ${KINDS[kind]}, of ${lines}.`,
  );
}

function isBase64({ value }: Part<string>): boolean {
  // Searching a large text is slow. A run that is half as long as the text must fill the sixth
  // before the middle or the sixth after it, so those are checked first.
  const sixth = value.length / 6;
  const mayHoldRun = [2, 3].some(
    (n) => !NOT_BASE64.test(value.slice(n * sixth + 1, (n + 1) * sixth)),
  );
  const [run] = mayHoldRun ? base64Runs(value, value.length / 2) : [];
  return run !== undefined;
}

/** The short fields beside a string, such as a job's name, which tell it from the other strings. */
function labelOf({ holder }: Part): string {
  const fields = Object.entries(isJsonObject(holder) ? holder : {}).filter(
    ([, value]) => typeof value === "string" && value.length < MAX_LABEL_LENGTH / 2,
  );
  const label = stringifyJson(objectOf(fields.slice(0, 1)));
  return fields.length > 0 && label.length <= MAX_LABEL_LENGTH ? ` beside ${label}` : "";
}
