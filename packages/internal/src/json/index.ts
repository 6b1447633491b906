export { type Fields, fieldsOf, isRecord } from "./fields.js";
export { readJson, readJsonObject, tryParse } from "./read.js";
export { scanJson, type TextPosition } from "./scan.js";
export { DATA_KEYWORDS } from "./schema.js";
export { parseJson, stringifyJson } from "./text.js";
export {
  hasField,
  isJsonObject,
  isPlainJson,
  type JsonObject,
  type JsonValue,
  jqKey,
  jsonType,
  MAX_DEPTH,
  toJsonValue,
} from "./value.js";
