// For Sluice's other packages alone. These names may change in any release.
export { answerTyped } from "./answer-typed.js";
export { type Answer, toResult } from "./contract/answer.js";
export { forClient } from "./contract/for-client.js";
export { anyGiven } from "./contract/params.js";
export type { CallOptions } from "./contract/options.js";
export { sizeOf } from "./result/size.js";
export { answerError } from "./filter-error.js";
export { answerWith, wantsOf } from "./filter-output.js";
export { READ_TOOL_META } from "./listing.js";
export { splitNotice } from "./page/render.js";
export { answerFromStore } from "./read-result.js";
export { forCaller } from "./host/stores/results.js";
export { resultsToDrop } from "./host/stores/shares.js";
export { outputStage } from "./transport/output-stage.js";
export { shownLog } from "./transport/shown.js";
export { refusalOfWrite } from "./transport/write-back.js";
