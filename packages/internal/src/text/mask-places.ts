// Secrets that are known by the place where they stand. Each pattern's first group is what is kept.
// As in mask.ts, every pattern takes linear time.

// `$TOKEN`, `${token}`, `<token>` and `{{ token }}` stand in for a value, but `$up3r` is one.
export const NO_PLACEHOLDER =
  /(?![<{[]|\$(?:[{($]|(?:[A-Za-z]{1,80}\d{0,3}|\d|\w{0,40}_\w{0,40})(?![\w!#%^*$])))/.source;

// A password may hold a slash, but digits and a slash are a port and a path.
const URL_PASSWORD = new RegExp(
  String.raw`(://[^\s:/@[]{0,200}:)${NO_PLACEHOLDER}(?:[^\s/]{1,200}|(?!\d{0,5}/)[^\s@"']{1,200}(?<!/))(?=@)`,
  "g",
);
const CURL_PASSWORD = new RegExp(
  String.raw`(\bcurl\s[^|;]{0,400}?(?<=\s)(?:-u ?|--user[ =])\\?["']?[^\s:"']{1,200}:)${NO_PLACEHOLDER}[^\s"'\\]+`,
  "g",
);
const AUTHORIZATION =
  /(authorization\\?["']?\s{0,3}[:=]\s{0,3}\\?["']?(?:bearer|basic|token) )[\w.~+/=-]{8}[\w.~+/=-]*/gi;
const BEARER =
  /(\bBearer |\b[Aa]uthorization\\?["']?: \\?["']?)(?=[\w.~+/=-]{0,200}\d)[\w.~+/=-]{16}[\w.~+/=-]*/g;

const after = (place: string, secret: string, flags = "g"): RegExp =>
  new RegExp(`(${place})${NO_PLACEHOLDER}${secret}`, flags);

const QUOTE = /\\?["']/.source;
const IN_QUOTES = /(?:(?<=')[^'\n]{1,200}(?=')|(?<=")[^"\\\n]{1,200}(?=\\?"))/.source;
const SHELL_WORD = `(?:${IN_QUOTES}|${/(?!-)[^\s"'`\\;|]+/.source})`;

// The same letter means a port or a folder to other programs, so each flag goes with its program.
const PASSWORD_FLAGS = [
  ["mysql(?:dump|admin|import|sh)?|mariadb(?:-dump)?|7z", "-p"],
  ["(?:docker|podman|nerdctl|registry|az|oc|cf) login|mongo(?:sh|dump|restore|export)?", "-p[ =]"],
  ["redis-cli|valkey-cli", "(?:-a|--pass) "],
  ["sqlcmd|bcp|zip|unzip|mosquitto_[ps]ub", "-P "],
  ["ldap(?:search|add|modify|delete)", "-w "],
  ["keytool|jarsigner", "-(?:store|key)pass "],
  ["openssl", "pass:"],
].map(([program, flag]) =>
  after(
    String.raw`\b(?:${program})\s(?:[^|;&\n]|(?<=\\)\n){0,300}?(?<=\s)${flag}(?:${QUOTE})?`,
    SHELL_WORD,
  ),
);

// A bare "pass" is as often a test's verdict, and "PWD" is the working folder.
const OWNER =
  "db|database|mysql|pg|postgres|redis|mongo|smtp|mail|ftp|ssh|ldap|proxy|admin|root|user|auth";
const PASSWORD = `(?:passw(?:or)?d|passphrase|(?:${OWNER})[_.-]?(?:pass|pwd|pw))`;
const ANY_NAME = String.raw`[\w.:-]{0,40}(?:${PASSWORD}|secret|token|(?:api|access|secret)[_-]?key)`;
// What code and messages put after such a name.
const NO_KEYWORD =
  /(?!(?:str|string|text|bytes|any|int|bool|char|true|false|null|nil|none|yes|no|ok|undefined|\*+|\.+|[|>][+-]?)(?![^\s"',;]))/
    .source;

// These commands and settings put only a space between a name and its value.
const BEFORE_A_SPACE = [
  String.raw`(?:\bsetx|\bsetenv|^ENV|\bconfig(?:ure)? set) ${ANY_NAME}`,
  "^requirepass",
  String.raw`\bsecret set \w{1,80} (?:--body|-b)`,
  String.raw`\bConvertTo-SecureString(?= ${QUOTE})`,
];

const SETTINGS = [
  // A password may be short, where its place leaves no doubt that it is a value.
  after(
    String.raw`${PASSWORD}(?:${QUOTE})?[ \t]{0,3}(?:=>|[:=])[ \t]{0,3}${QUOTE}`,
    `(?![\\s,;)+])${NO_KEYWORD}${IN_QUOTES}`,
    "gi",
  ),
  after(
    String.raw`(?:PASSW(?:OR)?D|PASSPHRASE|_PASS|[A-Z]_PWD|--passw(?:or)?d|--passphrase)=`,
    `${NO_KEYWORD}(?!process\\.env|[\\w.]{1,80}[([<])${/[^\s"'`\\]+/.source}`,
  ),
  after(
    String.raw`^[ \t]{0,24}[\w.-]{0,40}${PASSWORD}(?:=|: {1,24})`,
    String.raw`${NO_KEYWORD}[\w!@#%^*+-]{1,5}(?=\r?$)`,
    "gim",
  ),
  after(
    String.raw`(?:passphrase|(?:${OWNER})[_.-](?:pass|pwd|pw))(?:=|: {1,24})`,
    String.raw`${NO_KEYWORD}(?![a-z_]{1,40}\.[a-z_])[\w!@#%^*+$./-]{1,200}(?=\r?$| #|\\n)`,
    "gim",
  ),
  after(
    String.raw`(?:\bsshpass -p ?|--password (?=\S{0,40}[\d"'])|\bmachine \S{1,100}\s{1,9}login \S{1,100}\s{1,9}password )(?:${QUOTE})?`,
    SHELL_WORD,
  ),
  // Connection strings and signed addresses.
  after(
    String.raw`(?:; ?(?:Pwd|PWD|pwd|Password|password)|\bPwd|\b(?:Account|SharedAccess)Key)=`,
    /(?!\/(?:home|Users|tmp)\b)[^\s;"'`\\]+/.source,
  ),
  after("[?&](?:password|passwd|pwd|sig|X-Amz-Signature|X-Goog-Signature)=", /[^\s&"'`\\]+/.source),
  after(String.raw`<${ANY_NAME}>`, String.raw`[^<>\n]{1,200}(?=</${ANY_NAME}>)`, "gi"),
  // A name and its value as two fields, as in .NET's settings, Kubernetes and PHP's define.
  after(String.raw`\b(?:key|name)="${ANY_NAME}" {1,9}value="`, IN_QUOTES, "gi"),
  after(String.raw`\bname: ${ANY_NAME}\r?\n {0,40}value: ["']?`, SHELL_WORD, "gi"),
  after(String.raw`\[${QUOTE}${ANY_NAME}${QUOTE}\] {0,3}= {0,3}${QUOTE}`, IN_QUOTES, "gi"),
  after(`(?:${BEFORE_A_SPACE.join("|")}) (?:${QUOTE})?`, SHELL_WORD, "gim"),
  after(
    String.raw`\becho (?:-n )?(?=[^|\n]{1,200}\|[^|\n]{1,200}--password-stdin)(?:${QUOTE})?`,
    SHELL_WORD,
  ),
  after(String.raw`\bdefine\( ?["']${ANY_NAME}["'], ?["']`, IN_QUOTES, "gi"),
  after(
    String.raw`\b(?:(?:with|encrypted|login|set) password(?: ?=)?|identified (?:with \w{1,40} )?by) ["']`,
    IN_QUOTES,
    "gi",
  ),
  after(
    String.raw`\b(?:[Cc]ookie|COOKIE)(?:${QUOTE})?: (?:${QUOTE})?(?=[\w.-]{1,80}=[^\s=>])[\w.-]{1,80}=`,
    /[^\r\n"'`\\]+/.source,
  ),
  after(
    String.raw`"auth": ?"|\b_auth ?= ?|\bclient-key-data: `,
    /(?=[A-Za-z+/]{0,80}[\d=])[A-Za-z\d+/]{12}[A-Za-z\d+/=]*/.source,
  ),
  after(
    String.raw`\b[Pp]assword is ["'\x60]?`,
    /(?=[^\s\d]{0,40}\d)[^\s"'`\\]{5}[^\s"'`\\,]*/.source,
  ),
];

// Whoever has such an address can post with it.
const WEBHOOK = after(
  String.raw`hooks\.slack\.com/(?:services|workflows|triggers)/|discord(?:app)?\.com/api/webhooks/|\.webhook\.office\.com/webhookb2/|api\.telegram\.org/bot`,
  /[\w:@/-]{20}[\w:@/-]*/.source,
);

// Most texts have none of these, and one search costs less than all of the patterns.
const SETTING_SIGN = /pass|pw|secret|securestring|token|key|cookie|auth|sig|identified/i;
const FLAG_SIGN = /\s-[pPawsk-]|pass:/;

/** The patterns that may find something in the text. */
export function placesIn(text: string): RegExp[] {
  return [
    URL_PASSWORD,
    CURL_PASSWORD,
    AUTHORIZATION,
    BEARER,
    WEBHOOK,
    ...(FLAG_SIGN.test(text) ? PASSWORD_FLAGS : []),
    ...(SETTING_SIGN.test(text) ? SETTINGS : []),
  ];
}
