export { agentHook } from "./agent-hook.js";
export type { AgentName } from "./agents.js";
export { type HookChange, type HookOptions, installHooks, uninstallHooks } from "./install.js";
