// Reads the `auto` format back, from its documented rules and the official TOON decoder alone.
import { decode } from "@toon-format/toon";

export function readAuto(text) {
  try {
    return JSON.parse(text);
  } catch {
    const [, path = "", rules = ""] =
      /^# On this page, each row(?: of (.*))? also has.*\n([^]*)/m.exec(text) ?? [];
    const table = decode(text);
    const rows = rules ? keysOf(path).reduce((holder, key) => holder[key], table) : [];
    for (const row of rows) for (const rule of rules.split("\n")) applyRule(row, rule);
    return rebuild(table);
  }
}

function keysOf(path) {
  const steps = path.match(/"(?:[^"\\]|\\.)*"|\w+/gs) ?? [];
  return steps.map((step) => (step.startsWith('"') ? JSON.parse(step) : step));
}

/** A rule is a constant in JSON, or a text in which <name> stands for the row's cell. */
function applyRule(row, line) {
  const [, name, rule] = /^# ((?:"(?:[^"\\]|\\.)*"|[\w.])+) = (.*)/s.exec(line);
  let value;
  try {
    value = JSON.parse(rule);
  } catch {
    const cell = row[/<(.*?)>/s.exec(rule)[1]] ?? "~";
    if (cell === "~") return;
    value = rule.replace(/<.*?>/gs, () => String(cell).replace(/^~(~+)$/, "$1"));
  }
  define(row, `${name}|tojson`, JSON.stringify(value));
}

function rebuild(value) {
  if (Array.isArray(value)) return value.map((item) => (isObject(item) ? unflatten(item) : item));
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, rebuild(item)]));
}

function unflatten(row) {
  const result = {};
  for (const [column, cell] of Object.entries(row)) {
    if (cell === "~") continue;
    const holdsJson = column.endsWith("|tojson");
    const keys = keysOf(column.replace(/\|tojson$/, ""));
    const tildes = typeof cell === "string" && /^~+$/.test(cell);
    let value = tildes ? cell.slice(1) : cell;
    if (holdsJson) value = JSON.parse(cell);

    let holder = result;
    for (const key of keys.slice(0, -1)) {
      if (!Object.hasOwn(holder, key)) define(holder, key, {});
      holder = holder[key];
    }
    define(holder, keys.at(-1), value);
  }
  return result;
}

function define(object, key, value) {
  Object.defineProperty(object, key, { value, enumerable: true, configurable: true });
}

function isObject(value) {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
