// Encoders wrap their lines at 60 to 76 characters.
const MIN_WRAPPED_LINE = 60;
const SAMPLE_LENGTH = 1000;

const RUN_START = /(?<![\w+/-])[\w+/-]{60}/g;
const LINE = /[\w+/-]*={0,2}/y;
const LINE_END = /\r?\n/y;

/** Each run of base64, wrapped or not, that has at least `minLength` characters. */
export function* base64Runs(
  text: string,
  minLength: number,
  startsBefore = text.length,
): Generator<{ start: number; end: number }> {
  const starts = new RegExp(RUN_START);
  const head = text.slice(0, startsBefore + MIN_WRAPPED_LINE);
  for (let match = starts.exec(head); match; match = starts.exec(head)) {
    const [start, end] = [match.index, endOfRun(text, match.index)];
    const sample = text.slice(start, Math.min(end, start + SAMPLE_LENGTH));
    if (end - start >= minLength && looksEncoded(sample)) yield { start, end };
    starts.lastIndex = end;
  }
}

function endOfRun(text: string, start: number): number {
  const endOf = (pattern: RegExp, from: number): number => {
    pattern.lastIndex = from;
    return pattern.test(text) ? pattern.lastIndex : from;
  };
  let end = endOf(LINE, start);
  while (text[end - 1] !== "=") {
    const nextStart = endOf(LINE_END, end);
    const nextEnd = endOf(LINE, nextStart);
    // A short line may be a word that follows the run, unless it ends in padding.
    const isPart = nextEnd - nextStart >= MIN_WRAPPED_LINE || text[nextEnd - 1] === "=";
    if (nextStart === end || !isPart) break;
    end = nextEnd;
  }
  return end;
}

/** Paths, hashes in hex and repeated letters use the same alphabet, but not this mix of cases. */
function looksEncoded(sample: string): boolean {
  return sample.replace(/[^A-Z]/g, "").length >= sample.length / 5 && /[a-z]/.test(sample);
}
