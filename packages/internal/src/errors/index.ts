export { holders, httpStatus, refusalError, retryAfterMs } from "./http.js";
export { NEVER_CONNECTED } from "./network.js";
export { errorCode, errorMessage, errorStack, ifMissing } from "./thrown.js";
export {
  type ErrorBody,
  type ErrorResult,
  ToolError,
  type ToolErrorOptions,
} from "./tool-error.js";
