// What every tool's runner is given, and what it gives back.
import type { FailureHandler } from "@mcp-sluice/failure";
import type { Fields } from "@mcp-sluice/internal/json";
import { assumedClientName, isRemote } from "@mcp-sluice/internal/mcp";
import { type Answer, type CallOptions, forCaller } from "@mcp-sluice/output/private";
import type { Limiter } from "@mcp-sluice/reliability";
import type { Caller } from "./caller.js";
import type { Exchange } from "./exchange.js";
import type { Middleware } from "./middleware.js";
import type { Reply } from "./reply.js";

export interface Runtime {
  limiterFor: (owner: string | undefined) => Limiter;
  failures: FailureHandler;
  timeoutMs: number | undefined;
  output: CallOptions;
  makeContext: ((caller: Caller) => unknown) | undefined;
  middleware: readonly Middleware[];
}

export type Outcome =
  | ({ answer: Answer } & Pick<Reply<unknown>, "attachments" | "meta">)
  /** The client is asked something, and then sends the call again. */
  | { answer?: undefined; question: Fields };

/** `owner` is set when it comes from the caller, and not from `register`. */
export type Runner = (
  args: Fields,
  exchange: Exchange,
  owner: string | undefined,
) => Promise<Outcome>;

export function optionsFor(
  { context }: Exchange,
  owner: string | undefined,
  defaults: CallOptions,
): CallOptions {
  const { signal, host } = context;
  const remote = isRemote(host);
  const clientName = assumedClientName(context.clientName, remote);
  // On Node 20, Object.assign copies an object several times faster than a spread that adds keys.
  const options = Object.assign({ signal, clientName, isLocal: !remote }, defaults);
  return owner === undefined ? options : forCaller(options, owner);
}
