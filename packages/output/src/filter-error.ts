import { estimateTokens } from "@mcp-sluice/formatters";
import { ToolError } from "@mcp-sluice/internal/errors";
import { type Answer, callText, textsOf, toResult } from "./contract/answer.js";
import { budgetOf, isWithin } from "./contract/budget.js";
import { meterFor } from "./contract/meter.js";
import type { CallOptions, OutputOptions, OutputResult } from "./contract/options.js";
import type { Args } from "./contract/params.js";
import { newResultId } from "./contract/store.js";
import { storeResult } from "./host/stores/results.js";
import { withLibraries } from "./host/with-libraries.js";
import { planFirstAnswer } from "./page/first-answer.js";
import { fitError, lenientLimits, renderError } from "./page/fit-error.js";
import { textResult } from "./result/create.js";

// Beside a map, this is the room for the beginning of the message and for the suggestion.
const MESSAGE_TOKENS = 200;

/** A `ToolError` as an MCP result within the call's budget. A long one is stored whole. */
export async function filterError(
  error: ToolError,
  args: Args = {},
  options: OutputOptions = {},
): Promise<OutputResult> {
  return toResult(await answerError(error, args, options));
}

export async function answerError(
  error: ToolError,
  args: Args,
  options: CallOptions,
): Promise<Answer> {
  const body = error.toJSON();
  const whole = renderError(error, body, options);
  if (isWithin(budgetOf(lenientLimits(args, options), options), textsOf(whole))) return whole;

  const id = newResultId();
  const text = [body.message, body.suggestion, JSON.stringify(body.details)]
    .filter(Boolean)
    .join("\n");
  try {
    await storeResult(id, { kind: "text", format: "text", text }, options);
  } catch {
    return fitError(error, args, options);
  }
  const shown = { result: textResult(text), value: text, isText: true };
  const question = { params: lenientLimits(args, options), options };
  const first = await withLibraries(() =>
    planFirstAnswer(
      { ...shown, format: "text", showRows: Infinity, maxMessageLength: 0 },
      { ...question, notes: new Set(), beside: [], earlier: undefined, meter: meterFor(Infinity) },
    ),
  );
  // The JSON of an error takes more room than the first block of a result does.
  const notice = [
    `[OUTPUT TRUNCATED: part of ${Buffer.byteLength(text)} bytes]`,
    ...(first?.drawMap(7 / 8, id) ?? []),
    `All of it: ${callText({ id, offset: 0 }, options)}`,
  ];
  const budget = budgetOf(question.params, options);
  const short = (budget.count ?? estimateTokens)(notice.join("\n")) + MESSAGE_TOKENS;
  const tokens = first?.beginning ? Math.min(budget.tokens, short) : budget.tokens;
  return fitError(error, args, options, notice.join("\n"), { ...budget, tokens });
}
