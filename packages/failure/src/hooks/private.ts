// For Sluice's own CLI alone. These names may change in any release.
export { agentHook } from "./agent-hook.js";
export { AGENT_NAMES, AGENTS } from "./agents.js";
export { eventToAnswer } from "./hook-event.js";
export { missingHooks } from "./missing.js";
