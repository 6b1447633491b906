// Numbers that keep their digits.
const NOT_PLAIN = new TypeError("JSON.stringify would respell this number. Use stringifyJson.");

/**
 * A number that JavaScript would print otherwise than it was written, such as 1.10. It is a boxed
 * number, so that the copies of this code in other packages know it too.
 */
export class Spelt extends Number {
  readonly text: string;

  constructor(text: string) {
    // As in jq, a number too large for a double counts as the largest one.
    super(Math.max(-Number.MAX_VALUE, Math.min(Number.MAX_VALUE, Number(text))));
    this.text = text;
  }

  override toString(): string {
    return this.text;
  }

  /** A bigint does the same, and `stringifyJson` knows what to do then. */
  toJSON(): never {
    throw NOT_PLAIN;
  }
}

export function isSpelt(value: unknown): value is Spelt {
  return value instanceof Number && "text" in value;
}

export type JsonNumber = number | bigint | Spelt;

export function isNumber(value: unknown): value is JsonNumber {
  return typeof value === "number" || typeof value === "bigint" || isSpelt(value);
}

/** The value of a JSON number, which prints as jq would print it: with every digit that it has. */
export function numberFrom(literal: string): JsonNumber {
  const text = /e|^-?0\.0{6}/i.test(literal) ? inJqForm(literal) : literal;
  const number = Number(text);
  if (/^-?[1-9]\d*$/.test(text)) return Number.isSafeInteger(number) ? number : BigInt(text);
  return String(number) === text.toLowerCase() ? number : new Spelt(text);
}

/** jq keeps a number's digits, and decides for itself where to use an exponent. */
function inJqForm(literal: string): string {
  const [, sign = "", whole = "", fraction = "", power = "0"] =
    /^(-?)(\d+)(?:\.(\d+))?(?:e([-+]?\d+))?$/i.exec(literal) ?? [];
  const digits = (whole + fraction).replace(/^0+(?=\d)/, "");
  const places = fraction.length - Number(power);
  const exponent = digits.length - 1 - places;
  if (!Number.isSafeInteger(exponent)) return literal;
  if (places < 0 || exponent < -6) {
    const rest = digits.length > 1 ? `.${digits.slice(1)}` : "";
    return `${sign}${digits[0]}${rest}E${exponent < 0 ? "" : "+"}${exponent}`;
  }
  const padded = digits.padStart(places + 1, "0");
  return sign + (places === 0 ? padded : `${padded.slice(0, -places)}.${padded.slice(-places)}`);
}
