import { createFailureHandler } from "@mcp-sluice/failure";
import type { RunContext } from "@mcp-sluice/kit";
import { withTimeout } from "@mcp-sluice/reliability";
import { readConfig } from "../config.js";
import { ifRefused } from "../files.js";

// The server's own timeout would only report, so the one that halts must come first.
const HEAD_START_MS = 1000;

type Run<Input, Result> = (input: Input, context: RunContext) => Promise<Result>;

/** Goes round the `run` of a tool or an action. */
export type Guard = <Input, Result>(
  call: { tool: string; action?: string; readOnly?: boolean; timeoutMs: number },
  run: Run<Input, Result>,
) => Run<Input, Result>;

/** With "commit.onFailure": "halt", a tool that breaks halts, whatever the server's own mode. */
export function haltingGuard(root: string): Guard {
  return ({ timeoutMs, ...call }, run) =>
    async (args, context) => {
      // A tool that needs the settings reports their fault itself.
      const config = await readConfig(root).catch(ifRefused);
      if (config?.onFailure !== "halt") return run(args, context);
      // The notice is in the error that the caller gets.
      const failures = createFailureHandler({ root, onFailure: "halt", notify: () => {} });
      const timed = Number.isFinite(timeoutMs)
        ? withTimeout(run, timeoutMs - HEAD_START_MS, call.tool, call)
        : run;
      return failures.run({ ...call, args, signal: context.signal }, () => timed(args, context));
    };
}
