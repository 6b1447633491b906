import { type ErrorBody, errorMessage, ToolError } from "@mcp-sluice/internal/errors";
import { toJsonValue } from "@mcp-sluice/internal/json";
import { cutToBytes, shortenToBytes } from "@mcp-sluice/internal/text";
import { type Answer, callText, structuredAnswer, textsOf, toResult } from "./core/answer.js";
import { type Budget, budgetOf, isWithin, mostBytes } from "./core/budget.js";
import type { OutputOptions, OutputResult } from "./core/options.js";
import { type Args, LIMIT_PARAMS, type OutputParams, parseParams } from "./core/params.js";
import { largestAccepted } from "./core/size.js";
import { planFirstAnswer } from "./page/first-answer.js";
import { newResultId, storeResult } from "./stores/results.js";

const MAX_CODE_BYTES = 40;

// The suggestion is what the caller acts on, so a short one is the last thing to be cut.
const PROTECTED_SUGGESTION_BYTES = 120;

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
  options: OutputOptions,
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
  const first = await planFirstAnswer(
    text,
    { showRows: Infinity, maxMessageLength: 0, isStored: false },
    { params: lenientLimits(args, options), options, notes: new Set() },
  );
  // The JSON of an error takes more room than the first block of a result does.
  const notice = [
    `[OUTPUT TRUNCATED: part of ${Buffer.byteLength(text)} bytes]`,
    ...(first?.drawMap(7 / 8, id).lines ?? []),
    `All of it: ${callText({ id, offset: 0 }, options)}`,
  ];
  return fitError(error, args, options, notice.join("\n"), first?.budget);
}

/** The same without the store, for errors whose end does not matter. */
export function fitError(
  error: ToolError,
  args: Args,
  options: OutputOptions,
  notice?: string,
  budget: Budget = budgetOf(lenientLimits(args, options), options),
): Answer {
  const { code, message, suggestion, details: _storedWhole, ...advice } = error.toJSON();
  const fits = (result: Answer): boolean => isWithin(budget, textsOf(result));
  const cutTo = (bytes: number, suggestionBytes: number, ending?: string): Answer => {
    const texts = {
      message: shortenToBytes(message, bytes),
      suggestion: shortenToBytes(suggestion, suggestionBytes),
    };
    return renderError(
      error,
      { code: cutToBytes(code, MAX_CODE_BYTES), ...texts, ...advice },
      options,
      ending,
    );
  };
  const most = Math.min(mostBytes(budget), Buffer.byteLength(message + suggestion));
  const longest = (least: number): Answer | undefined =>
    largestAccepted(0, most, (bytes) => cutTo(bytes, Math.max(bytes, least), notice), fits);
  return longest(PROTECTED_SUGGESTION_BYTES) ?? longest(0) ?? cutTo(0, 0);
}

export function asToolError(error: unknown): ToolError {
  return error instanceof ToolError ? error : new ToolError("OUTPUT_ERROR", errorMessage(error));
}

/** The tool has run, so the error must not read as a reason to run it again. */
export function afterSuccess(
  cause: unknown,
  id: string | undefined,
  options: OutputOptions,
): ToolError {
  const { code, message, suggestion } = asToolError(cause);
  const detail = [message, suggestion].filter(Boolean).join("\n");
  return new ToolError(code, `The tool succeeded, but its output failed: ${detail}`, {
    suggestion: id
      ? `Do not repeat it; use ${callText({ id }, options)}`
      : "Do not repeat a write.",
  });
}

/** `body` is what is shown of the error. */
function renderError(
  error: ToolError,
  body: ErrorBody,
  options: OutputOptions,
  notice?: string,
): Answer {
  if (!options.structured) {
    return { blocks: [JSON.stringify({ success: false, error: body })], notice, error };
  }
  const suggestion = [body.suggestion, notice].filter(Boolean).join("\n");
  return {
    ...structuredAnswer({ success: false, error: toJsonValue({ ...body, suggestion }) }),
    error,
  };
}

/** The error being reported may be about these very limits. */
function lenientLimits(args: Args, options: OutputOptions): OutputParams {
  try {
    return parseParams(args, options, LIMIT_PARAMS);
  } catch {
    return {};
  }
}
