// `tool.call`: a tool with no server and no pipeline, for unit tests.
import type { Fields } from "@mcp-sluice/internal/json";
import { type ElicitAnswer, elicitThrough } from "./elicit.js";
import { type Reply, settle } from "./reply.js";
import { handlerOf, type RunContext, type Tool } from "./tool.js";

export interface CallOptions<Context = unknown>
  extends Partial<Omit<RunContext<Context>, "elicit">> {
  /** Answers in the person's place. */
  elicit?: (question: Fields) => ElicitAnswer<unknown> | Promise<ElicitAnswer<unknown>>;
  /** Gets the whole reply, with its notes and attachments. */
  onReply?: (reply: Reply<unknown>) => void;
}

export async function callDirectly(
  tool: Tool,
  args: unknown,
  { onReply, elicit, ...given }: CallOptions = {},
): Promise<unknown> {
  const { run } = await handlerOf(tool).prepare(args);
  const context: RunContext = {
    signal: new AbortController().signal,
    progress: () => {},
    log: () => {},
    elicit: elicitThrough(elicit),
    needsAllRows: true,
    context: undefined,
    meta: {},
    host: undefined,
    ...given,
  };
  const reply = await settle(await run(context), tool, () => context.signal);
  if (reply.failure) throw reply.failure.thrown;
  onReply?.(reply);
  const { data, partial } = reply;
  const { deferred } = tool;
  if (!partial || !deferred || !Array.isArray(data)) return data;
  const rest = await deferred.load(data, { fields: deferred.fields, signal: context.signal });
  return data.map((row, index) => ({ ...row, ...rest[index] }));
}
