/** Writes to stderr, or to the log of a runtime that has no such stream. */
export function logError(text: string): void {
  // oxlint-disable-next-line no-console -- only stdout would break a server on stdio
  console.error(`sluice: ${text}`);
}
