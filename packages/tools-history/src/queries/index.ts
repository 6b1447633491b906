// All that is loaded at the first call, and not at start-up.
export { createHistory } from "../reader/history.js";
export { listCalls, loadText } from "./call-rows.js";
export { readSession } from "./conversation.js";
export { errorContext } from "./context.js";
export { fileHistory, fileStats } from "./files.js";
export { searchMessages } from "./messages.js";
export { projectState } from "./project-state.js";
export { successfulPrompts } from "./prompt-scores.js";
export { findPrompts } from "./prompts.js";
export { toolSequences } from "./sequences.js";
export { listSessions } from "./sessions.js";
export { sessionStats } from "./stats.js";
export { timeSeries } from "./time-series.js";
export { tokenUsage } from "./usage.js";
