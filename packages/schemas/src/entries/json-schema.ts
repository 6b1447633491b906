// `@mcp-sluice/schemas/json-schema`: all that works on plain JSON Schema, and so needs no zod.
export type { JsonSchema } from "../json-schema.js";
export type { Finding } from "../lint/finding.js";
export { lintTools } from "../lint/lint-tools.js";
export { portableSchema } from "../portable.js";
export { repairArguments } from "../repair.js";
