import { readFileSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { corpusPath } from "../../../../test/helpers.js";
import { LAYOUT_FIELDS } from "../../src/spreadsheet/layout.js";
import { maskPaths } from "./field-mask.js";
import { describeRequest } from "./google.js";

// These choose how much of the answer comes, or in which order. A reply is cut to our `fields`.
const SELECTORS = ["fields", "pageSize", "orderBy"];
const DEFAULTS = {
  valueRenderOption: "FORMATTED_VALUE",
  pasteOrientation: "NORMAL",
  sheetType: "GRID",
};
// A colour field is deprecated in favour of its style twin.
const OLD_COLORS = ["backgroundColor", "foregroundColor"];

export function readScenario(scenario) {
  const { exchanges } = JSON.parse(
    readFileSync(corpusPath("google/cassettes", `${scenario}.json`), "utf8"),
  );
  return exchanges.map(({ request, response }) => ({
    ...describeRequest(request.method, new URL(request.url), request.body?.json),
    status: response.status,
    reply: { body: response.body?.json ?? response.body?.text },
  }));
}

/** Makes the stand-in give one recorded reply, and the sheets as they were at that point. */
export function replay(google, scenario, at) {
  const exchanges = readScenario(scenario);
  const recorded = exchanges[at];
  const reply = {
    ...recorded.reply,
    status: recorded.status === 200 ? undefined : recorded.status,
  };
  const answersLayout = recorded.method === "GET" && (reply.status || reply.body.properties);
  const isLookUp = ({ query }) => query.fields === LAYOUT_FIELDS && !answersLayout;
  // The recorded program set its filters without first looking for the header.
  const seeksHeader = ({ method, path }) =>
    Boolean(recorded.body?.requests?.[0].setBasicFilter) &&
    method === "GET" &&
    path.includes("/values/");
  google.requests.length = 0;
  google.override = (request) => {
    if (seeksHeader(request)) return { body: { range: request.path.split("/values/")[1] } };
    return isLookUp(request) ? { body: layoutAfter(exchanges.slice(0, at)) } : reply;
  };
  return {
    recorded,
    id: /(?:spreadsheets|files)\/([^/:]+)/.exec(recorded.path)?.[1],
    sent: () => google.requests.filter((request) => !isLookUp(request) && !seeksHeader(request)),
  };
}

function layoutAfter(exchanges) {
  let layout = {};
  for (const { body = {} } of exchanges.map(({ reply }) => reply)) {
    if (body.properties || body.namedRanges) layout = { namedRanges: [], ...layout, ...body };
    for (const { addSheet, addNamedRange } of body.replies ?? []) {
      if (addSheet) layout.sheets.push(addSheet);
      if (addNamedRange) layout.namedRanges.push(addNamedRange.namedRange);
    }
  }
  return layout;
}

/** A request, without the differences of spelling that mean nothing to Google. */
export function meaningOf({ method, path, query, body }, ignored?) {
  const entries = Object.entries(query)
    .filter(([name]) => !SELECTORS.includes(name))
    .map(([name, value]) => [name, /^(true|false)$/i.test(value) ? /true/i.test(value) : value]);
  const parameters = Object.fromEntries(entries);
  if (
    ignored === "valueRenderOption" ||
    (query.valueRenderOption ?? "FORMATTED_VALUE") === "FORMATTED_VALUE"
  ) {
    delete parameters.dateTimeRenderOption;
  }
  parameters.ranges &&= [parameters.ranges].flat().map((range) => range.replaceAll("'", ""));
  return { method, path, query: plain(parameters, ignored), body: plain(body, ignored) };
}

function plain(value, ignored) {
  if (Array.isArray(value)) return value.map((item) => plain(item, ignored));
  if (typeof value !== "object" || value === null) return value;
  const entries = Object.entries(value).flatMap(([key, given]) => {
    if (key === "fields" && key !== ignored) {
      return [[key, new Set(maskPaths(given).map((path) => path.join(".")))]];
    }
    const inner = plain(given, ignored);
    // An empty list of editors is not the same as none.
    if (key === "editors") return [[key, inner ?? "nobody"]];
    const isEmpty = [[], [undefined]].some((nothing) => isDeepStrictEqual(inner, nothing));
    const isIgnored = ignored?.split(" ").includes(key);
    if (!inner || isEmpty || isIgnored || DEFAULTS[key] === inner) return [];
    return [OLD_COLORS.includes(key) ? [`${key}Style`, { rgbColor: inner }] : [key, inner]];
  });
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}
