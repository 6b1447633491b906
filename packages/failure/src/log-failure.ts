import { errorStack } from "@mcp-sluice/internal/errors";
import { logError } from "@mcp-sluice/internal/process";
import { maskSecrets } from "@mcp-sluice/internal/text";
import type { Call } from "./handler-types.js";

const MAX_CAUSES = 4;

/** An error's other fields are left out, since an HTTP client keeps the request's headers there. */
export function logFailure(thrown: unknown, { tool }: Call): void {
  const stacks: string[] = [];
  for (let error = thrown; stacks.length < MAX_CAUSES; error = error.cause) {
    stacks.push(errorStack(error));
    if (!(error instanceof Error) || error.cause === undefined) break;
  }
  logError(maskSecrets(`${tool} failed: ${stacks.join("\nCaused by: ")}`));
}
