// Decides what the cells of one column mean, by looking at all of them.
import { numberFrom } from "../json/number.js";
import type { JsonValue } from "../json/value.js";
import {
  type Amount,
  amountOf,
  type DecimalMark,
  decimalMarkOf,
  fits,
  literalOf,
} from "./amounts.js";
import { type DateReadings, dateOf, ISO_DATE } from "./dates.js";

export interface TypedColumn {
  type: "number" | "boolean" | "date" | "text";
  values: JsonValue[];
  /** Given for text. Most columns are never computed on, so it is worked out only when asked. */
  doubt?: () => Doubt | undefined;
}

/** Why a column stayed text although someone may take it for numbers or dates. */
export interface Doubt {
  /** It quotes a cell, and completes "The column is text, because". */
  reason: string;
  /** A jq filter that converts one cell. */
  conversion: string;
  /** Sorting it as text gives the order that is meant, as with postal codes. */
  sortsAsText?: boolean;
}

const NOTHING = /^(?:|NA|N\/A|n\/a|#N\/A|NULL|null|None|NaN|nan|NaT|<NA>|\\N|\$? *-|–|—)$/;
// Spreadsheets save these words in the language of their user.
const TRUE = /^(?:true|wahr|vrai|verdadero)$/i;
const FALSE = /^(?:false|falsch|faux|falso)$/i;
const PLAIN_INTEGER = /^(?:0|-?[1-9]\d{0,14})$/;
const PLAIN_FRACTION = /^-?(?:0|[1-9]\d{0,8})\.\d{0,5}[1-9]$/;
const CODE = /^0\d+$|^0\d[\d\s]+$|^\+\d[\d\s]{6}[\d\s]*$/;
// Such as `<5`, `3d4h`, `512 MiB`, `1.2.10`, and the `12 (3m ago)` of kubectl.
const QUANTITY =
  /^[<>~≈]?\s?\p{Sc}?-?\d[\d.,]{0,30}(?:\s?[\p{L}%*+]{1,3}\d{0,3}){0,3}(?: \(.*\))?$/u;

const IP_ADDRESS = /^(?:(?:25[0-5]|2[0-4]\d|1?\d?\d)\.){3}(?:25[0-5]|2[0-4]\d|1?\d?\d)$/;
// A date or a time in some other form, which does not sort as text.
const LIKE_A_TIME =
  /^\d\d?[-/.]\d\d?[-/.]\d\d|^\d:\d\d|^\d\d:\d\d\s?[ap]m|^(?:\w{3,9},? )?(?:\d\d? )?(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\w{0,6}\.?[ -]+\d/i;

const FROM_DATE = 'try (strptime("%m/%d/%Y") | mktime) catch null, with the format of its dates';

/** `mark` is the decimal mark for a column that fits both, or "unknown". */
export function typeColumn(cells: string[], mark: DecimalMark | "unknown" = "."): TypedColumn {
  const isEmpty = cells.every((cell) => NOTHING.test(cell.trim()));
  const typed = isEmpty
    ? undefined
    : (asNumbers(cells, mark) ?? asBooleans(cells) ?? asDates(cells));
  return typed ?? { type: "text", values: cells, doubt: () => doubtOfMixture(cells, mark) };
}

/** Why strings that their format calls text, such as `"10.50"` in JSON, may be taken for more. */
export function doubtOfText(cells: string[]): Doubt | undefined {
  const first = cells.find((cell) => /\d/.test(cell));
  if (first === undefined) return undefined;
  if (readAll(cells, dateOf)) {
    return {
      reason: `${quote(first)} is a date that does not start with its year`,
      conversion: FROM_DATE,
      sortsAsText: cells.every((cell) => /^\d{4}\D\d\d\D\d\d/.test(cell)),
    };
  }
  if (!readAll(cells, amountOf) || IP_ADDRESS.test(first)) return undefined;
  const shapeOf = (cell: string): string => cell.replace(/\d/g, "0");
  const sortsAsText =
    !/^[-(−]/.test(first) && cells.every((cell) => shapeOf(cell) === shapeOf(first));
  const isPlain = cells.every((cell) => Number.isFinite(Number(cell)));
  const conversion = isPlain ? "tonumber" : conversionFor(decimalMarkOf([cells], ";") ?? ".");
  return { reason: `${quote(first)} stands in quotes`, conversion, sortsAsText };
}

function asText(cells: string[], doubt: Doubt): TypedColumn {
  return { type: "text", values: cells, doubt: () => doubt };
}

/** What each cell says, with null for an empty one. Undefined if some cell says something else. */
function readAll<Value>(
  cells: string[],
  read: (cell: string) => Value | undefined,
): (Value | null)[] | undefined {
  const values: (Value | null)[] = [];
  for (const cell of cells) {
    const text = cell.trim();
    const value = read(text) ?? (NOTHING.test(text) ? null : undefined);
    if (value === undefined) return undefined;
    values.push(value);
  }
  return values;
}

function asBooleans(cells: string[]): TypedColumn | undefined {
  const values = readAll(cells, (cell) => {
    if (cell === "t" || TRUE.test(cell)) return true;
    return cell === "f" || FALSE.test(cell) ? false : undefined;
  });
  return values && { type: "boolean", values };
}

function asNumbers(cells: string[], given: DecimalMark | "unknown"): TypedColumn | undefined {
  // Most cells of most tables are plain, and need none of the work below.
  const plain = readAll(cells, (cell) =>
    PLAIN_INTEGER.test(cell) || (given === "." && PLAIN_FRACTION.test(cell))
      ? Number(cell)
      : undefined,
  );
  if (plain) return { type: "number", values: plain };

  const read = readAll(cells, amountOf);
  if (!read || cells.every((cell) => IP_ADDRESS.test(cell))) return undefined;
  const code = cells.find((cell) => CODE.test(cell.trim()));
  if (code) {
    const reason = `${quote(code)} is written as a code or a phone number is`;
    return asText(cells, { reason, conversion: conversionFor("."), sortsAsText: true });
  }
  const amounts = read.filter((amount) => amount !== null);
  const cellOf = (amount: Amount): string => quote(cells[read.indexOf(amount)]);
  const mark = markOf(amounts, given, cellOf);
  if (typeof mark !== "string") return asText(cells, mark);
  const doubt = doubtOfUnits(amounts, mark, cellOf) ?? doubtOfVersions(amounts);
  if (doubt) return asText(cells, doubt);
  const values = read.map((amount) => amount && numberFrom(literalOf(amount, mark)));
  return { type: "number", values };
}

function markOf(
  amounts: Amount[],
  given: DecimalMark | "unknown",
  cellOf: (amount: Amount) => string,
): DecimalMark | Doubt {
  const conversion =
    'gsub("[^0-9,-]"; "") | sub(","; ".") | tonumber if the comma is the decimal mark, or else gsub("[^0-9.-]"; "") | tonumber';
  const needsPoint = amounts.find(({ body }) => !fits(body, ","));
  const needsComma = amounts.find(({ body }) => !fits(body, "."));
  if (needsPoint && needsComma) {
    const reason = `${cellOf(needsPoint)} and ${cellOf(needsComma)} have different decimal marks`;
    return { reason, conversion };
  }
  if (needsPoint ?? needsComma) return needsPoint ? "." : ",";
  const marked = amounts.find(({ body }) => /[.,]/.test(body));
  if (!marked) return ".";
  // Whatever pads a fraction with zeros pads every one, so beside 900, 1.200 may be thousands.
  const isUneven =
    amounts.some(({ body }) => /\.\d\d0$/.test(body)) &&
    amounts.some(({ body }) => /^[1-9]\d*$/.test(body));
  if (given === "," || (given === "." && !isUneven)) return given;
  return {
    reason: `the mark in ${cellOf(marked)} may be for decimals or for thousands`,
    conversion,
  };
}

function doubtOfUnits(
  amounts: Amount[],
  mark: DecimalMark,
  cellOf: (amount: Amount) => string,
): Doubt | undefined {
  const first = amounts.find(({ unit }) => unit !== "");
  // A bare 5 among dollars is 5 dollars, but a bare 0.5 among percentages may be 50%.
  const differs = ({ unit, body }: Amount): boolean =>
    unit === "" ? first?.unit === "%" && /^0?[.,]0*[1-9]/.test(body) : unit !== first?.unit;
  const other = first && amounts.find(differs);
  if (!first || !other) return undefined;
  const reason = `${cellOf(first)} and ${cellOf(other)} have different units`;
  return { reason, conversion: conversionFor(mark) };
}

/** Only among versions does 3.10 stand beside 3.1, or follow 3.9. */
function doubtOfVersions(amounts: Amount[]): Doubt | undefined {
  const isLike = ({ body, unit }: Amount): boolean => unit === "" && /^\d+(?:\.\d\d?)?$/.test(body);
  if (!amounts.every(isLike)) return undefined;
  const hasWhole = amounts.some(({ body }) => !body.includes("."));
  const short = new Set(amounts.map(({ body }) => body).filter((body) => /\.[1-9]$/.test(body)));
  for (const { body } of short.size > 0 ? amounts : []) {
    if (!/\.\d0$/.test(body)) continue;
    const other = [body.slice(0, -1), hasWhole ? "" : body.replace(/\.10$/, ".9")].find((each) =>
      short.has(each),
    );
    if (!other) continue;
    return {
      reason: `${quote(other)} and ${quote(body)} may be versions`,
      conversion: 'tonumber if they are amounts, or else split(".") | map(tonumber)',
    };
  }
  return undefined;
}

function asDates(cells: string[]): TypedColumn | undefined {
  const iso = readAll(cells, (cell) => (ISO_DATE.test(cell) ? cell : undefined));
  if (iso) return { type: "date", values: inOneZone(iso) };
  const read = readAll(cells, dateOf);
  if (!read) return undefined;
  const find = (test: (date: DateReadings) => boolean | undefined): string | undefined =>
    cells[read.findIndex((date) => date !== null && test(date))];
  const needsDayFirst = find((date) => !date.monthFirst);
  const needsMonthFirst = find((date) => !date.dayFirst);
  const isDecided = (needsDayFirst === undefined) !== (needsMonthFirst === undefined);
  const unclear =
    find((date) => date.isUnsure) ??
    (isDecided ? undefined : find((date) => date.dayFirst !== date.monthFirst));
  if (unclear === undefined) {
    const order = needsDayFirst ? "dayFirst" : "monthFirst";
    return { type: "date", values: read.map((date) => date?.[order] ?? null) };
  }
  return asText(cells, {
    reason: `its cells, such as ${quote(unclear)}, do not show the order of day, month and year, or the century`,
    conversion:
      '[scan("[0-9]+") | tonumber] | [.[2], .[1], .[0]] if the day is first, or .[2], .[0], .[1] if the month is',
  });
}

/** Times with different offsets sort wrongly as text, so those become UTC. */
function inOneZone(times: (string | null)[]): (string | null)[] {
  const offsetOf = (time: string | null): string =>
    /:[\d.]+ ?(Z|[-+]\d\d:?\d\d)$/.exec(time ?? "")?.[1] ?? "";
  if (new Set(times.map(offsetOf).filter(Boolean)).size < 2) return times;
  return times.map((time) => {
    const utc = offsetOf(time) && new Date(time ?? "").toJSON();
    return utc ? `${utc.slice(0, 19)}${/\.\d+/.exec(time ?? "")?.[0] ?? ""}Z` : time;
  });
}

function doubtOfMixture(cells: string[], mark: DecimalMark | "unknown"): Doubt | undefined {
  let [filled, quantities, dates, hasAmount] = [0, 0, 0, false];
  let [word, other]: (string | undefined)[] = [];
  for (const whole of cells) {
    const cell = whole.trim();
    if (NOTHING.test(cell)) continue;
    filled++;
    // Words are ruled out cheaply first, since most text is words.
    const mayCount = /^\P{L}{0,4}\d|^\w{3,9}\.? \d\d?,? \d+$/u.test(cell);
    if (mayCount && amountOf(cell)) {
      quantities++;
      hasAmount = true;
    } else if (mayCount && dateOf(cell)) {
      if (!ISO_DATE.test(cell)) dates++;
      other ??= cell;
    } else if (cell.length < 50 && LIKE_A_TIME.test(cell) && !QUANTITY.test(cell)) {
      dates++;
      other ??= cell;
    } else if (mayCount && QUANTITY.test(cell)) {
      quantities++;
      other ??= cell;
    } else {
      word ??= cell;
    }
  }
  if (dates > 0 && dates * 2 >= filled) {
    return {
      reason: `${quote(word ?? other)} is not a date in a known form`,
      conversion: FROM_DATE,
    };
  }
  const isMostlyNumbers = quantities > 0 && quantities * 2 >= filled;
  if (!isMostlyNumbers && !hasAmount) return undefined;
  const units = other === undefined ? "" : " (units such as G and M need scaling too)";
  const reason = `${quote(word ?? other)} is not a plain number${units}`;
  const conversion = conversionFor(decimalMarkOf([cells], ";") ?? (mark === "," ? "," : "."));
  return { reason, conversion, sortsAsText: !isMostlyNumbers };
}

/** It gives a cell's first number with its sign, or nothing if there is none. */
function conversionFor(mark: DecimalMark): string {
  const digits = mark === "." ? 'gsub(","; "")' : 'gsub("[.]"; "") | sub(","; ".")';
  return `capture("(?<s>^[^0-9]*)(?<n>[0-9]([0-9.,]*[0-9])?)") | (.n | ${digits} | tonumber) * (if .s | test("[-−(]") then -1 else 1 end)`;
}

function quote(cell = ""): string {
  return JSON.stringify(cell.trim().slice(0, 40).toWellFormed());
}
