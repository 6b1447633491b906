// These would go unseen, pass for a space, or reorder a line so that it reads as something else.
// A joiner or a selector that belongs to an emoji is left alone.
const HIDDEN =
  /(?![\t ]|(?<=\p{ExtPict}\p{EMod}?)\ufe0f|\u200d\p{ExtPict})[\p{Cc}\p{Z}\p{Default_Ignorable_Code_Point}]/gu;

const NAMES: Record<string, string> = { "\r": "CR", "\ufeff": "BOM" };

/** One line of text, with each hidden character spelt out. */
export function visible(text: string): string {
  return text.replace(HIDDEN, (sign) => {
    const code = (sign.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0");
    return `‹${NAMES[sign] ?? `U+${code}`}›`;
  });
}

/** Matches what `visible` writes. */
export const SPELT_OUT = /‹(?:CR|BOM|U\+[0-9A-F]{4,5})›/g;
