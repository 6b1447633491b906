// Brings another server's reply within the budget.
import { type Fields, fieldsOf } from "@mcp-sluice/internal/json";
import type { FinalReply } from "@mcp-sluice/internal/mcp";
import { type Answer, toResult } from "../contract/answer.js";
import { budgetOf, isWithin } from "../contract/budget.js";
import { forClient } from "../contract/for-client.js";
import { LARGE_TEXT } from "../contract/limits.js";
import type { CallOptions } from "../contract/options.js";
import { anyGiven, type CallParams, LIMIT_PARAMS, parseParams } from "../contract/params.js";
import { answerAfterTool } from "../filter-output.js";
import type { Job } from "../job.js";
import { afterSuccess, fitError } from "../page/fit-error.js";
import { textOf } from "../reply/blocks.js";
import type { Question } from "../stages/request.js";
import { jsonOf, sortBlocks, withoutRepeatedMedia } from "./sort-blocks.js";

interface Bounds extends Pick<Question, "wants"> {
  params: CallParams;
  options: CallOptions;
  /** The client gives `structuredContent` to a view and not to the model, so it is kept whole. */
  feedsView: boolean;
  /** Hears of an answer that takes the place of the text that the server sent. */
  onAnswer?: (answer: Answer, sent: string) => void;
}

/** The reply within budget. One that is already, and of which nothing was asked, is returned itself. */
export async function boundReply(reply: FinalReply, bounds: Bounds): Promise<FinalReply> {
  if (reply.kind === "result") {
    const bounded = await boundResult(reply.result, reply.notes ?? [], bounds);
    const isWhole = bounded === reply.result;
    // Blocks of the server's own that fit are not joined.
    const result = forClient(bounded, {
      ...bounds.options,
      ...(isWhole && { singleBlock: false }),
    });
    if (!isWhole) return { kind: "result", result };
    return result === reply.result ? reply : { ...reply, result };
  }
  // Clients show a protocol error to the model too, and only a result can carry a notice.
  const { code, message, data } = reply.error;
  const details = data === undefined ? "" : `\n${jsonOf(data)}`;
  const text = `MCP error ${String(code)}: ${String(message)}${details}`;
  if (isWithin(budgetOf(bounds.params, bounds.options), text)) return reply;
  const asResult = { isError: true, content: [{ type: "text", text }] };
  return {
    kind: "result",
    result: forClient(await boundResult(asResult, [], bounds), bounds.options),
  };
}

async function boundResult(
  result: Fields,
  notes: readonly string[],
  given: Bounds,
): Promise<Fields> {
  const bounds = result.isError ? boundsForError(given) : given;
  try {
    return await fitResult(result, notes, bounds);
  } catch (error) {
    const { content: _content, structuredContent: _structured, ...rest } = result;
    const { params, options } = bounds;
    return {
      ...rest,
      ...toResult(fitError(afterSuccess(error, undefined, options), params, options)),
    };
  }
}

/** A filter or a format was meant for the data, and would only hide an error's message. */
function boundsForError({ params, options, feedsView }: Bounds): Bounds {
  return {
    params: parseParams(params, options, LIMIT_PARAMS),
    options: { ...options, format: undefined, maxMessageLength: 0 },
    feedsView,
  };
}

async function fitResult(
  result: Fields,
  ownNotes: readonly string[],
  bounds: Bounds,
): Promise<Fields> {
  const { params, options, feedsView, wants } = bounds;
  const { content, structuredContent, ...rest } = result;
  if (!Array.isArray(content) && structuredContent === undefined) return result;
  const budget = budgetOf(params, options);
  const given: unknown[] = Array.isArray(content) ? content : [];
  const { forModel, forUser, media, blobs, notes } = await sortBlocks(given, budget);
  const isRepeat = repeatsLargeText(structuredContent, forModel);
  const structured =
    structuredContent === undefined || isRepeat ? undefined : jsonOf(structuredContent);

  const texts = [...forModel, ...forUser].map(textOf);
  const fits =
    isWithin(budget, [...texts, ...ownNotes]) &&
    isWithin(budget, blobs) &&
    (feedsView || isWithin(budget, structured ?? ""));
  // With no blocks at all there are no rows, which a filter can still count.
  const isOnlyMedia = media.length > 0 && texts.length === 0;
  if (isOnlyMedia && structured === undefined) return result;
  if (fits && !asksForChange(bounds)) return result;
  const distinct = feedsView ? structuredContent : withoutRepeatedMedia(structuredContent, given);
  if (distinct !== structuredContent) {
    return fitResult(
      { ...rest, content, ...(distinct !== undefined && { structuredContent: distinct }) },
      ownNotes,
      bounds,
    );
  }

  // A view's data is not shown to the model in place of the text, but a filter may ask for it.
  const isHidden = feedsView && !anyGiven(params, "derivesAnswer");
  const job: Job = {
    input: { type: "blocks", forModel, forUser, structured: isHidden ? undefined : structured },
    params,
    options,
    wants,
    notes: [...ownNotes, ...notes],
    keepsBytes: !asksForChange(bounds),
  };
  const { marks, apart = [], ...answer } = await answerAfterTool(() => job, params, options);
  bounds.onAnswer?.(answer, texts.length > 0 ? texts.join("\n") : (structured ?? ""));
  const bounded = toResult(answer);
  // The data stays the first block and the notice the last, where a reader looks for them.
  const [first, ...later] = bounded.content;
  return {
    ...rest,
    ...bounded,
    ...(feedsView && structuredContent !== undefined && { structuredContent }),
    content: [{ ...first, ...marks }, ...media, ...apart, ...later],
  };
}

/** Servers that read files send the text twice, and writing a large one as JSON would hold up other calls. */
function repeatsLargeText(structuredContent: unknown, blocks: Fields[]): boolean {
  const [only, ...others] = Object.values(fieldsOf(structuredContent));
  const isLarge = typeof only === "string" && only.length >= LARGE_TEXT;
  return isLarge && others.length === 0 && blocks.length === 1 && only === textOf(blocks[0] ?? {});
}

function asksForChange({ params, options }: Bounds): boolean {
  const defaults = { output_format: options.format, max_message_length: options.maxMessageLength };
  return anyGiven({ ...defaults, ...params }, "changesResult");
}
