// A client runs its hook after every command. This file decides whether Sluice has anything to do,
// and imports nothing slow, since that is all that a small command pays for.
import { type Fields, fieldsOf } from "@mcp-sluice/internal/json";

/** Gemini CLI cuts a shell's result that has more characters than this. */
export const GEMINI_SHOWS = 40_000;

/** False for output that the client shows whole, which is never touched. */
export function needsAnswer(client: string, event: Fields): boolean {
  const { persistedOutputPath, llmContent } = fieldsOf(event.tool_response);
  if (client === "gemini-cli") {
    return typeof llmContent === "string" && llmContent.length > GEMINI_SHOWS;
  }
  return event.hook_event_name !== "PostToolUse" || typeof persistedOutputPath === "string";
}
