export { heapLimit } from "./heap.js";
export { logError } from "./log.js";
export { pace } from "./pace.js";
export { signalTree } from "./tree.js";
export { GitFailed, runGit } from "./git.js";
export { type ProcessOptions, runCommand } from "./run.js";
