export { type Fields, fieldsOf, isRecord } from "./fields.js";
export { isNumber, isSpelt, type JsonNumber, numberFrom } from "./number.js";
export { inOrder, isIntegerKey, objectOf } from "./object.js";
export { readJson, readJsonObject, tryParse } from "./read.js";
export { scanJson, type TextPosition } from "./scan.js";
export { DATA_KEYWORDS } from "./schema.js";
export { parseAsWritten, parseJson, stringifyJson } from "./text.js";
export {
  hasField,
  isContainer,
  isJsonObject,
  isPlainJson,
  type JsonObject,
  type JsonValue,
  jqKey,
  jsonType,
  MAX_DEPTH,
  toJsonValue,
} from "./value.js";
