// For Sluice's other packages alone. These names may change in any release.
export { answerTyped } from "./answer-typed.js";
export { type Answer, toResult } from "./core/answer.js";
export { forClient } from "./core/for-client.js";
export { anyGiven } from "./core/params.js";
export { recentResults } from "./core/recent.js";
export { sizeOf } from "./core/size.js";
export { answerError } from "./filter-error.js";
export { answerWith, wantsOf } from "./filter-output.js";
export { READ_TOOL_META } from "./listing.js";
export { splitNotice } from "./page/render.js";
export { answerFromStore } from "./read-result.js";
export { forCaller } from "./stores/results.js";
export { outputStage } from "./transport/output-stage.js";
