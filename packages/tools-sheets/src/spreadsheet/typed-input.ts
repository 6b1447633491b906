// How Google reads input that it treats as typed, for the requests that have no raw mode.

export function startsFormula(text: string): boolean {
  return /^\s*[=+]\s*\S/.test(text) && !/^\s*\+\d+(?:[.,]\d+)?\s*$/.test(text);
}

/** A formula without its strings and its sheets' titles, which could pass for calls. */
export function codeOf(formula: string): string {
  return formula.replace(/"[^"]*"|'[^']*'/g, "");
}

// The words that can stand in a date or a time, as in `May 5`, `Mon 5 Jan` and `3 pm`.
const MONTHS =
  "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?";
const WEEKDAYS = "(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?";
const IN_A_VALUE = new RegExp(
  String.raw`(?<!\p{L})(?:${MONTHS}|${WEEKDAYS}|[ap]m)(?!\p{L})|(?<=\d)[et](?=[+-]?\d)`,
  "giu",
);

/** It may be read as a number, a date or a boolean, or lose a leading apostrophe. */
export function mayNotStayText(text: string): boolean {
  const isFigures = /\d/.test(text) && !/\p{L}/u.test(text.replace(IN_A_VALUE, ""));
  return isFigures || /^(?:'|\s*(?:true|false)\s*$)/i.test(text);
}

/** With the decimal mark of a locale such as `de_DE`, where Google refuses `0.5`. */
export function typedNumber(value: number, locale = "en"): string {
  const tag = /^[a-z]{2,3}(?:_[A-Z]{2})?/.exec(locale)?.[0].replace("_", "-") ?? "en";
  const usesComma = (0.5).toLocaleString(tag, { numberingSystem: "latn" }).includes(",");
  return usesComma ? String(value).replace(".", ",") : String(value);
}
