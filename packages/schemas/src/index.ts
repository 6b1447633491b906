export { ToolError } from "@mcp-sluice/internal/errors";
export { advertise, type SchemaStyle, toJsonSchema } from "./advertise.js";
export type { AnySchema, TypeOf } from "./any-schema.js";
export {
  type ActionRequest,
  type RequestEnvelope,
  type ResponseEnvelope,
  requestEnvelope,
  responseEnvelope,
} from "./envelopes.js";
export type { JsonSchema } from "./json-schema.js";
export { parseArguments } from "./parse-arguments.js";
export { type Finding, lintTools, portableSchema, repairArguments } from "./entries/json-schema.js";
