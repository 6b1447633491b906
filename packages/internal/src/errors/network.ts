/** The codes of errors that come before any byte was sent, so that even a write did not happen. */
export const NEVER_CONNECTED: ReadonlySet<unknown> = /* @__PURE__ */ new Set([
  "ECONNREFUSED",
  "ENOTFOUND",
  "EAI_AGAIN",
  "UND_ERR_CONNECT_TIMEOUT",
]);
