// The module `#jq-child`, which scripts/build-jq-child.mjs makes of child.ts.
declare const program: {
  source: string;
  /** jq's WebAssembly, in base64. */
  gzippedBinary: string;
};
export default program;
