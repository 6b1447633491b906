// Masks secrets in what is not one whole text: a value with keys, and a stream.
import { stripVTControlCharacters } from "node:util";
import { MASK, maskSecrets } from "./mask.js";

const SECRET_WORDS = [
  "secrets?",
  "token|(?:access|refresh|auth|api)_?tokens",
  "_pwd|passw(?:or)?ds?|passphrase",
  "credentials?|authorization|cookies?",
  "(?:api|access|private)[_-]?keys?",
];
const SECRET_WORD = new RegExp(`(${SECRET_WORDS.join("|")})(?![a-z])`);
const COUNT_WORD = /(?<![a-z])(?:max|min|num|total|count|limit|budget|input|output)(?![a-z])/;
const PLACEHOLDER = /^(?:\$\{?[A-Z_]+\}?|<[A-Za-z_ -]*>|\{\{.*\}\})?$/;
const KEY_MARK = /-----(BEGIN|END) [A-Z ]{0,30}PRIVATE KEY/g;
// A key's lines may be indented or follow a log's prefix, and its last line may be short.
const KEY_BODY = /[A-Za-z\d+/]{40}|^\s*[A-Za-z\d+/]+=*\s*$|[A-Za-z\d+/]=\s*$/;
// No private key is longer, so a text that only names its first line is not masked for ever.
const MAX_KEY_LINES = 200;

/** Whether a field's value is a secret. A password looks like any word, unless it is seen with its key. */
export function isSecretField(key: string, value: unknown): boolean {
  const name = key.replace(/(?<=[a-z])(?=[A-Z])/g, "_").toLowerCase();
  const [, word] = SECRET_WORD.exec(name) ?? [];
  if (typeof value === "string" && PLACEHOLDER.test(value)) return false;
  if (typeof value === "number" && word === "token" && COUNT_WORD.test(name)) return false;
  if (word) return value !== null && value !== undefined && typeof value !== "boolean";
  return typeof value === "string" && /_KEY(?:_BASE)?$/.test(key) && isMaskedAfter(key, value);
}

function isMaskedAfter(key: string, value: string): boolean {
  return maskSecrets(`${key}=${value}`).startsWith(`${key}=${MASK}`);
}

/**
 * Returns a function to call with each piece of a stream, cut at line ends. It gives the piece without
 * secrets and terminal codes, also where a private key began in an earlier piece.
 */
export function createStreamMask(): (piece: string) => string {
  let keyLinesLeft = 0;
  const maskKeyLine = (line: string): string => {
    if (line.includes("-----END ")) keyLinesLeft = 0;
    return keyLinesLeft-- > 0 && KEY_BODY.test(line) ? MASK : line;
  };
  return (piece) => {
    const text = stripVTControlCharacters(piece);
    const rest = keyLinesLeft > 0 ? text.split("\n").map(maskKeyLine).join("\n") : text;
    const lastMark = [...text.matchAll(KEY_MARK)].at(-1)?.[1];
    if (lastMark) keyLinesLeft = lastMark === "BEGIN" ? MAX_KEY_LINES : 0;
    return maskSecrets(rest);
  };
}
