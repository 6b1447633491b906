import { MASK, maskSecrets } from "./mask.js";
import { createStreamMask } from "./mask-data.js";

// An excerpt may begin inside a private key, where only a line's shape tells what it is.
const KEY_LINE = /^[\s"'`]*(?=.*[a-z])(?=.*[A-Z])[A-Za-z\d+/]{64,76}(?:\\n)?[\s"'`+,\\]*$/;

/** The lines of an excerpt or a diff without their secrets. Their number stays, so that line numbers hold. */
export function maskLines(lines: readonly string[]): string[] {
  const mask = createStreamMask();
  const each = lines.map((line) => (line.length < 200 && KEY_LINE.test(line) ? MASK : mask(line)));
  // A secret's name may stand on the line above it.
  const together = maskSecrets(each.join("\n")).split("\n");
  return together.length === each.length ? together : each;
}
