export { decimalMarkOf, type DecimalMark } from "./amounts.js";
export { type Doubt, type TypedColumn, typeColumn } from "./column.js";
