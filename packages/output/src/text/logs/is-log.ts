// Tells a log from source code and from a document, and a service's log from a build's.
import { trackFences } from "@mcp-sluice/internal/text";
import { entryOf } from "./entry.js";
import { anyOf, visibleText } from "./signals.js";

const WINDOWS = 8;
const WINDOW_LENGTH = 8000;
const MIN_LINES = 10;
const MIN_COLOURED_LINES = 5;
const END_LENGTH = 1500;

const OUTCOME =
  /exit(?:ed)? (?:with |code |status )+\d+|BUILD (?:FAILED|FAILURE|SUCCESS)|Finished: [A-Z]+|Job (?:failed|succeeded)/
    .source;

// How a runner or a build tool reports the end, in a line that is not indented, quoted or code.
const RUN_ENDS = new RegExp(
  String.raw`^(?![\s/*]|# )[^\n\x60=(]{0,200}(?:${OUTCOME})[^\n\x60;"]{0,30}$`,
  "m",
);

// The stems of the verbs with which a tool says what it is doing, as in "Compiling".
const WORK_VERBS = [
  "Download|Install|Compil|Collect|Fetch|Build|Runn|Unpack|Select|Prepar",
  "Process|Resolv|Receiv|Clon|Link|Generat|Updat|Upload|Extract|Test",
  "[Cc]opy|[Cc]heck|[Cc]reat|[Aa]dd|[Ww]rit|Us|Read|Remov|Start|Scann",
].join("|");

const TOOL_OUTPUT = anyOf(
  /^(?:\$ |\+{1,3} [a-z]|> \S+@\d|##\[|::\w+|travis_|#\d+ [\d[A-Z]|Step \d+\/|-{2,}> |==> |Get:\d|remote: |(?:npm|yarn|make)\b.{0,4}[: ])/,
  new RegExp(String.raw`^\s*(?:-- |\* )?(?:${WORK_VERBS})(?:ing|ed)\b(?!.*[a-z][.,:]$)`),
  /^\s*(?:(?:not )?ok \d*\s|# Subtest: |duration_ms: |[✓✔√✖✗✕●]|(?:--- )?(?:PASS|FAIL|SKIP)\b|=== RUN)/,
  /^\s*(?:\[ *(?:\d+%|\d+\/\d+|OK|RUN) *\]|Setting up |Requirement already|Successfully )/,
  /(?:\.\.\. ?(?:ok|done|yes|no)|\bPASSED|\bFAILED|\[ *\d+%\]|\(\d[\d.]* ?m?s\)|\b(?:in|took) \d[\d.]* ?(?:ms|s|secs?|seconds)\.?)$/,
  /^\s+at \S.*[:(]\d+\)?$|^\s*File ".*", line \d+|^\S+\.\w+:\d+(?::\d+)?: |^(?:[Ww]arning|[Ee]rror|info|warn)\b[: ]|exited with \d|exit code \d/,
);
const LEVEL =
  /^.{0,40}?(?:\[(?:INFO|WARN|WARNING|ERROR|DEBUG|TRACE|info|warn|error|debug) ?\]|\b(?:INFO|WARN|DEBUG|ERROR)[: ]|\blevel=\w)/;
const RUNNER_MARK =
  /##\[(?:group|error|section)\]|travis_(?:fold|time)|section_start:|\[Pipeline\]/;
const SOURCE = anyOf(
  /[;{]$|^\s*(?:[})\]]+[,;]?$|\/\/|\/?\*+(?: @|\/|$)|<\/?[a-z]+[ >])/,
  /^\s*(?:import|export|from|def|class|function|const|let|var|return|if|elif|for|func|fn|pub|package|self\.\w+|#include|#define)[ (]/,
);
const DOCUMENT = /^#{1,6} [A-Z\d[`].*[^.]$|^\s*[-*] .*(?:\]\(|`|\*\*)|^\.\. \S|^(?:diff --git|@@) /;

export function logKindOf(text: string): "build log" | "service log" | undefined {
  let [lines, atMargin, timed, coloured, levelled, output, written] = [0, 0, 0, 0, 0, 0, 0];
  let timedWithLevel = 0;
  let isRun = RUN_ENDS.test(text.slice(-END_LENGTH));
  for (const window of windowsOf(text)) {
    const isCode = trackFences();
    for (const raw of window) {
      const line = visibleText(raw).slice(0, 300);
      if (line === "") continue;
      lines++;
      isRun ||=
        RUNNER_MARK.test(raw.slice(0, 60)) && !/["'`/]/.test(raw.slice(0, raw.search(RUNNER_MARK)));
      if (!/^\s/.test(raw)) atMargin++;
      if (raw.includes("\x1b[")) coloured++;
      // A document may quote any amount of a tool's output.
      if (isCode(line)) written++;
      else if (TOOL_OUTPUT.test(line)) output += Number(!/^\s+at /.test(raw) || timed === 0);
      else if (LEVEL.test(line)) levelled++;
      else if (SOURCE.test(line) || DOCUMENT.test(line)) written++;
      // A row of a table may hold a time too, but not before words that are parted by spaces.
      const { time, level } = /^[{|]/.test(raw) ? {} : entryOf(raw.slice(0, 400));
      if (time) timed++;
      if (time && level) timedWithLevel++;
    }
  }
  if (lines < MIN_LINES) return undefined;
  if (timed > atMargin / 2 && timed > lines / 20) {
    const isLikeTools = output >= lines / 5 && timedWithLevel < timed * 0.9;
    return isRun || isLikeTools ? "build log" : "service log";
  }
  if (!isRun && levelled > lines / 2 && output < lines / 10) return "service log";
  if (Math.max(timed, coloured) > lines / 4) return "build log";
  // What a program prints in a log may look like anything, so a little is enough with a plain sign.
  const reports = output + levelled;
  const isBuild =
    isRun || coloured >= MIN_COLOURED_LINES
      ? reports >= lines / 100 || (isRun && written < lines / 100)
      : reports >= lines / 10 && reports > written * 1.5;
  return isBuild ? "build log" : undefined;
}

/** Whole lines from places that are spread over the text, its start and its end among them. */
function windowsOf(text: string): string[][] {
  if (text.length <= WINDOWS * WINDOW_LENGTH) return [text.split("\n")];
  const step = (text.length - WINDOW_LENGTH) / (WINDOWS - 1);
  return Array.from({ length: WINDOWS }, (_, index) =>
    text
      .slice(index * step, index * step + WINDOW_LENGTH)
      .split("\n")
      .slice(1, -1),
  );
}
