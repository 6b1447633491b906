import { cutToCharacters } from "@mcp-sluice/internal/text";
import { ToolError } from "@mcp-sluice/kit";

export interface Token {
  kind: "word" | "text" | "symbol" | "end";
  /** A quoted text without its quotes. */
  value: string;
  /** In characters, from 1. */
  position: number;
}

const TOKEN =
  /\s*(?:('(?:[^']|'')*'|"(?:[^"]|"")*")|([<>!=]=|<>|[<>=(),])|([^\s<>!=(),'";]+)|(\S))/gy;

export function tokenize(where: string): Token[] {
  const tokens: Token[] = [];
  let position = 1;
  for (const [whole, quoted, symbol, word, stray] of where.matchAll(TOKEN)) {
    const value = whole.trimStart();
    position += whole.length - value.length;
    if (quoted) tokens.push({ kind: "text", value: unquote(quoted), position });
    else if (symbol || word) tokens.push({ kind: symbol ? "symbol" : "word", value, position });
    else if (stray === "'" || stray === '"') {
      throw whereError(
        { position },
        "the quote is never closed",
        `Write ${stray}${stray} for a quote inside a text.`,
      );
    } else tokens.push({ kind: "symbol", value, position });
    position += Array.from(value).length;
  }
  return [...tokens, { kind: "end", value: "", position }];
}

function unquote(text: string): string {
  const quote = text.charAt(0);
  return text.slice(1, -1).replaceAll(quote + quote, quote);
}

export function whereError(
  at: Pick<Token, "position">,
  problem: string,
  suggestion: string,
): ToolError {
  const message = `where is invalid at position ${at.position}: ${problem}.`;
  return new ToolError("VALIDATION_ERROR", message, { suggestion });
}

export function nameOf(token: Token): string {
  return token.kind === "end" ? "the end" : `"${cutToCharacters(token.value, 60)}"`;
}
