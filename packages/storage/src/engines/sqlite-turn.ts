// SQLite has one connection, so a transaction that began inside another would wait for it for ever.
import { AsyncLocalStorage } from "node:async_hooks";
import { ToolError } from "@mcp-sluice/internal/errors";

interface Turn {
  /** Runs the one transaction that has the connection. */
  take<Result>(job: () => Promise<Result>): Promise<Result>;
  refuseNested: () => void;
}

export function trackTurn(): Turn {
  const context = new AsyncLocalStorage<object>();
  let current: object | undefined;
  return {
    async take(job) {
      current = {};
      try {
        return await context.run(current, job);
      } finally {
        current = undefined;
        // While it is enabled, it slows every promise of the process on Node 20.
        context.disable();
      }
    },
    refuseNested() {
      if (!current || context.getStore() !== current) return;
      throw new ToolError(
        "VALIDATION_ERROR",
        "On SQLite, a transaction cannot begin inside another.",
        {
          suggestion:
            "Query the db that your function was given, or wait until that function has ended.",
        },
      );
    },
  };
}
