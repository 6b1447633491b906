// The parts of a server's result that are not its data go into the notice, or stay blocks.
import type { Fields } from "@mcp-sluice/internal/json";
import { callText } from "../contract/answer.js";
import { budgetOf } from "../contract/budget.js";
import { newResultId } from "../contract/store.js";
import type { Request } from "../stages/request.js";
import { blockMarks, resourceStarts, textOf, withText } from "./blocks.js";
import type { Choice } from "./choose-data.js";

export interface SideBlocks {
  /** The `annotations` and `_meta` for the block of data. */
  marks: Fields;
  apart: Fields[];
  /** Texts for the notice. */
  remarks: string[];
  /** The remark, if any, that is the result as the server sent it in its other channel. */
  otherForm?: string;
}

export function sideBlocksOf({ dataBlocks, others, twin }: Choice, forUser: Fields[]): SideBlocks {
  // A block's annotations and `_meta` would be lost in the notice, so such a block stays a block.
  const marked = others.filter((block) => Object.keys(blockMarks([block])).length > 0);
  const plain = others.filter((block) => !marked.includes(block)).map(textOf);
  return {
    marks: blockMarks(dataBlocks),
    apart: [...forUser, ...marked],
    remarks: [...plain, resourceStarts(dataBlocks)].filter(Boolean),
    otherForm: twin?.text,
  };
}

/** The same blocks and remarks, of which each long one is stored and replaced by the call that gets it. */
export function fitSideBlocks(
  { marks, apart, remarks, otherForm }: SideBlocks,
  request: Request,
): SideBlocks {
  return {
    marks,
    apart: apart.map((block) =>
      withText(block, shortOrStored(textOf(block), request, apart.length)),
    ),
    remarks: remarks.map((text) => shortOrStored(text, request, 1, text === otherForm)),
  };
}

function shortOrStored(
  text: string,
  request: Request,
  sharers: number,
  isOtherForm = false,
): string {
  const { params, options, unstored, toStore } = request;
  const { bytes, tokens } = budgetOf(params, options);
  const size = Buffer.byteLength(text);
  if (size <= Math.max(60, Math.min(bytes / 12, tokens / 8, 1000) / sharers)) return text;
  if (unstored) return `${size} more bytes could not be stored.`;
  const id = newResultId();
  toStore.push({ id, record: { kind: "text", format: "auto", text } });
  const what = isOtherForm ? "The same result in its other form" : `${size} more bytes`;
  return `${what}: ${callText({ id }, options)}`;
}
