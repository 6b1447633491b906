import { isRecord, tryParse } from "@mcp-sluice/internal/json";

/** One JSON object of a transcript. Its format is not public, so nothing in it is trusted. */
export type Fields = Record<string, unknown>;

interface ParsedLine {
  records: Fields[];
  damaged: boolean;
}

/** A line's records. A damaged line may still hold whole ones, and a blank line holds none. */
export function parseLine(line: string): ParsedLine {
  // This also drops a byte order mark and a carriage return.
  const text = line.trim();
  if (text === "") return { records: [], damaged: false };
  const record = parseRecord(text);
  return record ? { records: [record], damaged: false } : { records: salvage(text), damaged: true };
}

/** Content as a list of parts. A plain string is one text part. */
export function partsOf(content: unknown): Fields[] {
  if (typeof content === "string") return [{ type: "text", text: content }];
  if (!Array.isArray(content)) return [];
  return content.every(isRecord) ? content : content.filter(isRecord);
}

/** Text parts as they are; an image or a document as its type in brackets. Not masked. */
export function textOfParts(content: unknown): string {
  const texts = partsOf(content).map(({ type, text, tool_name }) => {
    const label = (): string => [type, tool_name].filter(stringOf).join(" ");
    return stringOf(text) ?? `[${label()}]`;
  });
  return texts.join("\n");
}

export function stringOf(value: unknown): string | undefined {
  return typeof value === "string" ? value : undefined;
}

function parseRecord(text: string): Fields | undefined {
  const value = tryParse(text);
  return isRecord(value) ? value : undefined;
}

/** After a crash the next record is appended to the wreck, so whole ones stand at the end. */
function salvage(line: string): Fields[] {
  const records: Fields[] = [];
  let rest = line.replaceAll("\0", "").trim();
  while (rest.endsWith("}")) {
    const start = openingBrace(rest);
    const record = parseRecord(rest.slice(start));
    // A line that was torn just after an inner object ends in a block, which has no timestamp.
    if (!record || !("timestamp" in record || "message" in record)) break;
    records.push(record);
    rest = rest.slice(0, start).trimEnd();
  }
  return records.reverse();
}

/** The index of the brace that the text's last character closes, or 0 if there is none. */
function openingBrace(text: string): number {
  let depth = 0;
  let inString = false;
  for (let index = text.length - 1; index > 0; index--) {
    const character = text[index];
    // Read backwards, a quote that opens a string never follows a backslash.
    if (character === '"') inString = !inString || text[index - 1] === "\\";
    else if (inString) continue;
    else if (character === "}") depth++;
    else if (character === "{" && --depth === 0) return index;
  }
  return 0;
}
