import { characterBoundary, createStreamMask } from "@mcp-sluice/internal/text";

const BATCH = 2 ** 16;
const KEPT_AT_EACH_END = 2 ** 20;

interface Output {
  onStdout: (text: string) => void;
  onStderr: (text: string) => void;
  /** All of stdout, then all of stderr. Interleaving them could split a secret. */
  text: () => string;
}

/** Collects a command's output, masked and without colours, in bounded memory. */
export function collectOutput(): Output {
  const [stdout, stderr] = [collectStream(), collectStream()];
  return {
    onStdout: stdout.add,
    onStderr: stderr.add,
    text: () => [stdout.end(), stderr.end()].filter(Boolean).join("\n"),
  };
}

/** The start and the end of a text, which is where tools put the first error and the summary. */
export function excerpt(text: string, atEachEnd: number): string {
  if (text.length <= 2 * atEachEnd) return text;
  const head = text.slice(0, characterBoundary(text, atEachEnd));
  const tail = text.slice(characterBoundary(text, text.length - atEachEnd));
  return head + gap(text.length - head.length - tail.length) + tail;
}

function collectStream(): { add: (text: string) => void; end: () => string } {
  let [unmasked, head, tail] = ["", "", ""];
  let dropped = 0;
  const mask = createStreamMask();

  function keep(length: number): void {
    const masked = mask(unmasked.slice(0, length));
    unmasked = unmasked.slice(length);
    if (head.length < KEPT_AT_EACH_END) head += masked;
    else tail += masked;
    if (tail.length < 2 * KEPT_AT_EACH_END) return;
    const excess = characterBoundary(tail, tail.length - KEPT_AT_EACH_END);
    dropped += excess;
    tail = tail.slice(excess);
  }
  return {
    add(text) {
      unmasked += text;
      if (unmasked.length > 2 * BATCH) keep(batchEnd(unmasked));
    },
    end() {
      keep(unmasked.length);
      return (head + (dropped > 0 ? gap(dropped) : "") + tail).trimEnd();
    },
  };
}

/** A place near the end that is inside no word: the start of a line, or else of a word. */
function batchEnd(text: string): number {
  const places = [text.lastIndexOf("\n") + 1, text.lastIndexOf(" ") + 1];
  return places.find((place) => place > text.length - BATCH) ?? text.length;
}

function gap(characters: number): string {
  return `\n[${characters} characters left out]\n`;
}
