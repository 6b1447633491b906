import type { FailureOptions } from "@mcp-sluice/failure";
import type { OutputControlOptions } from "@mcp-sluice/output";
import type { LimiterOptions } from "@mcp-sluice/reliability";

export interface ProxyOptions
  extends OutputControlOptions,
    FailureOptions,
    Omit<LimiterOptions, "concurrency"> {
  /** Only these tools are served. `*` matches any text. Default: all. */
  include?: readonly string[];
  /** These tools are neither listed nor callable. */
  exclude?: readonly string[];
  /** How long a call may take. Default: no limit, or in halt mode five minutes without progress. */
  timeoutMs?: number;
  /** Each report of progress gives a call its whole `timeoutMs` again. Default: false. */
  resetTimeoutOnProgress?: boolean;
  /** How many calls may run at once. Default: no limit. */
  concurrency?: number;
}
