import { estimateTokens } from "@mcp-sluice/formatters";
import { errorMessage } from "@mcp-sluice/internal/errors";
import type { Runner } from "./runner.js";

/** One finished call. It holds nothing of the arguments or the result but their size. */
export interface CallEvent {
  tool: string;
  /** `failure` is a broken tool, and `error` any other error. */
  outcome: "success" | "error" | "failure";
  /** The error's code. */
  code?: string;
  startedAt: Date;
  durationMs: number;
  /** Estimated, of the arguments. */
  tokensIn: number;
  /** Estimated, of the result's text. */
  tokensOut: number;
  /** From `register`, or else the caller's. */
  owner?: string;
}

/** The runner, with each of its calls reported to `onCall`. */
export function observed(
  run: Runner,
  { tool, owner }: Pick<CallEvent, "tool" | "owner">,
  onCall: ((event: CallEvent) => unknown) | undefined,
): Runner {
  if (!onCall) return run;
  return async (args, exchange, callersOwner) => {
    const startedAt = new Date();
    const start = performance.now();
    const outcome = await run(args, exchange, callersOwner);
    const { answer } = outcome;
    // A call that ends in a question comes again, and is reported then.
    if (!answer) return outcome;
    const durationMs = Math.round((performance.now() - start) * 100) / 100;

    const report = async (): Promise<unknown> => {
      const { blocks, notice, error } = answer;
      const tokensIn = estimateTokens(JSON.stringify(args));
      const tokensOut = estimateTokens([...blocks, notice ?? []].flat().join("\n"));
      return onCall({
        tool,
        ...outcomeOf(error?.code),
        startedAt,
        durationMs,
        tokensIn,
        tokensOut,
        owner: callersOwner ?? owner,
      });
    };
    // A broken observer must not cost the caller its result.
    report().catch((error: unknown) =>
      process.emitWarning(`onCall failed: ${errorMessage(error)}`),
    );
    return outcome;
  };
}

function outcomeOf(code: string | undefined): Pick<CallEvent, "outcome" | "code"> {
  if (code === undefined) return { outcome: "success" };
  return { outcome: code === "TOOL_FAILURE" ? "failure" : "error", code };
}
