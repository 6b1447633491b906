import { refusalError } from "@mcp-sluice/internal/errors";
import { cutToCharacters, maskSecrets } from "@mcp-sluice/internal/text";

interface HttpReply {
  status: number;
  statusText?: string;
  headers: unknown;
}

/**
 * The error to throw for a reply that is not OK. A 4xx gives an ordinary `ToolError`, with any
 * `Retry-After`. A 5xx gives a failure. `detail`, such as the reply's body, is shown to the model.
 *
 * @example
 * ```ts
 * import { httpError } from "@mcp-sluice/failure";
 *
 * const response = await fetch("https://example.com/orders/7");
 * if (!response.ok) throw httpError(response, await response.text());
 * ```
 */
export function httpError({ status, statusText = "", headers }: HttpReply, detail = ""): Error {
  const said = cutToCharacters(maskSecrets(detail), 500);
  const message = `The service answered HTTP ${`${status} ${statusText}`.trim()}. ${said}`.trim();
  return (
    refusalError({ status, headers }, message) ?? Object.assign(new Error(message), { status })
  );
}
