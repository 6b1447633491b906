import { isRecord } from "@mcp-sluice/internal/json";

const FOLLOWED = Symbol("followed");
// One getter for all copies of a context, so that they share a shape.
const LAZY_SIGNAL: PropertyDescriptor = {
  enumerable: true,
  get(this: { [FOLLOWED]: FollowingSignal }): AbortSignal {
    return this[FOLLOWED].get();
  },
};

interface FollowingSignal {
  get(): AbortSignal;
  abort(reason: unknown): void;
  /** Stops following. */
  release(): void;
}

/** A signal that aborts with `outer`. It is made on first use: that costs more than a small call. */
export function followingSignal(outer: AbortSignal | undefined): FollowingSignal {
  let controller: AbortController | undefined;
  let released = false;
  const forward = (): void => controller?.abort(outer?.reason);
  const open = (): AbortController => {
    if (controller) return controller;
    controller = new AbortController();
    if (outer?.aborted) forward();
    else if (!released) outer?.addEventListener("abort", forward, { once: true });
    return controller;
  };
  return {
    get: () => open().signal,
    abort: (reason) => open().abort(reason),
    release() {
      released = true;
      if (controller) outer?.removeEventListener("abort", forward);
    },
  };
}

/** A handler's last argument, with its signal exchanged. */
export function withSignal(context: unknown, inner: FollowingSignal): unknown {
  if (context instanceof AbortSignal || !isRecord(context)) return inner.get();
  // A copy of a class instance, such as a Request, would lose its methods.
  if (Object.getPrototypeOf(context) !== Object.prototype) return context;
  if (isRecord(context.mcpReq)) {
    return { ...context, mcpReq: { ...context.mcpReq, signal: inner.get() } };
  }

  const copy: Record<string, unknown> = {};
  Object.defineProperty(copy, FOLLOWED, { value: inner });
  Object.defineProperty(copy, "signal", LAZY_SIGNAL);
  for (const key of Object.keys(context)) if (key !== "signal") copy[key] = context[key];
  return copy;
}
