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
export { countLines, lineAt } from "./lines.js";
export { codeBlock, escapeMarkdown, trackFences } from "./markdown.js";
export { MASK, maskSecrets } from "./mask.js";
export {
  compilePattern,
  loadPatternCompiler,
  type Pattern,
  type PatternCompiler,
} from "./pattern.js";
export { type Counted, countTerms, rarity, saturate, termsOf, weighTerms } from "./rank.js";
export { nearestName, suggestName } from "./suggest.js";
export { isSecretFile, isSecretFolder, isSecretPath } from "./secret-files.js";
export { createStreamMask, isSecretField } from "./mask-data.js";
export { maskLines } from "./mask-lines.js";
