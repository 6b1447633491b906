export { heapLimit } from "./heap.js";
export { logError } from "./log.js";
export { pace } from "./pace.js";
export { signalTree } from "./tree.js";
