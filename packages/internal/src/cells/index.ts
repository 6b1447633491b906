export { decimalMarkOf, type DecimalMark } from "./amounts.js";
export { type Doubt, doubtOfText, type TypedColumn, typeColumn } from "./column.js";
