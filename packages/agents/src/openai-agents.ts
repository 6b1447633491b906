// A call's output is what the model sees. Its `customData`, which no model sees, holds the whole.
import { type Fields, fieldsOf, tryParse } from "@mcp-sluice/internal/json";
import {
  type Agent,
  type FunctionTool,
  type RunContext,
  type Tool,
  ToolGuardrailFunctionOutputFactory as verdicts,
  type ToolInputParameters,
  tool as defineTool,
} from "@openai/agents";
import { toSmartString } from "@openai/agents/utils";
import { type Bounds, type BoundTool, type Call, checkTools, createBounds } from "./bounds.js";
import type { WrapToolsOptions } from "./options.js";
import { isTextPart, textsIn, withText } from "./parts.js";

export type { WrapToolsOptions };

type AnyTool = FunctionTool<unknown, ToolInputParameters>;

const GUARDRAIL_NAME = "sluice";
const MAX_ERROR_LENGTH = 1000;
const UNFILTERED_NOTE = "[NOTE] This short text is shown as it is, since it may be an error.";

/**
 * Tools of OpenAI Agents, those of `getAllMcpTools` among them, with bounded results and
 * `read_result` added.
 *
 * @example
 * ```ts
 * import { wrapTools } from "@mcp-sluice/agents/openai-agents";
 * import { tool } from "@openai/agents";
 * import { z } from "zod";
 *
 * const rows = tool({ name: "rows", description: "", parameters: z.object({}), execute: () => [1] });
 * wrapTools([rows]).map(({ name }) => name); // => ["rows", "read_result"]
 * ```
 */
export function wrapTools<Given extends Tool<never> | Tool>(
  tools: readonly Given[],
  options?: WrapToolsOptions,
): (Given | FunctionTool<unknown, ToolInputParameters, string>)[];
export function wrapTools(tools: readonly Tool[], options: WrapToolsOptions = {}): Tool[] {
  checkTools(Array.isArray(tools), "a list of tools");
  const bounds = createBounds(
    tools.map(({ name }) => name),
    options,
  );
  const isStrict = tools.some((tool) => tool.type === "function" && tool.strict);
  const reader = readTool(bounds, isStrict);
  const wrapped = tools.map((tool) => {
    if (tool.type !== "function" || bounds.isPassed(tool.name) || mustStay(tool)) return tool;
    // The SDK gives every tool whose approval is just true or false a function with one source.
    const hasFixedApproval = String(tool.needsApproval) === String(reader.needsApproval);
    const isJudged = !hasFixedApproval || Boolean(tool.outputGuardrails?.length);
    return isJudged ? addGuardrails(tool, bounds) : wrapInvoke(tool, bounds);
  });
  return [...wrapped, reader];
}

/**
 * A saved run finds the agent behind an `agent.asTool()` by that very object, and a program that
 * calls a tool needs its whole value.
 */
function mustStay(tool: AnyTool): boolean {
  return "on" in tool || tool.allowedCallers?.includes("programmatic") === true;
}

function readTool({ reader }: Bounds, strict: boolean): AnyTool {
  const tool = defineTool({
    name: reader.name,
    description: reader.description,
    parameters: { type: "object", properties: {}, required: [], additionalProperties: true },
    strict: false,
    execute: async (args, run, details) =>
      (await reader.read(args, { run, signal: details?.signal })).text,
  });
  return { ...tool, strict, parameters: asParameters(reader.schema(strict)) };
}

function wrapInvoke(tool: AnyTool, bounds: Bounds): AnyTool {
  const { name, parameters, strict } = tool;
  const bound = bounds.bind({ name, schema: parameters, isStrict: strict });
  const { kept, keep } = wholeOutputs(tool);
  const agents = new WeakMap<RunContext, Agent>();

  return {
    ...tool,
    ...kept,
    parameters: bound.schema ? asParameters(bound.schema) : parameters,
    // A first answer does not have this shape. The tool's own `invoke` still checks its value.
    outputSchema: undefined,
    isEnabled(run, agent) {
      agents.set(run, agent);
      return tool.isEnabled(run, agent);
    },
    async invoke(run, input, details) {
      const given = tryParse(input);
      const call = { ...bound.split(given), run, signal: details?.signal };
      const refused = await bound.refusal(call);
      if (refused) return refused.text;
      const own = call.args === given ? input : JSON.stringify(call.args);
      const output = await tool.invoke(run, own, details);
      if (endsRun(agents.get(run), name)) return output;
      const shown = await show(output, call, bound);
      if (shown !== output) keep(run, details?.toolCall?.callId, output);
      return shown;
    },
  };
}

/**
 * For a tool whose calls the application judges, `invoke` must stay. The SDK finds a tool's parser
 * by it, so with another one `needsApproval` would see the model's raw arguments, and not those that
 * the tool runs with. And an output guardrail must see the whole value before any of it is stored.
 */
function addGuardrails(tool: AnyTool, bounds: Bounds): AnyTool {
  // The SDK would check a first answer against this schema, and end the run.
  if (tool.outputSchema) return tool;
  const bound = bounds.bind({ name: tool.name, isStrict: tool.strict });
  const { kept, keep } = wholeOutputs(tool);
  const callOf = (run: RunContext, input: string): Call => ({
    ...bound.split(tryParse(input)),
    run,
  });

  return {
    ...tool,
    ...kept,
    inputGuardrails: [
      ...(tool.inputGuardrails ?? []),
      {
        type: "tool_input",
        name: GUARDRAIL_NAME,
        async run({ context, toolCall }) {
          const refused = await bound.refusal(callOf(context, toolCall.arguments));
          return refused ? verdicts.rejectContent(refused.text) : verdicts.allow();
        },
      },
    ],
    outputGuardrails: [
      ...(tool.outputGuardrails ?? []),
      {
        type: "tool_output",
        name: GUARDRAIL_NAME,
        async run({ context, agent, toolCall, output }) {
          // A guardrail can answer only with a text, so images would be lost.
          const hasMedia = partsOf(output)?.some((part) => !isTextPart(part));
          if (hasMedia || endsRun(agent, tool.name)) return verdicts.allow();
          const shown = await bound.fit(callOf(context, toolCall.arguments), textsOf(output));
          if (!shown) return verdicts.allow();
          keep(context, toolCall.callId, output);
          return verdicts.rejectContent(shown.text);
        },
      },
    ],
  };
}

/** The tool's result is then the run's final output, which goes to the application. */
function endsRun(agent: Pick<Agent, "toolUseBehavior"> | undefined, name: string): boolean {
  const behavior = agent?.toolUseBehavior;
  return typeof behavior === "object"
    ? behavior.stopAtToolNames.includes(name)
    : behavior === "stop_on_first_tool";
}

async function show(output: unknown, call: Call, bound: BoundTool): Promise<unknown> {
  const parts = partsOf(output);
  const texts = textsOf(output);
  // The SDK turns a throw into an ordinary text, on which a filter would give a wrong answer.
  const [text = ""] = texts;
  const isWords = texts.length === 1 && text.length <= MAX_ERROR_LENGTH && !isJson(text);
  const shown =
    isWords && Object.keys(call.params).length > 0
      ? `${text}\n${UNFILTERED_NOTE}`
      : (await bound.fit(call, texts))?.text;
  if (shown === undefined) return output;
  return parts ? withText(parts, shown) : shown;
}

function isJson(text: string): boolean {
  return tryParse(text) !== undefined;
}

function textsOf(output: unknown): string[] {
  const parts = partsOf(output);
  return parts ? textsIn(parts) : [toSmartString(output)];
}

/** The parts of an output that the SDK sends as parts. It sends any other as one text. */
function partsOf(output: unknown): unknown[] | undefined {
  const parts: unknown[] = Array.isArray(output) ? output : [output];
  const areParts = parts.length > 0 && parts.every((part) => isTextPart(part) || isMedia(part));
  return areParts ? parts : undefined;
}

/** A row of data may have such a `type` too, but not the content that goes with it. */
function isMedia(part: unknown): boolean {
  const { type, image, imageUrl, fileId, data, file, fileData, fileUrl } = fieldsOf(part);
  if (type === "image") return Boolean(image ?? imageUrl ?? fileId ?? data);
  return type === "file" && Boolean(file ?? fileData ?? fileUrl ?? fileId);
}

interface WholeOutputs {
  /** The part of a tool that hands a cut call's whole value to the application. */
  kept: Pick<AnyTool, "customDataExtractor">;
  keep: (run: RunContext, callId: string | undefined, whole: unknown) => void;
}

function wholeOutputs(tool: AnyTool): WholeOutputs {
  const runs = new WeakMap<RunContext, Map<unknown, unknown>>();
  return {
    keep: (run, callId, whole) =>
      void runs.set(run, (runs.get(run) ?? new Map()).set(callId, whole)),
    kept: {
      async customDataExtractor(context) {
        const whole = runs.get(context.runContext)?.get(context.toolCall.callId);
        if (!runs.get(context.runContext)?.delete(context.toolCall.callId)) {
          return tool.customDataExtractor?.(context);
        }
        const own = await tool.customDataExtractor?.({ ...context, output: whole });
        // The SDK takes only plain JSON here.
        const text = toSmartString(whole);
        return { ...own, wholeOutput: typeof whole === "string" ? text : (tryParse(text) ?? text) };
      },
    },
  };
}

function asParameters(schema: Fields): AnyTool["parameters"] {
  // The SDK's type spells out a schema's keywords, which these have from the schema that they extend.
  return schema as AnyTool["parameters"];
}
