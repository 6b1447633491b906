import type { Location } from "@mcp-sluice/tools-review/private";
import type { JSX } from "preact";
import { counted } from "../parts.js";
import type { Gap } from "./context.js";

const STEP_LINES = 20;

export function GapView({
  gap,
  onOpen,
}: {
  gap: Gap;
  onOpen: (lines: Location) => void;
}): JSX.Element {
  const { first, last = Infinity, isAtEnd } = gap;
  const count = last - first + 1;
  const button = (label: string, startLine: number, endLine: number): JSX.Element => (
    <button type="button" onClick={() => onOpen({ startLine, endLine })}>
      {label}
    </button>
  );
  const hasSteps = count > STEP_LINES;
  return (
    <div class="gap">
      {hasSteps && first > 1 && button(`↓ ${STEP_LINES} more`, first, first + STEP_LINES - 1)}
      {hasSteps && !isAtEnd && button(`↑ ${STEP_LINES} more`, last - STEP_LINES + 1, last)}
      {button(count === Infinity ? "Show the rest" : `Show ${counted(count, "line")}`, first, last)}
    </div>
  );
}
