export { logError } from "./log.js";
export { pace, visitEach } from "./pace.js";
export { signalTree } from "./tree.js";
