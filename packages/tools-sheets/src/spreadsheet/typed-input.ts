// How Google reads input that it treats as typed, for the requests that have no raw mode.

export function startsFormula(text: string): boolean {
  return /^\s*[=+]\s*\S/.test(text) && !/^\s*\+\d+(?:[.,]\d+)?\s*$/.test(text);
}

/** A formula without its strings and its sheets' titles, which could pass for calls. */
export function codeOf(formula: string): string {
  return formula.replace(/"[^"]*"|'[^']*'/g, "");
}

/** It may be read as a number, a date or a boolean, or lose a leading apostrophe. */
export function mayNotStayText(text: string): boolean {
  const isFigures = /\d/.test(text) && !/\p{L}/u.test(text.replace(/(?<=\d)e(?=[+-]?\d)/i, ""));
  return isFigures || /^(?:'|\s*(?:true|false)\s*$)/i.test(text);
}

/** With the decimal mark of a locale such as `de_DE`, where Google refuses `0.5`. */
export function typedNumber(value: number, locale = "en"): string {
  const tag = /^[a-z]{2,3}(?:_[A-Z]{2})?/.exec(locale)?.[0].replace("_", "-") ?? "en";
  const usesComma = (0.5).toLocaleString(tag, { numberingSystem: "latn" }).includes(",");
  return usesComma ? String(value).replace(".", ",") : String(value);
}
