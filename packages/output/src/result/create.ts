import { format } from "@mcp-sluice/formatters";
import type { JsonValue } from "@mcp-sluice/internal/json";
import { checkResultSize, serialize } from "../contract/limits.js";
import type { ReaderName } from "../contract/params.js";
import { structureOf } from "../text/structure.js";
import { findData } from "./find-data.js";
import { marksOf } from "./marks.js";
import {
  holdsOnlyContainers,
  readJsonLines,
  readJsonText,
  startsLikeJson,
} from "./readers/json.js";
import type { Reading } from "./readers/reader.js";
import type { DataSearch, Result, TextResult } from "./result.js";
import { findRows } from "./rows.js";

/** With `isJsonl`, each line is a row, whatever it holds. */
export function textResult(given: string, isJsonl = false): TextResult {
  const text = checkResultSize(given).toWellFormed();
  const json = once(() => (isJsonl ? readJsonLines : readJsonText)(text));
  const value = (): JsonValue => {
    const reading = isJsonl || startsLikeJson(text) ? json() : {};
    return (isJsonl || holdsOnlyContainers(reading) ? reading.value : undefined) ?? text;
  };
  const result: TextResult = {
    text,
    json,
    marks: once(() => marksOf(text)),
    structure: once(() => structureOf(text)),
    serialized: () => text,
    asText: () => result,
    ...derived(() => result, once(value)),
  };
  return result;
}

/** `known` saves writing the value's JSON again. `json` gives that JSON as its author spelt it. */
export function valueResult(
  value: JsonValue,
  { json, known }: Pick<Reading, "json"> & { known?: string } = {},
): Result {
  const result: Result = {
    text: undefined,
    json: () => ({ value, json }),
    serialized: once(() => known ?? serialize(value)),
    asText: once(() => textResult(format(value, "text"))),
    ...derived(
      () => result,
      () => value,
    ),
  };
  return result;
}

function derived(
  self: () => Result,
  value: () => JsonValue,
): Pick<Result, "value" | "rows" | "stringAt" | "dataInside"> {
  let strings: Map<string, TextResult> | undefined;
  let searches: Map<ReaderName | undefined, DataSearch> | undefined;
  return {
    value,
    rows: once(() => findRows(value())),
    stringAt({ value: string, steps }) {
      if (string === self().text) return self().asText();
      return remembered((strings ??= new Map()), steps.join(), () => textResult(string));
    },
    dataInside: (reader, remarks = []) =>
      remembered((searches ??= new Map()), reader, () => {
        const unnamed = searches?.get(undefined);
        if (reader && unnamed?.found?.reader === reader) return unnamed;
        const { text } = self();
        const bare = text === undefined ? text : withoutRemarks(text, [...remarks]);
        return findData(bare === undefined || bare === text ? self() : textResult(bare), reader);
      }),
  };
}

function withoutRemarks(given: string, remarks: string[]): string {
  let text = given;
  for (const remark of remarks) {
    if (text.startsWith(`${remark}\n`)) text = text.slice(remark.length);
  }
  for (const remark of remarks.toReversed()) {
    if (text.endsWith(`\n${remark}`)) text = text.slice(0, -remark.length - 1);
  }
  return text;
}

function once<Value>(work: () => Value): () => Value {
  let known: { value: Value } | undefined;
  return () => (known ??= { value: work() }).value;
}

function remembered<Key, Value>(known: Map<Key, Value>, key: Key, work: () => Value): Value {
  const value = known.get(key) ?? work();
  known.set(key, value);
  return value;
}
