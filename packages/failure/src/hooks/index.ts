export { agentHook } from "./agent-hook.js";
export type { AgentName } from "./agents.js";
export { type HookChange, installHooks, uninstallHooks } from "./install.js";
