// Brings another server's reply within the budget.
import { type Fields, fieldsOf } from "@mcp-sluice/internal/json";
import type { FinalReply } from "@mcp-sluice/internal/mcp";
import { callText, toResult } from "../core/answer.js";
import { budgetOf, isWithin } from "../core/budget.js";
import type { Request } from "../core/content.js";
import { forClient } from "../core/for-client.js";
import type { OutputOptions } from "../core/options.js";
import { anyGiven, LIMIT_PARAMS, type OutputParams, parseParams } from "../core/params.js";
import { afterSuccess, fitError } from "../filter-error.js";
import { answerWith } from "../filter-output.js";
import { newResultId, storeResult } from "../stores/results.js";
import {
  jsonOf,
  marksOf,
  withoutRepeatedMedia,
  resourceStarts,
  sortBlocks,
  textOf,
  withText,
} from "./blocks.js";
import { chooseData } from "./choose-data.js";

interface Bounds extends Pick<Request, "wants"> {
  params: OutputParams;
  options: OutputOptions;
  /** The client gives `structuredContent` to a view and not to the model, so it is kept whole. */
  feedsView: boolean;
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
  const { forModel, forUser, media, blobs } = await sortBlocks(given, budget);
  const structured = structuredContent === undefined ? undefined : jsonOf(structuredContent);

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
  const { data, dataBlocks, others, twin } = await chooseData(
    forModel,
    isHidden ? undefined : structured,
    params,
  );
  // A block's annotations and `_meta` would be lost in the notice, so such a block stays a block.
  const marked = others.filter((block) => Object.keys(marksOf([block])).length > 0);
  const apart = await Promise.all(
    [...forUser, ...marked].map(async (block, _, all) =>
      withText(block, await shortOrStored(textOf(block), bounds, all.length)),
    ),
  );
  const plain = others.filter((block) => !marked.includes(block)).map(textOf);
  const remarks = [...plain, resourceStarts(dataBlocks)].filter(Boolean);
  const notes = await Promise.all(remarks.map((text) => shortOrStored(text, bounds)));

  const settings = { ...options, notes: [...ownNotes, ...notes] };
  const bounded = toResult(
    await answerWith(data, params, settings, {
      beside: apart.map(textOf),
      wants,
      twin,
      keepsBytes: !asksForChange(bounds),
    }),
  );
  // The data stays the first block and the notice the last, where a reader looks for them.
  const [first, ...later] = bounded.content;
  return {
    ...rest,
    ...bounded,
    ...(feedsView && structured !== undefined && { structuredContent }),
    content: [{ ...fieldsOf(first), ...marksOf(dataBlocks) }, ...media, ...apart, ...later],
  };
}

function asksForChange({ params, options }: Bounds): boolean {
  const defaults = { output_format: options.format, max_message_length: options.maxMessageLength };
  return anyGiven({ ...defaults, ...params }, "changesResult");
}

/** A short part of the result as it is. A long one is stored, and replaced by the call that gets it. */
async function shortOrStored(
  text: string,
  { params, options }: Bounds,
  sharers = 1,
): Promise<string> {
  const { bytes, tokens } = budgetOf(params, options);
  const size = Buffer.byteLength(text);
  if (size <= Math.max(60, Math.min(bytes / 12, tokens / 8, 1000) / sharers)) return text;
  const id = newResultId();
  try {
    await storeResult(id, { kind: "text", format: "auto", text }, options);
    return `${size} more bytes: ${callText({ id }, options)}`;
  } catch {
    return `${size} more bytes could not be stored.`;
  }
}
