// A `ToolMessage`'s content is bounded. Its artifact, which no model sees, holds the whole.
import { type Fields, fieldsOf, isRecord } from "@mcp-sluice/internal/json";
import { type ContentBlock, ToolMessage } from "@langchain/core/messages";
import {
  DynamicStructuredTool,
  isLangChainTool,
  type StructuredToolInterface,
  type ToolRunnableConfig,
} from "@langchain/core/tools";
import { toJsonSchema } from "@langchain/core/utils/json_schema";
import {
  type Bounds,
  type BoundTool,
  type Call,
  checkTools,
  createBounds,
  type Shown,
} from "./bounds.js";
import type { Origin } from "./conversations.js";
import type { WrapToolsOptions as CommonOptions } from "./options.js";
import { isTextPart, textsIn, withText } from "./parts.js";
import { runOf } from "./runs.js";
import { looksStrict } from "./schemas.js";

export interface WrapToolsOptions extends CommonOptions {
  /** Lists what is added as a provider's strict mode wants it. Default: if every tool would pass. */
  strict?: boolean;
}

type AnyTool = StructuredToolInterface;

const MEDIA_TYPES = /^(?:image|image_url|audio|input_audio|video|media|file|document|text-plain)$/;
const MEDIA_CONTENT = /^(?:data|file|fileId|fileUri|source|source_type|image_url|input_audio)$/;
const LINK_KEYS = /^(?:type|url|id|mimeType|mime_type|metadata|detail|cache_control)$/;

/**
 * Tools of LangChain, those of its MCP adapters among them, with bounded results and `read_result`
 * added.
 *
 * @example
 * ```ts
 * import { tool } from "@langchain/core/tools";
 * import { wrapTools } from "@mcp-sluice/agents/langchain";
 * import { z } from "zod";
 *
 * const rows = tool(() => [1, 2], { name: "rows", schema: z.object({}) });
 * wrapTools([rows]).map(({ name }) => name); // => ["rows", "read_result"]
 * ```
 */
export function wrapTools<Given extends object>(
  tools: readonly Given[],
  options?: WrapToolsOptions,
): (Given | DynamicStructuredTool)[];
export function wrapTools(tools: readonly object[], options: WrapToolsOptions = {}): object[] {
  checkTools(Array.isArray(tools), "a list of tools");
  const bounds = createBounds(
    tools.map((tool) => String(fieldsOf(tool).name)),
    options,
  );
  // Strict mode is chosen where the tools are bound to a model, for all of them at once.
  const isStrict = options.strict ?? tools.filter(isRunnable).map(schemaOf).every(looksStrict);
  const wrapped = tools.map((tool) =>
    // With `returnDirect`, the result is the run's final output, which goes to the application.
    isRunnable(tool) && !tool.returnDirect && !bounds.isPassed(tool.name)
      ? wrapTool(tool, bounds, isStrict)
      : tool,
  );
  return [...wrapped, readTool(bounds, isStrict)];
}

/** A provider's own tool is a plain description, with nothing to invoke. */
function isRunnable(tool: object): tool is AnyTool {
  return isLangChainTool(tool) && "invoke" in tool;
}

function schemaOf(tool: AnyTool): Fields {
  return fieldsOf(toJsonSchema(tool.schema));
}

function readTool({ reader }: Bounds, isStrict: boolean): AnyTool {
  const tool = new DynamicStructuredTool({
    name: reader.name,
    description: reader.description,
    // The reader checks the arguments itself, and takes more than it lists.
    schema: { type: "object" } as const,
    async func(args, _manager, config?: ToolRunnableConfig) {
      const shown = await reader.read(args, originOf(config));
      return reply(shown, reader.name, config?.toolCall?.id);
    },
  });
  return copyOf<AnyTool>(tool, { schema: reader.schema(isStrict), invoke: tool.invoke.bind(tool) });
}

function wrapTool(tool: AnyTool, bounds: Bounds, isStrict: boolean): AnyTool {
  const { name } = tool;
  const { annotations } = fieldsOf(fieldsOf(tool).metadata);
  const bound = bounds.bind({ name, schema: schemaOf(tool), isStrict, annotations });

  async function invoke(input: unknown, config?: ToolRunnableConfig): Promise<unknown> {
    const toolCall = isRecord(input) && input.type === "tool_call" ? input : undefined;
    const id = typeof toolCall?.id === "string" ? toolCall.id : config?.toolCall?.id;
    const call = {
      ...bound.split(toolCall ? toolCall.args : input),
      ...originOf(config),
    };
    const refused = await bound.refusal(call);
    if (refused) return reply(refused, name, id);
    const output = await tool
      .invoke(toolCall ? { ...toolCall, args: call.args } : call.args, config)
      // LangGraph pauses or redirects a run by throwing, and that never reaches the model.
      .catch((error: unknown) =>
        fieldsOf(error).is_bubble_up ? Promise.reject(error) : bound.rethrow(call, error),
      );
    if (ToolMessage.isInstance(output)) return fitMessage(output, call, bound);
    if (fieldsOf(output).lg_name === "Command") return fitCommand(output, id, call, bound);
    return (await fitContent(output, call, bound, false))?.content ?? output;
  }
  return copyOf(tool, { schema: bound.schema ?? tool.schema, invoke });
}

function originOf(config: ToolRunnableConfig | undefined): Origin {
  const { thread_id: thread } = fieldsOf(config?.configurable);
  const messages = [fieldsOf(fieldsOf(config).state).messages].flat().map(fieldsOf);
  // The last of the model's messages is the one that makes this call.
  const steps = messages
    .slice(messages.findLastIndex(({ type }) => type === "human") + 1)
    .filter(({ type }) => type === "ai");
  const run = runOf(steps, steps.slice(-1));
  const isId = typeof thread === "string" || typeof thread === "number";
  return { thread: isId ? String(thread) : undefined, run, signal: config?.signal };
}

function reply({ text, isError }: Shown, name: string, id: string | undefined): unknown {
  if (id === undefined) return text;
  const status = isError ? "error" : "success";
  return new ToolMessage({ content: text, name, tool_call_id: id, status });
}

async function fitMessage(whole: ToolMessage, call: Call, bound: BoundTool): Promise<ToolMessage> {
  const fitted = await fitContent(whole.content, call, bound, whole.status === "error");
  if (!fitted) return whole;
  const { id, name, tool_call_id, additional_kwargs, response_metadata, artifact, metadata } =
    whole;
  return new ToolMessage({
    id,
    name,
    tool_call_id,
    additional_kwargs,
    response_metadata,
    content: fitted.content,
    status: fitted.isError ? "error" : whole.status,
    // A tool's own artifact stays as it is.
    ...(artifact === undefined
      ? { artifact: whole.content, metadata }
      : { artifact, metadata: { ...metadata, wholeOutput: whole.content } }),
  });
}

/** A tool of LangGraph may answer with a `Command`, which holds its message among other updates. */
async function fitCommand(
  command: object,
  id: string | undefined,
  call: Call,
  bound: BoundTool,
): Promise<object> {
  const update = fieldsOf(fieldsOf(command).update);
  if (!Array.isArray(update.messages)) return command;
  const fitted = update.messages.map(async (message: unknown) =>
    ToolMessage.isInstance(message) && message.tool_call_id === id
      ? fitMessage(message, call, bound)
      : message,
  );
  return copyOf(command, { update: { ...update, messages: await Promise.all(fitted) } });
}

async function fitContent(
  whole: unknown,
  call: Call,
  bound: BoundTool,
  isError: boolean,
): Promise<{ content: string | ContentBlock[]; isError: boolean } | undefined> {
  const parts = Array.isArray(whole) ? whole : [];
  const media = parts.filter(isMedia);
  const rest = parts.filter((part) => !isMedia(part));
  // LangChain takes any rows that have a `type` for parts, but they are data.
  const texts =
    parts.length > 0 && rest.every(isTextPart) ? textsIn(rest) : [asText(media[0] ? rest : whole)];
  const shown = await bound.fit(call, texts, isError);
  if (!shown) return undefined;
  return { ...shown, content: media.length > 0 ? withText(media, shown.text) : shown.text };
}

function asText(value: unknown): string {
  return typeof value === "string" ? value : (JSON.stringify(value) ?? "");
}

function isMedia(part: unknown): part is ContentBlock {
  if (!isRecord(part) || !MEDIA_TYPES.test(String(part.type))) return false;
  const keys = Object.keys(part);
  // A row in a list of files has a `url` too, but also fields that no part has.
  return keys.some((key) => MEDIA_CONTENT.test(key)) || keys.every((key) => LINK_KEYS.test(key));
}

/** An object of the same class, since LangChain tells its objects apart by that. */
function copyOf<Original extends object>(original: Original, changes: Fields): Original {
  return Object.assign(Object.create(Object.getPrototypeOf(original)), original, changes);
}
