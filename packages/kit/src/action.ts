import type { AnySchema, TypeOf } from "@mcp-sluice/schemas";
import { z } from "zod";
import { asZodObject } from "./input.js";
import type { Effect, NEEDS, RunContext } from "./tool.js";

export interface Action<Input extends z.ZodType = z.ZodObject, Result = unknown, Context = never> {
  /** Listed with the `action` field. */
  description?: string;
  effect: Effect;
  input: Input;
  /** Returns plain data, or `reply(data, options)`. Throws `ToolError` for an expected error. */
  run(input: z.output<Input>, context: RunContext): Result;
  readonly [NEEDS]?: (context: Context) => void;
}

interface Definition<Input, Parsed, Result, Context>
  extends Pick<Action, "description" | "effect"> {
  input?: Input;
  run: (input: Parsed, context: RunContext<Context>) => Result;
}

/** Any schema that is not of zod 4. */
export type OtherSchema = AnySchema & { _zod?: undefined };

/** A zod object that stands for a schema of another library, and has its types. */
export type StandIn<Schema> = z.ZodObject & z.ZodType<TypeOf<Schema>, TypeOf<Schema, "input">>;

/** `Given` is the type of the context when `run` does not name one. */
export interface DefineAction<Given = unknown> {
  <Result, Input extends OtherSchema, Context = Given>(
    definition: Definition<Input, TypeOf<Input>, Result, Context> & { input: Input },
  ): Action<StandIn<Input>, Result, NoInfer<Context>>;
  <Result, Input extends z.ZodObject = z.ZodObject<Record<never, never>>, Context = Given>(
    definition: Definition<Input, z.output<Input>, Result, Context>,
  ): Action<Input, Result, NoInfer<Context>>;
}

function defineAction(definition: { input?: AnySchema }): unknown {
  return { ...definition, input: asZodObject(definition.input ?? z.object({})) };
}

// The overloads only carry the definition's types over to the copy that is returned.
/**
 * One job of a tool that has several. It exists so that `run` is typed from `input`.
 *
 * @example
 * ```ts
 * import { action, defineTool } from "@mcp-sluice/kit";
 * import { z } from "zod";
 *
 * const input = z.object({ text: z.string() });
 * const text = defineTool({
 *   name: "text",
 *   description: "Measure or change a text.",
 *   actions: {
 *     length: action({ effect: "read", input, run: ({ text }) => text.length }),
 *     upper: action({ effect: "read", input, run: ({ text }) => text.toUpperCase() }),
 *   },
 * });
 * await text.call("upper", { text: "ok" }); // => "OK"
 * ```
 */
export const action = defineAction as DefineAction;
