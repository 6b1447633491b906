import {
  type Answer,
  answerError,
  answerFromStore,
  answerWith,
  shownLog,
} from "@mcp-sluice/output/private";
import { throughMiddleware } from "./middleware.js";
import { optionsFor, type Runner, type Runtime } from "./runner.js";

/** `read_result` takes no slot and has no timeout, but passes the middleware as any call does. */
export function createReadRunner(tool: string, runtime: Runtime): Runner {
  const { failures, makeContext, middleware } = runtime;
  return async (args, exchange, owner) => {
    const { context, caller } = exchange;
    const options = optionsFor(exchange, owner, runtime.output);
    let answer: Answer | undefined;
    // The data passed the middleware before it was stored, so a page is shown to it but not changed.
    const read = async (): Promise<string[]> => {
      answer = await answerFromStore(args, options);
      shownLog(options.store, options.owner).addRead(args, answer);
      return [...answer.blocks];
    };
    try {
      if (makeContext) context.context = await makeContext(caller);
      const result = await throughMiddleware(
        middleware,
        { tool, effect: "read", args },
        caller,
        context,
        read,
      );
      return { answer: answer ?? (await answerWith(result, {}, options)) };
    } catch (thrown) {
      const error = await failures.handle(thrown, {
        tool,
        args,
        readOnly: true,
        signal: context.signal,
      });
      return { answer: await answerError(error, args, options) };
    }
  };
}
