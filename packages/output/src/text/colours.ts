import { stripVTControlCharacters } from "node:util";

/** Few texts have a terminal's codes, and looking for them is far quicker than removing them. */
export function withoutColours(text: string): string {
  return text.includes("\x1b") ? stripVTControlCharacters(text) : text;
}
