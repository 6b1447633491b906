// What one line of a log says about a failure. The signals are those of common tools in general.
// oxlint-disable no-control-regex -- a log is full of terminal codes
import { withoutColours } from "../colours.js";

const RED = /\x1b\[(?:\d+;)*(?:31|91|41|101)(?:;\d+)*m/;
// Some runners write the escape character out.
const SPELT_COLOUR = /\^\[\[[\d;]*m/g;
const TIMESTAMP =
  /^\uFEFF?\[?(?:\d{4}[-/]\d\d[-/]\d\d[T ])?\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?\]?(?: |$)/;
const FOLD_MARKER =
  /^(?:travis_(?:fold|time):\S*|section_(?:start|end):\S*|##\[endgroup\]|::endgroup::)$/;

const IN_OTHER_LANGUAGES =
  /(?:Fehler|FEHLER|[Ee]rreur|ERREUR|[Ee]rrore|ERRO|[Ff]out|[Bb]łąd|[Оо]шибка|ОШИБКА|エラー|错误|錯誤|오류) ?[:：!]/;

const STRONG = anyOf(
  /(?<!::)\b(?:[Ee]rror|ERROR|[Ff]atal|FATAL|panic|[Ff]ailures?)(?:\[\w+\]| [A-Z]+\d+)?[:!]/,
  /\b(?:ERROR|FATAL|FAIL|FAILED|FAILURES?|ERR!|CRITICAL)(?![\w-])/,
  /^\W{0,6}(?:\d+:\d+\s+)?[Ee]rror\s|\[error\]|^\s*::error\b|level=(?:error|fatal)/,
  /\w(?:Error|Exception)(?::|$| in | at )|^Traceback |panicked at|^Caused by/,
  /^\s*(?:not ok\b|[✖✗✘×✕●⨯❌]|\d+\) \S|E {2,}\S)|(?:^\s*|^\S+: )\*\*\* /,
  /[Aa]ssert(?:ion)?\b.{0,40}\bfail|Segmentation fault|core dumped|undefined reference/,
  /^\s*[-+]?\s*(?:[Ee]xpected|[Rr]eceived|[Aa]ctual|[Gg]ot|[Ww]ant)\b.{0,12}[:=]/,
  /\b[1-9]\d* (?:failed|failing|failures?|errors?|problems?|offenses?)\b|\bfail(?:ed|ures)?:? [1-9]/,
  /^(?:\S+ )?(?:Failed|Unable|Could not|Cannot) \w|\*\*\*(?:Failed|Exception|Timeout)/,
  /^\s*\S+\.\w+[:(]\d+(?:[:,]\d+)?\)?:? (?!warning|note)\S/,
  IN_OTHER_LANGUAGES,
);
const REPORT = anyOf(
  /^(?:[^\s"'`]+ ){0,4}[[(<]?(?:ERROR|FATAL|CRITICAL|FAILED|PANIC)\b/,
  /^(?:[^\s"'`]*[^\s"'`a-z] ){0,3}[[(<]?(?:[Ee]rror|[Ff]atal|panic|\w+(?:Error|Exception))(?:\[\w+\]| [A-Z]+\d+)?(?::| -|>)/,
  /^[\w.-]+: (?:[Cc]an(?:not|'t) |[Cc]ould not |[Uu]nable to |.*(?:No such file|[Pp]ermission denied|not found$|unexpectedly|refused$))/,
  /^\s*not ok \d|^Traceback |Segmentation fault|\bE(?:NOENT|ACCES|CONNREFUSED|NOSPC): /,
  new RegExp(String.raw`^(?:\S+ ){0,4}[[(<]?${IN_OTHER_LANGUAGES.source}`),
);
const WEAK_WORDS = anyOf(
  /fail(?:ed|ure|s|ing)?|errors?|exception|cannot|can't|could ?n[o']t|unable to|not found|no such/,
  /denied|refused|timed? ?out|missing|invalid|unexpected|undefined|expected|mismatch/,
  /abort(?:ed|ing)?|killed|terminated|exceeded|conflicts?|broken|should|must|unknown/,
);
const WEAK = new RegExp(String.raw`\b(?:${WEAK_WORDS.source})\b`, "i");
const SUCCESS = anyOf(
  /^\s*(?:ok\b|[✓✔√]|(?:--- )?PASS|Passed |\[\s*(?:OK|RUN|PASSED)\s*\]|=== RUN|# Subtest)|(?:\.\.\. ?ok|\bPASSED|\bOK)(?:\s+\[.*\])?$/,
  /^(?!.*\b[1-9]\d* (?:fail|error))(?:.*\b(?:0|no) (?:fail|error)|.*(?:Failures|Errors): 0(?!.*: [1-9].*Skipped))/i,
  /^[\s.*=#>-]{8,}(?:\d+ \/ \d+)?[\s\d%()[\]]*$/,
  /exit(?:ed with| code|ed with code| status):? 0\b/,
  /^\W*(?:INFO\W+)?(?:Download|Install|Compil|Collect|Fetch|Unpack|Select|Prepar|Setting up|Resolv|Get:\d|[Cc]opying|[Cc]hecking|[Cc]reating)/,
);
// A test that is named "no errors" can fail, and so can an installation.
const FAILS_ANYWAY =
  /^\s*(?:not ok\b|[✖✗✘×✕●⨯❌]|\w*Error:|FAIL)|^[^✓✔√]*(?<!\d|^\s*ok .*) (?:failed|FAILED)[.!:]/;
const WARNING = /\bwarn(?:ing)?s?\b|deprecat/i;
// A bare `exit 1` is a line of a script that the runner has echoed, and no report.
const BAD_EXIT =
  /exit(?:ed(?: with)?| with|(?= (?:code|status|value)))(?: (?:exit )?(?:code|status|value))?:? -?[1-9]\d*|non-zero (?:exit|code|status)/i;
const STACK_FRAME = /^\s+(?:at |File "|from |#\d+ )/;

/** The line as a terminal would show it, without a leading timestamp. */
export function visibleText(raw: string): string {
  const bare = withoutColours(raw);
  // A progress bar rewrites its line, and only the last version stays on the screen.
  const last = bare.includes("\r")
    ? (bare.split("\r").findLast((part) => part.trim() !== "") ?? "")
    : bare;
  const text = last.replace(TIMESTAMP, "").replace(SPELT_COLOUR, "").trimEnd();
  return FOLD_MARKER.test(text) ? "" : text;
}

/** From 0 for routine output to about 10 for a line that plainly reports an error. */
export function errorScore(text: string, raw: string): number {
  const start = text.slice(0, 300);
  const isStrong = STRONG.test(start);
  const marks = (isStrong ? 8 : WEAK.test(start) ? 2.5 : 0) + (RED.test(raw) ? 3 : 0);
  if (marks === 0) return 0;
  if (isRoutine(start)) return 0;
  return WARNING.test(start.slice(0, 80)) || STACK_FRAME.test(start) ? marks / 4 : marks;
}

/** Whether a line of any text, in which a word such as "error" may be a topic, reports one. */
export function reportsError(text: string): boolean {
  return REPORT.test(text.slice(0, 300));
}

/** Whether a line reports a step that went well, which explains nothing about its neighbours. */
export function isRoutine(text: string): boolean {
  const start = text.slice(0, 300);
  return SUCCESS.test(start) && !FAILS_ANYWAY.test(start);
}

export function isBadExit(text: string): boolean {
  return BAD_EXIT.test(text.slice(0, 500));
}

export function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join("|"));
}
