// One line of a service's log, taken apart into its time, its level and the rest.
import { isJsonObject, type JsonObject, parseAsWritten, tryParse } from "@mcp-sluice/internal/json";
import { withoutColours } from "../colours.js";

const CLOCK = String.raw`\d\d?:\d\d:\d\d(?:[.,:]\d{1,9})?(?:Z| ?[+-]\d\d:?\d\d| [AP]M| UTC)?`;
const MONTH = "[A-Z][a-zäé]{2}";
const DATES = [
  String.raw`\d{4}[-/.]\d\d[-/.]\d\d[T _-]`,
  String.raw`\d\d?[-/.]\d\d?(?:[-/.]\d{2,4})?,? `,
  String.raw`(?:[A-Z][a-z]{2},? )?${MONTH} +\d\d?,?(?: \d{4})? `,
  String.raw`\d\d?[-/ ]${MONTH}[-/ ]\d{4}[: ]`,
  String.raw`\d{8}[-T ]`,
  String.raw`[IWEF]\d{4} `,
].join("|");
// A time stands apart from what is before it, so one inside a file's name is passed over.
const TIME = new RegExp(
  String.raw`(?<![^\s[(|])(?:(?:${DATES})?${CLOCK}(?: 20\d\d(?=\]))?|^\d{6} \d{6}|(?<=^\[ *)\d+\.\d{6}(?=\]))(?=[\s\]):|]|$)`,
);
const MAX_BEFORE_TIME = 60;

const LEVELS =
  "TRACE|DEBUG|INFO(?:RMATION)?|NOTICE|LOG|WARN(?:ING)?|ERR(?:OR)?|SEVERE|CRIT(?:ICAL)?|ALERT|FATAL|PANIC|EMERG";
const IN_ANY_CASE = LEVELS.replace(/[A-Z]/g, (letter) => `[${letter}${letter.toLowerCase()}]`);
const LEVEL_FORMS = [
  // After the name of a thread and a plain word, the message has begun.
  String.raw`(?<![\]:]\s(?:[a-z]+\s){1,3})(?:[[<(]|[a-z]+\.)?(${LEVELS}|VRB|DBG|INF|WRN|FTL)\b *[\]>):]?`,
  // A level in small letters is one only in brackets, before a colon or in a column of its own.
  String.raw`[[<](?:\w+:)?(${IN_ANY_CASE}) *[\]>]`,
  String.raw`(${LEVELS.toLowerCase()})(?::|(?=[\t|]))`,
  String.raw`(?<=\d +)([VDIWEF])(?= )`,
];
const LEVEL = new RegExp(
  String.raw`^\|?((?:[^\s|]+[\s|]+){0,4}?)(?:${LEVEL_FORMS.join("|")})(?:[\s|]+|$)`,
);
const SHORT_FORMS: Record<string, string> = {
  VRB: "TRACE",
  DBG: "DEBUG",
  INF: "INFO",
  INFORMATION: "INFO",
  WRN: "WARN",
  ERR: "ERROR",
  FTL: "FATAL",
  V: "TRACE",
  D: "DEBUG",
  I: "INFO",
  W: "WARN",
  E: "ERROR",
  F: "FATAL",
};
// These are the numbers of pino and bunyan.
const NUMBERS: Record<string, string> = {
  10: "TRACE",
  20: "DEBUG",
  30: "INFO",
  40: "WARN",
  50: "ERROR",
  60: "FATAL",
};

const ACCESS = new RegExp(
  [
    String.raw`^(?<ip>\S+) \S+ (?<user>\S+) \[(?<time>[^\]]+)\]`,
    String.raw`"(?<message>(?<method>[A-Z]+) (?<path>\S+)[^"]*|[^"]*)"`,
    String.raw`(?<status>\d{3}) (?<bytes>\S+)(?: "(?<referer>[^"]*)" "(?<agent>[^"]*)")?`,
  ].join(" "),
);
const PAIR = /([\w.@-]+)=("(?:[^"\\]|\\.)*"|\S*)/g;
const MAX_PAIRS_LINE = 20_000;

const NAMES = {
  time: ["time", "ts", "timestamp", "@timestamp", "t"],
  level: ["level", "lvl", "severity", "levelname", "log.level"],
  message: ["message", "msg", "event"],
};

export interface Entry {
  time: string | undefined;
  /** In capitals. */
  level: string | undefined;
  message: string;
  /** What tells its kind: the message without the ids of threads and hosts that come before it. */
  body: string;
  /** The other fields of a line of JSON. */
  values?: JsonObject;
  /** The other fields of an access line or of logfmt, which have yet to be typed. */
  cells?: [string, string][];
}

export function entryOf(raw: string): Entry {
  const text = withoutColours(raw).trimEnd();
  return fromJson(text) ?? fromAccess(text) ?? fromPairs(text) ?? fromWords(text);
}

function fromJson(text: string): Entry | undefined {
  const object = text.startsWith("{") ? tryParse(text, parseAsWritten) : undefined;
  if (!isJsonObject(object)) return undefined;
  const { entry, others } = withNamedFields(Object.entries(object), text);
  return { ...entry, values: Object.fromEntries(others) };
}

function fromAccess(text: string): Entry | undefined {
  const groups = text.includes('] "') ? ACCESS.exec(text)?.groups : undefined;
  if (!groups) return undefined;
  const { time, message = "", ...others } = groups;
  const cells = Object.entries(others).filter(([, cell]) => cell !== undefined);
  return {
    time,
    level: undefined,
    message,
    body: `${groups.method ?? "?"} → ${groups.status}`,
    cells,
  };
}

function fromPairs(text: string): Entry | undefined {
  if (!/^[\w.@-]+=\S.* [\w.@-]+=/.test(text) || text.length > MAX_PAIRS_LINE) return undefined;
  const { entry, others } = withNamedFields(pairsIn(text), text);
  return { ...entry, cells: others };
}

function pairsIn(text: string): [string, string][] {
  return Array.from(text.matchAll(PAIR), ([, key = "", cell = ""]) => [
    key,
    cell.startsWith('"') ? String(tryParse(cell, JSON.parse) ?? cell) : cell,
  ]);
}

function withNamedFields<Value>(
  fields: [string, Value][],
  text: string,
): { entry: Entry; others: [string, Value][] } {
  const found = Object.values(NAMES).map((names) =>
    fields.find(([key, value]) => names.includes(key) && typeof value !== "object"),
  );
  const [time, level, message = text] = found.map((field) => field && String(field[1]));
  return {
    entry: {
      time,
      level: level && (NUMBERS[level] ?? level.toUpperCase()),
      message,
      body: message,
    },
    others: fields.filter((field) => !found.includes(field)),
  };
}

function fromWords(text: string): Entry {
  const stamp = TIME.exec(text.slice(0, MAX_BEFORE_TIME + 40));
  const isStamped = stamp && stamp.index <= MAX_BEFORE_TIME && !/^\s/.test(text);
  const before = isStamped ? text.slice(0, stamp.index).replace(/[[(] *$/, "") : "";
  const after = isStamped
    ? text.slice(stamp.index + stamp[0].length).replace(/^[\]):]?\s*(?:[-|] +)?/, "")
    : text;
  const time = isStamped ? stamp[0] : undefined;
  const rest = before + after;
  const [whole = "", ids = "", ...names] = LEVEL.exec(rest.slice(0, 200)) ?? [];
  const letter = /^[IWEF](?=\d)/.exec(time ?? "")?.[0];
  const name = letter ?? names.find(Boolean)?.toUpperCase();
  const message = letter ? rest : ids + rest.slice(whole.length);
  const told = letter ? after : rest.slice(Math.max(whole.length, before.length));
  const cells = told.includes("=") && told.length <= MAX_PAIRS_LINE ? pairsIn(told) : undefined;
  return {
    time: letter ? time?.slice(1) : time,
    level: name && (SHORT_FORMS[name] ?? name),
    message,
    body: time ? withoutSource(told) : told,
    cells,
  };
}

/** Drops what names a thread, a logger, a host or a process. */
function withoutSource(text: string): string {
  const source =
    /^(?:\[[^ ]{0,200}(?: [^ ]{1,100}){0,4}?\] +(?:- +)?|(?:[^ ]{1,200} +){0,2}?(?:[^ ]{0,200}[:\]]|-) +)/.exec(
      text,
    )?.[0];
  // A level in a form that is not known would be dropped with it, and its lines taken for healthy ones.
  if (/(?<![a-z])(?:err|warn|fatal|crit|fail|panic)/i.test(source ?? "")) return text;
  return source && /[\d.[\]()$-]|^\S+ +$/.test(source) ? text.slice(source.length) : text;
}

/** 2 for an error or worse, 1 for a warning, and 0 for any other level. */
export function severityOf(level: string): number {
  return /^(?:ERR|SEVERE|CRIT|ALERT|FATAL|PANIC|EMERG)/.test(level)
    ? 2
    : Number(level.startsWith("WARN"));
}
