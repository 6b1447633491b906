// What the procedure's texts must be. The tools' schemas apply the same rules.
import { ToolError } from "@mcp-sluice/internal/errors";
import type { CommitOptions } from "./types.js";

export const TEXT = {
  allows: (text: string): boolean => text.trim() !== "" && !text.includes("\0"),
  advice: "Give some text, with no NUL",
};

export const ONE_LINE = {
  allows: (text: string): boolean => TEXT.allows(text) && /^[^\r\n]{1,2000}$/.test(text.trim()),
  advice: "Give one line of at most 2,000 characters",
};

export function checkInput({ message, amend, note, addEntry, completeEntry }: CommitOptions): void {
  const fields = [
    ["message", amend ? message : (message ?? ""), TEXT],
    ["note", note, TEXT],
    ["addEntry", addEntry, ONE_LINE],
    ["completeEntry", completeEntry, ONE_LINE],
  ] as const;
  for (const [name, value, { allows, advice }] of fields) {
    if (value === undefined || (typeof value === "string" && allows(value))) continue;
    throw new ToolError("VALIDATION_ERROR", `${name}: ${advice}.`, {
      suggestion: "Correct it, and run the procedure again.",
    });
  }
}
