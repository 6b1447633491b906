export { pace } from "./pace.js";
export { signalTree } from "./tree.js";
