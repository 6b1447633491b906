import type { Caller } from "./caller.js";
import type { Effect, RunContext } from "./tool.js";

/** A call as middleware sees it. Its arguments are repaired and valid. */
export interface MiddlewareCall<Context = unknown> extends Caller {
  tool: string;
  action?: string;
  effect: Effect;
  args: unknown;
  context: Context;
  signal: AbortSignal;
}

/** Returns what `next` gave, or data of its own. It may throw, and may call `next` again. */
export type Middleware<Context = unknown> = (
  call: MiddlewareCall<Context>,
  next: () => Promise<unknown>,
) => unknown;

/** The first middleware stands outermost. */
export function throughMiddleware(
  middleware: readonly Middleware[],
  what: Pick<MiddlewareCall, "tool" | "action" | "effect" | "args">,
  caller: Caller,
  context: RunContext,
  run: (context: RunContext) => unknown,
): Promise<unknown> {
  const call = { ...what, ...caller, context: context.context, signal: context.signal };
  const from = async (index: number): Promise<unknown> => {
    const layer = middleware[index];
    return layer ? layer(call, () => from(index + 1)) : run(context);
  };
  return from(0);
}
