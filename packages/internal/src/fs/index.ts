export { writeFileAtomic } from "./atomic-write.js";
export { confine } from "./confine.js";
export { decodeForDisplay, decodeText, encodingOf, isBinary } from "./decode.js";
export { checkoutOf, gitFolders, repositoryOf } from "./git-folders.js";
export { holds, realOrSame } from "./paths.js";
export { openTextFile, type TextFile } from "./text-file.js";
