export { CLIENT_NAMES, clientNamed, clientsNamed, type NewServer } from "./clients.js";
export type { Installation } from "./launcher.js";
export { type FilePlan, planUnwrap, planWrap, problemOf } from "./plan.js";
export type { Launch } from "./servers/new-entry.js";
export { SHELL_HOOKS } from "./shell/install.js";
export { readStatus, type Status } from "./status.js";
export type { Step } from "./step.js";
