// `execute` still returns the tool's whole value. Only `toModelOutput` is bounded, and what is
// thrown, which the SDK sends to the model without asking `toModelOutput`.
import { types } from "node:util";
import { type Fields, fieldsOf, isRecord } from "@mcp-sluice/internal/json";
import {
  asSchema,
  jsonSchema,
  type Schema,
  type Tool,
  type ToolExecutionOptions,
  type ToolResultPart,
  type ToolSet,
} from "ai";
import { type Bounds, type BoundTool, checkTools, createBounds, type Shown } from "./bounds.js";
import type { Origin } from "./conversations.js";
import { firstAnswerTo } from "./first-answers.js";
import type { WrapToolsOptions } from "./options.js";
import { textsIn, withText } from "./parts.js";
import { runOf } from "./runs.js";

export type { WrapToolsOptions };

type ModelOutput = ToolResultPart["output"];
type AnyTool = Tool<unknown, unknown>;
type ReadTool = Tool<Record<string, unknown>, string>;

/**
 * Tools of the AI SDK, its MCP tools among them, with bounded results and `read_result` added.
 *
 * @example
 * ```ts
 * import { wrapTools } from "@mcp-sluice/agents/ai-sdk";
 * import { tool } from "ai";
 * import { z } from "zod";
 *
 * const tools = wrapTools({ rows: tool({ inputSchema: z.object({}), execute: () => [1, 2] }) });
 * Object.keys(tools); // => ["rows", "read_result"]
 * ```
 */
export function wrapTools<Tools extends ToolSet, ReadName extends string = "read_result">(
  tools: Tools,
  options?: WrapToolsOptions<ReadName>,
): Tools & Record<NoInfer<ReadName>, ReadTool>;
export function wrapTools(tools: Record<string, AnyTool>, options: WrapToolsOptions = {}): object {
  checkTools(isRecord(tools) && !types.isPromise(tools), "an object that maps names to tools");
  const bounds = createBounds(Object.keys(tools), options);
  const wrapped = Object.entries(tools).map(([name, tool]) => [
    name,
    // A provider fixes the shape of its own tools' input and output.
    tool.type === "provider" || bounds.isPassed(name) ? tool : wrapTool(name, tool, bounds),
  ]);
  const isStrict = Object.values(tools).some((tool) => tool.strict);
  return { ...Object.fromEntries(wrapped), [bounds.reader.name]: readTool(bounds, isStrict) };
}

function readTool({ reader }: Bounds, strict: boolean): ReadTool {
  return {
    description: reader.description,
    inputSchema: jsonSchema(reader.schema(strict)),
    // Unless it is told false, OpenAI's Responses API makes every property required.
    strict,
    execute: async (args, options) => (await reader.read(args, originOf(args, options))).text,
  };
}

function wrapTool(name: string, tool: AnyTool, bounds: Bounds): AnyTool {
  const { execute, needsApproval, onInputAvailable } = tool;
  const schema = asSchema(tool.inputSchema);
  const bound = bounds.bind({
    name,
    // Without `execute`, the application reads the arguments itself, and expects only its own.
    schema: execute && fieldsOf(schema.jsonSchema),
    isStrict: tool.strict === true,
    annotations: tool.metadata?.annotations,
  });
  // `toModelOutput` is told nothing of the run, but gets the very input that `execute` got.
  const unanswered = new WeakMap<object, Origin>();

  function run(input: unknown, options: ToolExecutionOptions): unknown {
    const origin = originOf(input, options);
    unanswered.set(fieldsOf(input), origin);
    const call = { ...bound.split(input), ...origin };
    const start = (): unknown =>
      catching(
        () => execute?.call(tool, call.args, options),
        (error) => bound.rethrow(call, error),
      );
    const refusal = bound.refusal(call);
    if (!refusal) return start();
    // The SDK must be told at once whether a tool streams, which is before this one may start.
    const outputs = unlessRefused(refusal, start);
    return types.isGeneratorFunction(execute) ? outputs : lastOf(outputs);
  }

  const toModelOutput: AnyTool["toModelOutput"] = async ({ toolCallId, input, output }) => {
    const origin = unanswered.get(fieldsOf(input));
    unanswered.delete(fieldsOf(input));
    const call = { ...bound.split(input), ...origin };
    const whole = tool.toModelOutput
      ? await tool.toModelOutput({ toolCallId, input: call.args, output })
      : defaultModelOutput(output);
    const texts = textsOf(whole);
    // An MCP tool reports an error in its value.
    const isError = whole.type.startsWith("error") || fieldsOf(output).isError === true;
    const question = [bounds.reader.name, toolCallId, call.params, texts];
    const { earlier, remember } = firstAnswerTo(question, fieldsOf(input));
    const isRepeat = !origin && earlier?.id && (await bounds.reader.canRead(earlier.id, call));
    const shown = isRepeat ? earlier : await bound.fit(call, texts, isError);
    if (shown?.id) remember(shown);
    return shown ? withShown(whole, shown) : whole;
  };

  // A copy by descriptors keeps the marks that the SDK hides on a tool.
  const copy: AnyTool = Object.defineProperties({ ...tool }, hiddenPropertiesOf(tool));
  return Object.assign(
    copy,
    { toModelOutput },
    execute && { execute: run },
    bound.schema && { inputSchema: withParams(schema, bound.schema, bound) },
    typeof needsApproval === "function" && {
      needsApproval: (input: unknown, options: ToolExecutionOptions) =>
        needsApproval.call(tool, bound.split(input).args, options),
    },
    onInputAvailable && {
      onInputAvailable: (options: ToolExecutionOptions & { input: unknown }) =>
        onInputAvailable.call(tool, { ...options, input: bound.split(options.input).args }),
    },
  );
}

function hiddenPropertiesOf(tool: AnyTool): PropertyDescriptorMap {
  const all = Object.entries(Object.getOwnPropertyDescriptors(tool));
  return Object.fromEntries(all.filter(([, { enumerable }]) => !enumerable));
}

/** The tool's own schema checks its own arguments. The parameters stay in the call's record. */
function withParams(own: Schema, listed: Fields, bound: BoundTool): Schema {
  return jsonSchema(listed, {
    async validate(input) {
      const { args, params } = bound.split(input);
      const checked = (await own.validate?.(args)) ?? { success: true, value: args };
      const [given] = Object.keys(params);
      if (!checked.success || !given) return checked;
      const { value } = checked;
      // A schema may turn the arguments into a value that has no place for more.
      return isRecord(value) && Object.getPrototypeOf(value) === Object.prototype
        ? { success: true, value: { ...value, ...params } }
        : { success: false, error: new Error(`This tool cannot take ${given}. Leave it out.`) };
    },
  });
}

/** The calls of one step share their list of messages, and later steps hold each call's very input. */
function originOf(
  input: unknown,
  { messages = [], abortSignal }: Partial<ToolExecutionOptions> = {},
): Origin {
  const earlier = messages
    .slice(messages.findLastIndex(({ role }) => role === "user") + 1)
    .flatMap(({ content }): unknown[] => [content].flat())
    .map((part) => fieldsOf(fieldsOf(part).input));
  return { run: runOf(earlier, [messages, fieldsOf(input)]), signal: abortSignal };
}

/** A tool may fail at once, in its promise or in its stream, and its result keeps that kind. */
function catching(start: () => unknown, rethrow: (error: unknown) => Promise<never>): unknown {
  async function* stream(outputs: AsyncIterable<unknown>): AsyncGenerator {
    try {
      yield* outputs;
    } catch (error) {
      await rethrow(error);
    }
  }
  try {
    const result = start();
    if (isAsyncIterable(result)) return stream(result);
    const isPending = typeof fieldsOf(result).then === "function";
    return isPending ? Promise.resolve(result).catch(rethrow) : result;
  } catch (error) {
    return rethrow(error);
  }
}

async function* unlessRefused(
  refusal: Promise<Shown | undefined>,
  start: () => unknown,
): AsyncGenerator {
  const refused = await refusal;
  if (refused) throw new Error(refused.text);
  const result = start();
  if (isAsyncIterable(result)) yield* result;
  else yield result;
}

async function lastOf(outputs: AsyncIterable<unknown>): Promise<unknown> {
  let last: unknown;
  for await (const output of outputs) last = output;
  return last;
}

function isAsyncIterable(value: unknown): value is AsyncIterable<unknown> {
  return Symbol.asyncIterator in fieldsOf(value);
}

/** What the SDK sends for a tool that has no `toModelOutput`. */
function defaultModelOutput(output: unknown): ModelOutput {
  return typeof output === "string"
    ? { type: "text", value: output }
    : { type: "json", value: JSON.parse(JSON.stringify(output) ?? "null") };
}

function textsOf(output: ModelOutput): string[] {
  switch (output.type) {
    case "text":
    case "error-text":
      return [output.value];
    case "json":
    case "error-json":
      return [JSON.stringify(output.value) ?? "null"];
    case "content":
      return textsIn(output.value);
    default:
      return [];
  }
}

function withShown(whole: ModelOutput, { text, isError }: Shown): ModelOutput {
  return whole.type === "content"
    ? { ...whole, value: withText(whole.value, text) }
    : { ...whole, type: isError ? "error-text" : "text", value: text };
}
