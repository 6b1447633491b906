import { checkTimeout } from "@mcp-sluice/failure/private";
import type { AnySchema, TypeOf } from "@mcp-sluice/schemas";
import type { z } from "zod";
import type { Action, OtherSchema, StandIn } from "./action.js";
import { type CallOptions, callDirectly } from "./call-directly.js";
import { type Actions, actionsJob, singleJob } from "./handlers.js";
import type { DataOf, InputRequired, Reply } from "./reply.js";
import type { Effect, NEEDS, RunContext, Tool, ToolSettings } from "./tool.js";
import { outputListing } from "./typed-output.js";

const TOOL_NAME = /^[\w.-]{1,128}$/;

type MaybeLater<Value> = Value | PromiseLike<Value>;

/** TypeScript reads a `run` with no parameters before it knows `Output`, and would widen "open" to string. */
type KeepsLiterals = "" | 0 | true | [KeepsLiterals] | { [key: string]: KeepsLiterals };
type DataFor<Output> =
  NoInfer<TypeOf<Output, "input">> | ([Output] extends [never] ? KeepsLiterals : never);
type Fitting<Output> = MaybeLater<DataFor<Output> | Reply<DataFor<Output>> | InputRequired>;

type SingleDefinition<Input, Parsed, Result, Context> = ToolSettings<Context> & {
  effect: Effect;
  /** Leave it out for a tool with no arguments. */
  input?: Input;
  run(input: Parsed, context: RunContext<Context>): Result;
  actions?: undefined;
};

type Untyped = { output?: undefined };

/** All that the contexts of these actions must have. */
type ContextOf<A extends Actions> =
  NonNullable<A[keyof A][typeof NEEDS]> extends (context: infer Context) => void
    ? [Context] extends [never]
      ? unknown
      : Context
    : unknown;

/** The arguments may be left out when none of them is required. */
type CallArguments<Input extends z.ZodType, Context> =
  Record<never, never> extends z.input<Input>
    ? [args?: z.input<Input>, options?: CallOptions<Context>]
    : [args: z.input<Input>, options?: CallOptions<Context>];

export interface SingleTool<Input extends z.ZodType, Result, Context = unknown>
  extends Tool<Context> {
  /** Validates and runs the tool with no server and no pipeline, and returns its data. */
  call(...rest: CallArguments<Input, Context>): Promise<DataOf<Awaited<Result>>>;
}

export interface ActionTool<A extends Actions, Context = unknown> extends Tool<Context> {
  /** Validates and runs one action with no server and no pipeline, and returns its data. */
  call<Name extends keyof A & string>(
    action: Name,
    ...rest: CallArguments<A[Name]["input"], Context>
  ): Promise<DataOf<Awaited<ReturnType<A[Name]["run"]>>>>;
}

/** `Given` is the type of the context when `run` does not name one. */
export interface DefineTool<Given = unknown> {
  /** A tool whose result is checked against `output`, and sent as `structuredContent`. */
  <
    Output extends AnySchema,
    Input extends AnySchema = z.ZodObject<Record<never, never>>,
    Context = Given,
  >(
    definition: { output: Output } & SingleDefinition<
      Input,
      TypeOf<Input>,
      Fitting<Output>,
      Context
    >,
  ): SingleTool<StandIn<Input>, TypeOf<Output>, Context>;
  /** A tool with several jobs, called as `{ request: { action, ... } }`. */
  <A extends Record<string, Action>, Context = Given>(
    definition: ToolSettings<Context> & { actions: A },
  ): ActionTool<A, Context & ContextOf<A>>;
  /** A tool with one job, whose schema is not of zod 4. */
  <Result, Input extends OtherSchema, Context = Given>(
    definition: SingleDefinition<Input, TypeOf<Input>, Result, Context> &
      Untyped & { input: Input },
  ): SingleTool<StandIn<Input>, Result, Context>;
  /** A tool with one job and flat arguments. */
  <Result, Input extends z.ZodType = z.ZodObject<Record<never, never>>, Context = Given>(
    definition: SingleDefinition<Input, z.output<Input>, Result, Context> & Untyped,
  ): SingleTool<Input, Result, Context>;
  /** No valid tool gets this far. TypeScript quotes the last overload, and this one blames the right field. */
  <Output extends AnySchema = z.ZodUnknown, Input extends AnySchema = AnySchema, Context = Given>(
    definition: { output?: Output } & SingleDefinition<
      Input,
      TypeOf<Input>,
      MaybeLater<DataFor<Output>>,
      Context
    >,
  ): Tool<Context>;
}

type Definition =
  | (ToolSettings & { actions: Actions })
  | (SingleDefinition<AnySchema, unknown, unknown, unknown> & { output?: AnySchema });

function define(definition: Definition): Tool {
  if (!TOOL_NAME.test(definition.name)) {
    throw new TypeError(
      `"${definition.name}" is no tool name: use letters, digits, "_", "-" and ".".`,
    );
  }
  checkTimeout(definition.timeoutMs);
  if (definition.actions) {
    const { actions, ...settings } = definition;
    const call = (action: string, args?: object, options?: CallOptions): Promise<unknown> =>
      callDirectly(tool, { request: { ...args, action } }, options);
    const tool = { ...settings, ...actionsJob(settings.name, actions), call };
    return tool;
  }
  if (definition.output) outputListing(definition.output);
  const tool = {
    ...definition,
    ...singleJob(definition),
    // A copy of the tool with another `run` is `this`.
    call(this: Tool | undefined, args: unknown, options?: CallOptions): Promise<unknown> {
      return callDirectly(this ?? tool, args, options);
    },
  };
  return tool;
}

// The overloads work out the types of `call` from the definition, which one signature cannot.
/**
 * Defines a tool that returns plain data. It has either `run` for one job, or `actions` for
 * several.
 *
 * @example
 * ```ts
 * import { defineTool } from "@mcp-sluice/kit";
 * import { z } from "zod";
 *
 * const add = defineTool({
 *   name: "add",
 *   description: "Add two numbers.",
 *   effect: "read",
 *   input: z.object({ a: z.number(), b: z.number() }),
 *   run: ({ a, b }) => a + b,
 * });
 * await add.call({ a: 40, b: 2 }); // => 42
 * ```
 */
export const defineTool = define as DefineTool;
