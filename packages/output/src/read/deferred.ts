// Rows whose costly fields the tool loads on demand.
import { ToolError } from "@mcp-sluice/internal/errors";
import {
  isJsonObject,
  type JsonObject,
  type JsonValue,
  toJsonValue,
} from "@mcp-sluice/internal/json";
import type { Content, DeferredRows, IncompleteRows } from "../core/content.js";
import type { DeferredFields, OutputOptions } from "../core/options.js";

export function deferredRows(rows: JsonValue | undefined, tool: string): DeferredRows {
  if (Array.isArray(rows) && rows.every(isJsonObject)) {
    return { kind: "deferred", value: rows, tool };
  }
  throw new TypeError("Partial data must be an array of objects.");
}

/** The content with nothing deferred. */
export async function loadAllFields(content: Content, options: OutputOptions): Promise<Content> {
  if (content.kind !== "deferred") return content;
  return { kind: "value", value: await loadFields(content, options) };
}

/** The rows with the named deferred fields, or by default with all of them. */
export async function loadFields(
  content: DeferredRows,
  options: OutputOptions,
  only?: readonly string[],
): Promise<JsonObject[]> {
  const { value, tool, areShared } = content;
  const loader = loaderOf(content, options);
  const fields = only ? loader.fields.filter((field) => only.includes(field)) : loader.fields;
  if (fields.length === 0 || value.length === 0) return value;
  const rows = areShared ? structuredClone(value) : value;
  const signal = options.signal ?? new AbortController().signal;
  const values = await loader.load(rows, { fields, signal });
  if (values.length !== rows.length) throw new TypeError("load must give one object for each row.");
  const merged = rows.map((row, index) => ({ ...row, ...values[index] }));
  return deferredRows(toJsonValue(merged), tool).value;
}

export function incompleteDeferred(content: DeferredRows, options: OutputOptions): IncompleteRows {
  return {
    async withFields(keys) {
      const rows = await loadFields(content, options, keys);
      const originals = new Map<JsonValue, JsonObject | undefined>();
      rows.forEach((row, index) => originals.set(row, content.value[index]));
      const select = (some: JsonValue[]): DeferredRows => ({
        ...content,
        value: some.map((row) => originals.get(row) ?? {}),
      });
      return {
        rows,
        select,
        isIncomplete: (value) => originals.has(value),
        complete: (some) => loadFields(select(some), options),
      };
    },
  };
}

export function loaderOf({ tool }: DeferredRows, options: OutputOptions): DeferredFields {
  const loader = options.deferred?.get(tool);
  if (loader) return loader;
  throw new ToolError("NOT_FOUND", `These rows need the tool ${tool}, which this server lacks.`, {
    suggestion: "Read the result from the server that made it.",
  });
}
