import { errorMessage } from "@mcp-sluice/internal/errors";
import type { Fields } from "@mcp-sluice/internal/json";
import { answerClaudeCode } from "./claude-code.js";
import { needsAnswer } from "./event.js";
import { answerGeminiCli } from "./gemini-cli.js";
import { answerOpencode } from "./opencode.js";

const ANSWERERS = new Map([
  ["claude-code", answerClaudeCode],
  ["gemini-cli", answerGeminiCli],
  ["opencode", answerOpencode],
]);

/**
 * What to print for one event of a client's shell hook. After any fault that is nothing, so the
 * client goes on as it would without Sluice.
 */
export async function answerShellEvent(
  client: string,
  event: Fields,
  log: (line: string) => void,
): Promise<string> {
  try {
    return (needsAnswer(client, event) && (await ANSWERERS.get(client)?.(event))) || "";
  } catch (error) {
    log(`sluice: the output was left as it is. ${errorMessage(error)}`);
    return "";
  }
}
