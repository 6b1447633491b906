export { type Code, codeOf, MAX_LINE, withParents } from "./code.js";
export { type Definition, definitionAt, definitionIn } from "./definitions.js";
export {
  extensionOf,
  extensionsOf,
  type Family,
  familyOf,
  indentOf,
  isAnnotation,
  isImport,
  kindOf,
  LANGUAGE_NAMES,
  onlyDeclares,
} from "./languages.js";
export { withoutLongStrings } from "./comments.js";
