// Dates as people write them, turned into ISO text, which sorts.
const MONTHS = [
  "january",
  "february",
  "march",
  "april",
  "may",
  "june",
  "july",
  "august",
  "september",
  "october",
  "november",
  "december",
];

// As in POSIX, the years 69 to 99 are in the last century.
const FIRST_YEAR_OF_LAST_CENTURY = 69;
const MAX_LENGTH = 48;

const TIME = /(?:,? (?:at )?|T)(\d\d?):(\d\d)(:\d\d(?:\.\d+)?)?\s?([ap]m)?$/i;
const YEAR_FIRST = /^(\d{4})([-/.])(\d\d?)\2(\d\d?)$/;
const YEAR_LAST = /^(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)$/;
const DAY_THEN_NAME =
  /^(?:[a-z]{3,9}, )?(\d\d?)(?:st|nd|rd|th|\.)?[- /]([a-z]{3,9})[.,]?[- /](\d{4}|\d\d)$/i;
const NAME_THEN_DAY =
  /^(?:[a-z]{3,9}, )?([a-z]{3,9})\.?[- ](\d\d?)(?:st|nd|rd|th)?,?[- ](\d{4}|\d\d)$/i;

export const ISO_DATE = /^\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d[\d:.]*(?: ?(?:Z|UTC|[-+][\d:]+))?)?$/;

/** What a cell says under each order. A reading is missing if there is no such day. */
export interface DateReadings {
  dayFirst: string | undefined;
  monthFirst: string | undefined;
  /** `25-01-13` may start with its year, and `20.10.17` may be a version. */
  isUnsure?: boolean;
}

export function dateOf(cell: string): DateReadings | undefined {
  const date = readingsOf(cell);
  // A year such as 55 is as likely a birth as a date to come.
  const isFar = /^20[4-6]/.test(date?.dayFirst ?? date?.monthFirst ?? "") && !/\d{4}/.test(cell);
  return date && isFar ? { ...date, isUnsure: true } : date;
}

function readingsOf(cell: string): DateReadings | undefined {
  if (cell.length > MAX_LENGTH) return undefined;
  if (ISO_DATE.test(cell)) return either(cell);
  const clock = TIME.exec(cell);
  const time = clock ? timeOf(clock) : "";
  const date = cell.slice(0, clock?.index);
  const iso = (year = "", month: string | number = "", day = ""): string | undefined =>
    isoDay(year, Number(month), Number(day))?.concat(time);

  let parts: RegExpExecArray | null;
  if ((parts = YEAR_FIRST.exec(date))) return either(iso(parts[1], parts[3], parts[4]));
  if ((parts = DAY_THEN_NAME.exec(date))) return either(iso(parts[3], monthOf(parts[2]), parts[1]));
  if ((parts = NAME_THEN_DAY.exec(date))) return either(iso(parts[3], monthOf(parts[1]), parts[2]));
  const [, first, separator, second, year] = YEAR_LAST.exec(date) ?? [];
  if (!year) return undefined;
  const [dayFirst, monthFirst] = [iso(year, second, first), iso(year, first, second)];
  const isUnsure = year.length === 2 && separator !== "/";
  return (dayFirst ?? monthFirst) ? { dayFirst, monthFirst, isUnsure } : undefined;
}

function either(iso: string | undefined): DateReadings | undefined {
  return iso === undefined ? undefined : { dayFirst: iso, monthFirst: iso };
}

function monthOf(name = ""): number {
  return MONTHS.findIndex((month) => month.startsWith(name.toLowerCase())) + 1;
}

function isoDay(written: string, month: number, day: number): string | undefined {
  const century = Number(written) < FIRST_YEAR_OF_LAST_CENTURY ? "20" : "19";
  const year = written.length === 2 ? century + written : written;
  const daysInMonth = new Date(Date.UTC(Number(year), month, 0)).getUTCDate();
  const exists = month >= 1 && month <= 12 && day >= 1 && day <= daysInMonth;
  return exists ? `${year}-${twoDigits(month)}-${twoDigits(day)}` : undefined;
}

function timeOf([, hour, minute, seconds = ":00", half]: RegExpExecArray): string {
  const hours = half ? (Number(hour) % 12) + (/^p/i.test(half) ? 12 : 0) : Number(hour);
  return `T${twoDigits(hours)}:${minute}${seconds}`;
}

function twoDigits(number: number): string {
  return String(number).padStart(2, "0");
}
