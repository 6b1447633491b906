import { checkTimeout } from "@mcp-sluice/failure/private";
import { OUTPUT_PARAMS } from "@mcp-sluice/output";
import { parseArguments, requestEnvelope, toJsonSchema } from "@mcp-sluice/schemas";
import { z } from "zod";
import type { Action } from "./action.js";
import { asReply, type DataOf } from "./reply.js";
import {
  type Effect,
  HANDLER,
  type Handler,
  type Tool,
  type ToolContext,
  type ToolSettings,
} from "./tool.js";

const BY_STRENGTH: readonly Effect[] = ["read", "write", "destroy"];
const TOOL_NAME = /^[\w.-]{1,128}$/;
const PARSE_OPTIONS = { alsoKnown: OUTPUT_PARAMS };

type Actions = Record<string, Action>;

type SingleDefinition<Input extends z.ZodType, Result> = ToolSettings & {
  effect: Effect;
  /** Leave it out for a tool with no arguments. */
  input?: Input;
  run(input: z.output<Input>, context: ToolContext): Result;
  actions?: undefined;
};

type ActionsDefinition<A extends Actions> = ToolSettings & { actions: A };

/** The arguments may be left out when none of them is required. */
type CallArguments<Input extends z.ZodType> =
  Record<never, never> extends z.input<Input>
    ? [args?: z.input<Input>, context?: Partial<ToolContext>]
    : [args: z.input<Input>, context?: Partial<ToolContext>];

export interface SingleTool<Input extends z.ZodType, Result> extends Tool {
  /** Validates and runs the tool with no server and no pipeline, and returns its data. */
  call(...rest: CallArguments<Input>): Promise<DataOf<Awaited<Result>>>;
}

export interface ActionTool<A extends Actions> extends Tool {
  /** Validates and runs one action with no server and no pipeline, and returns its data. */
  call<Name extends keyof A & string>(
    action: Name,
    ...rest: CallArguments<A[Name]["input"]>
  ): Promise<DataOf<Awaited<ReturnType<A[Name]["run"]>>>>;
}

/** A tool with several jobs, called as `{ request: { action, ... } }`. */
export function defineTool<A extends Actions>(definition: ActionsDefinition<A>): ActionTool<A>;
/** A tool with one job and flat arguments. */
export function defineTool<Result, Input extends z.ZodType = z.ZodObject<Record<never, never>>>(
  definition: SingleDefinition<Input, Result>,
): SingleTool<Input, Result>;
export function defineTool(
  definition: ActionsDefinition<Actions> | SingleDefinition<z.ZodType, unknown>,
): Tool {
  if (!TOOL_NAME.test(definition.name)) {
    throw new TypeError(
      `"${definition.name}" is no tool name: use letters, digits, "_", "-" and ".".`,
    );
  }
  checkTimeout(definition.timeoutMs);
  return definition.actions ? actionTool(definition) : singleTool(definition);
}

function singleTool(
  definition: SingleDefinition<z.ZodType, unknown>,
): SingleTool<z.ZodType, unknown> {
  const { input = z.object({}), effect } = definition;
  checkJob(`Tool "${definition.name}"`, { ...definition, input });
  let names: string[] | undefined;

  const handler: Handler = {
    ownNames() {
      names ??= Object.keys(toJsonSchema(input).properties ?? {});
      return names;
    },
    async prepare(args) {
      const parsed = await parseArguments(input, args, PARSE_OPTIONS);
      return { effect, run: (context) => definition.run(parsed, context) };
    },
  };
  return {
    ...definition,
    input,
    [HANDLER]: handler,
    call: (...[args, context]) => callDirectly(handler, args, context, definition.deferred),
  };
}

function actionTool({ actions, ...settings }: ActionsDefinition<Actions>): ActionTool<Actions> {
  const jobs = new Map(Object.entries(actions));
  const inputs = [...jobs].map(([name, job]) => {
    checkJob(`Action "${name}" of tool "${settings.name}"`, job);
    return [name, job.description ? job.input.describe(job.description) : job.input] as const;
  });
  const input = requestEnvelope(Object.fromEntries(inputs));
  const effects = new Set([...jobs.values()].map((job) => job.effect));

  const handler: Handler = {
    // When a client drops the `request` wrapper, the action's fields stand at the top level.
    ownNames: (args) => Object.keys(jobs.get(String(args.action))?.input.shape ?? {}),
    async prepare(args) {
      const { request } = await parseArguments(input, args, PARSE_OPTIONS);
      const { action, ...fields } = request;
      const job = jobs.get(action);
      if (!job) throw new TypeError(`The envelope let an unknown action through: ${action}`);
      return { action, effect: job.effect, run: (context) => job.run(fields, context) };
    },
  };
  return {
    ...settings,
    effect: BY_STRENGTH.findLast((effect) => effects.has(effect)) ?? "read",
    input,
    [HANDLER]: handler,
    call: (action, ...[args, context]) =>
      callDirectly(handler, { request: { ...args, action } }, context, settings.deferred),
  };
}

/** The types say all this, but JavaScript users and zod 3 schemas would fail much later. */
function checkJob(label: string, job: { effect: Effect; input: unknown; run: unknown }): void {
  if (!BY_STRENGTH.includes(job.effect)) {
    throw new TypeError(`${label} needs an effect: "read", "write" or "destroy".`);
  }
  if (!(job.input instanceof z.ZodType)) {
    throw new TypeError(
      `${label} needs an input such as z.object({ ... }), from zod 4.2 or later.`,
    );
  }
  if (typeof job.run !== "function") throw new TypeError(`${label} needs a run function.`);
}

async function callDirectly(
  handler: Handler,
  args: unknown,
  given: Partial<ToolContext> | undefined,
  deferred: ToolSettings["deferred"],
): Promise<unknown> {
  const { run } = await handler.prepare(args);
  const idle = {
    signal: new AbortController().signal,
    progress: () => {},
    needsAllRows: true,
    meta: {},
    host: undefined,
  };
  const context = { ...idle, ...given };
  const { data, partial } = asReply(await run(context));
  if (!partial || !deferred || !Array.isArray(data)) return data;
  const rest = await deferred.load(data, { fields: deferred.fields, signal: context.signal });
  return data.map((row, index) => ({ ...row, ...rest[index] }));
}
