export { base64Runs } from "./base64.js";
export {
  characterBoundary,
  countCharacters,
  cutToBytes,
  cutToCharacters,
  shortenToBytes,
  TRUNCATION_MARKER,
} from "./cut.js";
export { matchesAny } from "./glob.js";
export { codeBlock, escapeMarkdown, trackFences } from "./markdown.js";
export { MASK, maskSecrets } from "./mask.js";
export { compilePattern, type Pattern } from "./pattern.js";
export { suggestName } from "./suggest.js";
