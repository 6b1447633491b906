// For Sluice's other packages alone. These names may change in any release.
export { type Answer, toResult } from "./core/answer.js";
export { anyGiven } from "./core/params.js";
export { answerError } from "./filter-error.js";
export { answerWith, wantsOf } from "./filter-output.js";
export { splitNotice } from "./page/render.js";
export { answerFromStore } from "./read-result.js";
export { outputStage } from "./transport/output-stage.js";
export { forClient } from "./core/for-client.js";
export { READ_TOOL_META } from "./listing.js";
