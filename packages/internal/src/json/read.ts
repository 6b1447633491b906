import { type Fields, isRecord } from "./fields.js";
import { scanJson } from "./scan.js";

/** The value that `parse` finds in a text, or undefined if the text is not JSON. */
export function tryParse(text: string): unknown;
export function tryParse<Value>(text: string, parse: (text: string) => Value): Value | undefined;
export function tryParse(text: string, parse: (text: string) => unknown = JSON.parse): unknown {
  try {
    return parse(text);
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

/**
 * The one JSON value in a text that a person wrote. Otherwise it throws the error that `refuse`
 * makes of a phrase such as "is empty". The phrase never quotes the text, which may be secret.
 */
export function readJson(text: string, refuse: (problem: string) => Error): unknown {
  const value = tryParse(text);
  if (value !== undefined) return value;
  if (text.trim() === "") throw refuse("is empty");
  const { error } = scanJson(text);
  if (!error) throw refuse("holds more than one JSON value");
  throw refuse(`is not valid JSON at line ${error.line}, column ${error.column}`);
}

/** The same, for a text that must hold an object. */
export function readJsonObject(text: string, refuse: (problem: string) => Error): Fields {
  const value = readJson(text, refuse);
  if (!isRecord(value)) throw refuse("must hold one JSON object");
  return value;
}
