import { estimateTokens, FORMATS, format } from "@mcp-sluice/formatters";
import { parseJson } from "@mcp-sluice/internal/json";

const BAR_WIDTH = 36;

/** A bar for the input as it came, and one for the filtered value in each format. */
export function compareFormats(input: string, json: string): string {
  const value = parseJson(json);
  const costs = FORMATS.map((name) => ({ name, tokens: estimateTokens(format(value, name)) }));
  const before = estimateTokens(input);
  const rows = [{ name: "input", tokens: before }, ...costs.sort((a, b) => a.tokens - b.tokens)];
  const most = Math.max(1, ...rows.map((row) => row.tokens));

  const lines = rows.map(({ name, tokens }) => {
    const bar = "█".repeat(Math.ceil((tokens / most) * BAR_WIDTH)).padEnd(BAR_WIDTH);
    const count = tokens.toLocaleString("en-US").padStart(most.toLocaleString("en-US").length);
    const share = `${Math.round((tokens / Math.max(1, before)) * 100)}%`.padStart(5);
    return `${name.padEnd(9)}${bar} ${count}${share}`;
  });
  return ["Estimated tokens, and share of the input's:", ...lines].join("\n");
}
