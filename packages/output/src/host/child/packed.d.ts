// The module `#child`: the child's whole program, which scripts/build-child.mjs makes of main.ts.
declare const source: string;
export default source;
