import { type ErrorBody, errorMessage, ToolError } from "@mcp-sluice/internal/errors";
import { toJsonValue } from "@mcp-sluice/internal/json";
import { cutToBytes, shortenToBytes } from "@mcp-sluice/internal/text";
import { type Answer, callText, structuredAnswer, textsOf } from "../contract/answer.js";
import { type Budget, budgetOf, isWithin, mostBytes } from "../contract/budget.js";
import type { Settings } from "../contract/options.js";
import { type Args, LIMIT_PARAMS, type OutputParams, parseParams } from "../contract/params.js";
import { largestAccepted } from "./largest.js";

const MAX_CODE_BYTES = 40;

// The suggestion is what the caller acts on, so a short one is the last thing to be cut.
const PROTECTED_SUGGESTION_BYTES = 120;

/** An error within the budget. What does not fit is lost, unless `notice` leads to it. */
export function fitError(
  error: ToolError,
  args: Args,
  options: Settings,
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
export function afterSuccess(cause: unknown, id: string | undefined, options: Settings): ToolError {
  const { code, message, suggestion } = asToolError(cause);
  const detail = [message, suggestion].filter(Boolean).join("\n");
  return new ToolError(code, `The tool succeeded, but its output failed: ${detail}`, {
    suggestion: id
      ? `Do not repeat it; use ${callText({ id }, options)}`
      : "Do not repeat a write.",
  });
}

/** `body` is what is shown of the error. */
export function renderError(
  error: ToolError,
  body: ErrorBody,
  options: Settings,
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
export function lenientLimits(args: Args, options: Settings): OutputParams {
  try {
    return parseParams(args, options, LIMIT_PARAMS);
  } catch {
    return {};
  }
}
