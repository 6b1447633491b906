// The module `#jq-child`, which scripts/build-jq-child.mjs makes of child.ts.
export const source: string;
/** jq's WebAssembly, in base64. */
export const gzippedBinary: string;
