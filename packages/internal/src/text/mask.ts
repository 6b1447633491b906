// Each pattern takes linear time: a repeat is bounded, or it ends the match, or it can start only
// once in a run of its characters. `x{20}x*` stands for `x{20,}`, on which V8 runs out of stack.
import { NO_PLACEHOLDER, placesIn } from "./mask-places.js";

export const MASK = "[REDACTED]";

// Credentials that announce themselves with a prefix.
const TOKEN_FORMS = [
  // Words joined by hyphens can start with "sk-" too, but have no digit or capital.
  /sk-(?=[\w-]{0,60}[A-Z\d])[\w-]{20}[\w-]*/,
  /(?:[sr]k_(?:live|test)|whsec)_\w{16}\w*/,
  /(?:gh[pousr]|github_pat)_\w{20}\w*/,
  /(?:npm|hf|gsk)_[A-Za-z\d]{30}[A-Za-z\d]*/,
  /(?:glpat-|GOCSPX-|pypi-AgE|AIza)[\w-]{20}[\w-]*/,
  /(?:do[opr]_v1_|shp(?:at|ca|pa|ss)_|lin_api_|xai-|pplx-|r8_|sbp_|ntn_)[A-Za-z\d]{30}[A-Za-z\d]*/,
  /(?:dckr_pat_|glrt-|glsa_|hvs\.|sntry[su]_|ATATT3|AGE-SECRET-KEY-1)[\w=-]{20}[\w=-]*/,
  /SG\.[\w-]{22}\.[\w-]{20}[\w-]*/,
  /(?:AKIA|ASIA)[A-Z\d]{16}\b/,
  /ya29\.[\w.-]{20}[\w.-]*/,
  /(?:xox[abeprs]|xapp)-[\w-]{10}[\w-]*/,
  /(?<!-)eyJ[\w-]{8}[\w-]*\.[\w-]{8}[\w-]*\.[\w-]*/,
];
// In JSON text a token can follow `\n`, and in terminal output a colour code.
const KNOWN_TOKEN = new RegExp(
  String.raw`(\b|\\[nrt]|\[[\d;]{1,12}m)(?:${TOKEN_FORMS.map((form) => form.source).join("|")})`,
  "g",
);

const KEY_START = /-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----/.source;
// Code that handles keys names the first line too, so some of the body must follow it.
const BODY_FOLLOWS = /(?=[\s\S]{0,200}?[A-Za-z\d+/]{60}|(?:[\r\n]|\\[nr]){1,4}[A-Za-z\d+/]{4})/
  .source;
const TO_KEY_END = /[\s\S]*?(?:-----END [A-Z ]{0,60}-----|$)/.source;
const PRIVATE_KEY = new RegExp(KEY_START + BODY_FOLLOWS + TO_KEY_END, "g");

// These are a count of a model's tokens, and the word at which a parser stopped.
const NO_COUNT =
  /(?!(?<=(?:MAX|MIN|NUM|TOTAL|INPUT|OUTPUT)[_-]?TOKEN)["']?\s{0,3}[:=]\s{0,3}\d{1,9}\b)/.source;
const NO_WORD =
  /(?!(?<=(?:expected|invalid|illegal|unknown) token): ["'`]?[a-z]{1,15}(?![\w.+/=-]))/.source;
const NAME = `(?:secret|token${NO_COUNT}${NO_WORD}|passw(?:or)?d|(?:api|access|secret|private)[_-]?key)`;
// A name may end a quoted question, and Markdown may set it or its value in bold or as code.
const NAME_END = /(?:\??\\?["']|`|\*\*)?/.source;
const ASSIGNS = NAME_END + /[ \t]{0,24}(?::=|=>|[:=])(?:\*\*)?[ \t]{0,24}`?/.source;
const QUOTED_VALUE = new RegExp(
  String.raw`(${NAME}${ASSIGNS}(\\?["']))${NO_PLACEHOLDER}(?![\s,;)])(?:(?!\2).){6,200}(?=\2)`,
  "gi",
);
const BARE_VALUE = new RegExp(
  String.raw`(${NAME}${ASSIGNS}(\\?["'])?|--${NAME} )${NO_PLACEHOLDER}(?![\w.]{1,80}[([<])([^\s"'\x60\\,;&]{6}[^\s"'\x60\\,;&]*)`,
  "gi",
);
// In `.env` and YAML files, all that follows such a name is the secret. Many a `_KEY` is none.
const NO_COLUMN = /(?<!(?:PRIMARY|FOREIGN|UNIQUE|SORT|PARTITION|RANGE|INDEX|ROUTING)_KEY)/.source;
const VARIABLE_NAME = String.raw`((?:SECRET|TOKEN${NO_COUNT}|PASSW(?:OR)?D|_PASS)(?:=|: )|_KEY${NO_COLUMN}(?:_BASE)?(?:=|: )(?=["']?\S{16}))`;
// Here letter case is known, and the name of a variable does not mix it.
const NO_VARIABLE = /(?![<{[]|\$(?:[{($]|(?:[A-Z\d_]{1,80}|[a-z_]{1,80})(?![\w!#%^*$])))/.source;
const NO_CODE = NO_VARIABLE + /(?!process\.env|string\b|[\w.]{1,80}[([<])/.source;
const VARIABLE_VALUE = /[^\s"'`\\]{6}[^\s"'`\\]*/.source;
const VARIABLE = new RegExp(`${VARIABLE_NAME}(["']?)${NO_CODE}${VARIABLE_VALUE}`, "g");
const SECRET_NAME = new RegExp(NAME, "i");
// People choose plain words as passwords. In YAML such a word ends its line, and in code a type does.
const NO_TYPE_OR_VERDICT =
  /(?!(?:string|boolean|number|undefined|unknown|required|optional|password|incorrect|invalid|missing|expired)\b)/
    .source;
const WORD_PASSWORD = new RegExp(
  String.raw`([Pp]assw(?:or)?d: {1,24})${NO_TYPE_OR_VERDICT}[a-z-]{6,200}(?=$|\\n| #)`,
  "gm",
);

/** Replaces keys, tokens and passwords with `[REDACTED]`. It knows common forms, not all. */
export function maskSecrets(text: string): string {
  const known = text.replace(PRIVATE_KEY, MASK).replace(KNOWN_TOKEN, `$1${MASK}`);
  const masked = placesIn(known).reduce((rest, place) => rest.replace(place, `$1${MASK}`), known);
  if (!SECRET_NAME.test(masked)) return masked.replace(VARIABLE, `$1$2${MASK}`);
  return masked
    .replace(QUOTED_VALUE, `$1${MASK}`)
    .replace(WORD_PASSWORD, `$1${MASK}`)
    .replace(VARIABLE, `$1$2${MASK}`)
    .replace(BARE_VALUE, (whole, name: string, quote: string | undefined, value: string) =>
      quote !== undefined || isLiteral(name, value) ? name + MASK : whole,
    );
}

// Source code assigns to these names all the time: `token: string`, `secret = config.secret`.
function isLiteral(name: string, value: string): boolean {
  if (/^(?:Big)?(?:Uint|Int|Float)\d+Array/.test(value)) return false;
  // `config.secret` is code, but a dot also stands in some tokens.
  if (/^[A-Za-z_]+\??\.[A-Za-z_]/.test(value)) return /[a-z]\d\d|\d[a-z]/.test(value);
  if (/\d/.test(value)) return true;
  const isEnvironmentVariable = /^[A-Z_]+=$/.test(name);
  const passesItsNamesake = SECRET_NAME.test(value) && /^[a-z_]+\)*$/.test(value);
  return isEnvironmentVariable || (/^passw\w+=$/i.test(name) && !passesItsNamesake);
}
