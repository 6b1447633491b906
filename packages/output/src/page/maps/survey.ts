// Looks at a result that will be cut, and draws the map for its notice.
import { isJsonObject, type JsonValue, objectOf, stringifyJson } from "@mcp-sluice/internal/json";
import { base64Runs, countLines } from "@mcp-sluice/internal/text";
import { type Budget, isWithin, less, scale } from "../../contract/budget.js";
import { describeData } from "../../result/find-data.js";
import { mainStrings, type Part, partId } from "../../result/parts.js";
import type { TextResult } from "../../result/result.js";
import { findTagged, noteOnOutside } from "../../result/wrapper.js";
import type { Question, Request } from "../../stages/request.js";
import { fitLines, type ResultMap } from "../frame.js";
import type { Content } from "../position.js";
import { digestOf } from "./digest.js";
import { isLog } from "./is-log.js";
import { landmarksOf } from "./landmarks.js";
import { outline } from "./outline.js";

const MAX_MAPPED_STRINGS = 6;
const MAX_LABEL_LENGTH = 100;
const NOT_BASE64 = /[^\w+/=\r\n-]/;

// How much of a short first answer the map gets. The rest shows the result's beginning.
const SHARES = { data: 1 / 2, text: 2 / 3, log: 15 / 16 };

const WAYS_IN =
  "To see more, give grep (with context), query, line, or an offset (negative from the end).";

export type MapRequest = Question & Pick<Request, "notes" | "beside">;

interface Survey {
  kind: keyof typeof SHARES;
  share: number;
  /** `id` is the result's, or undefined if it could not be stored. */
  draw: (budget: Budget, id: string | undefined) => ResultMap;
}

export function survey({ result, value }: Content, request: MapRequest): Survey {
  if (request.unreadable) {
    return { kind: "text", share: SHARES.text, draw: () => ({ lines: [WAYS_IN], calls: [] }) };
  }
  const parts = mainStrings(value, MAX_MAPPED_STRINGS, typeof value === "string" ? 1 : undefined);
  // A value with no main string is data, and so is one whose main strings are only base64.
  if (parts.every(isBase64)) {
    return surveyOfData(value, "Outline, from a sample. Give jq_filter to get just what you need:");
  }
  const surveys = parts.map((part) =>
    surveyOfText(result.stringAt(part), part, parts.length > 1, request),
  );
  const kind =
    (["log", "text"] as const).find((each) => surveys.some((one) => one.kind === each)) ?? "data";
  return {
    kind,
    share: SHARES[kind],
    draw(budget, id) {
      const ending =
        id && kind !== "data" && isWithin(scale(budget, 1 / 4), WAYS_IN) ? [WAYS_IN] : [];
      const room = scale(less(budget, ending), 1 / surveys.length);
      const maps = surveys.map((one) => one.draw(room, id));
      return {
        lines: [...maps.flatMap(({ lines }) => lines), ...ending],
        calls: maps.flatMap(({ calls }) => calls),
      };
    },
  };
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

function surveyOfData(value: JsonValue, title: string, calls: ResultMap["calls"] = []): Survey {
  const lines = typeof value === "string" ? [] : outline(value);
  return {
    kind: "data",
    share: SHARES.data,
    draw(budget) {
      const room = less(
        budget,
        calls.map(
          ({ label, call }) =>
            `${label}: read_result {"id":"${"0".repeat(40)}"} ${stringifyJson(call)}`,
        ),
      );
      const kept = fitLines(title, lines, room);
      return { lines: kept, calls: kept.length > 0 ? calls : [] };
    },
  };
}

function surveyOfText(
  result: TextResult,
  part: Part<string>,
  isOneOfSeveral: boolean,
  request: MapRequest,
): Survey {
  const { value: text, path, steps } = part;
  const { notes, params } = request;
  const warning = noteOnOutside(findTagged(text)?.outside ?? []);
  if (warning) notes.add(warning);

  const hasLog = isLog(text);
  const { found } = hasLog || params.read_as === "text" ? {} : result.dataInside(undefined, notes);
  if (found) {
    const title = `${path ? `The string ${path}` : "The text"} holds ${describeData(found)}. Its outline, from a sample:`;
    const call = { jq_filter: "length" } as const;
    return surveyOfData(found.reading.value, title, [
      {
        label: "Give any jq_filter on that data like this",
        call,
        steps: isOneOfSeveral ? steps : [],
      },
    ]);
  }

  const drawLines = (hasLog ? digestOf : landmarksOf)(text);
  const size = `${hasLog ? "a log" : "text"} of ${countLines(text)} lines`;
  const kind = hasLog ? "log" : "text";
  return {
    kind,
    share: SHARES[kind],
    draw(budget, id) {
      const where = id ? `, with the id ${partId(id, steps)}` : "";
      const subject = path
        ? `The string ${path}${isOneOfSeveral ? labelOf(part) : ""}${where}, is`
        : "It is";
      const title = `${subject} ${size}.${hasLog ? " Digest, by line number:" : ""}`;
      const lines = drawLines(less(budget, [title]));
      return { lines: lines.length > 0 ? [title, ...lines] : [], calls: [] };
    },
  };
}

/** The short fields beside a string, such as a job's name, which tell it from the other strings. */
function labelOf({ holder }: Part): string {
  const fields = Object.entries(isJsonObject(holder) ? holder : {}).filter(
    ([, value]) => typeof value === "string" && value.length < MAX_LABEL_LENGTH / 2,
  );
  const label = stringifyJson(objectOf(fields.slice(0, 2)));
  return fields.length > 0 && label.length <= MAX_LABEL_LENGTH ? ` beside ${label}` : "";
}
