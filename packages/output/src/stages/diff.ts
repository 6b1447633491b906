import { ToolError } from "@mcp-sluice/internal/errors";
import { compare, countOf } from "../changes/compare.js";
import { countChangedLines } from "../changes/lines.js";
import { countChangedRows } from "../changes/rows.js";
import { textResult, valueResult } from "../result/create.js";
import { withHeadings } from "./numbered-lines.js";
import { type Draft, FINDINGS_TOKENS } from "./draft.js";
import { readAs } from "./read-as.js";
import type { Request } from "./request.js";

const MAX_MOVES = 5000;
const FEW_CHANGES = 5;

/** The stage for `diff`: what changed from that result to this one. */
export function diff(draft: Draft, request: Request): Draft {
  const { params, others, meter } = request;
  const earlier = others.get(params.diff ?? "");
  if (!earlier) return draft;
  const changes = compare(
    readAs({ result: earlier }, request).result,
    draft.result,
    MAX_MOVES,
    meter,
  );
  if (!changes) {
    throw new ToolError(
      "LIMIT_EXCEEDED",
      `More than the limit of ${MAX_MOVES} lines have moved between the two texts.`,
      {
        suggestion: "Compare a part of each, which section or grep gives.",
      },
    );
  }
  if (changes.type === "data") {
    // A page of many changes shows only one of their lists.
    if (countOf(changes.data) > FEW_CHANGES) {
      request.notes.add(`In all: ${countChangedRows(changes.data)}.`);
    }
    return { result: valueResult(changes.data), pageTokens: FINDINGS_TOKENS };
  }
  const lines = changes.lines.map(({ sign, number, text }) => ({
    // A removed line has no place in the later text, and so no heading of its own.
    number: sign === "+" ? number : undefined,
    text: `${sign}${number}| ${text}`,
  }));
  const title = `Since ${params.diff}: ${countChangedLines(changes)}.`;
  const text = [title, ...withHeadings(changes.text, lines)].join("\n");
  return { result: textResult(text), asText: "always", pageTokens: FINDINGS_TOKENS };
}
