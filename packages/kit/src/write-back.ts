// Keeps a caller from writing back a text of which a kit tool showed them only a part.
import type { Fields } from "@mcp-sluice/internal/json";
import {
  type Answer,
  anyGiven,
  type CallOptions,
  refusalOfWrite,
  shownLog,
} from "@mcp-sluice/output/private";
import type { Tool } from "./tool.js";

interface Call {
  tool: Tool;
  own: Fields;
  output: Fields;
  options: CallOptions;
}

export async function refusePartialCopy({ own, options }: Call): Promise<void> {
  const refusal = await refusalOfWrite(own, shownLog(options.store, options.owner).all(), options);
  if (refusal) throw refusal;
}

/** A tool's data has no form of its own to lose, and a list of rows is not the text of anything. */
export function noteShown(
  { tool, own, output, options }: Call,
  data: unknown,
  answer: Answer,
): void {
  if (Array.isArray(data)) return;
  const shown = shownLog(options.store, options.owner);
  const source = { tool: tool.name, args: own };
  if (answer.next) shown.addFirst(source, output, answer, "");
  else if (!answer.error && !anyGiven(output, "derivesAnswer")) shown.forget(source);
}
