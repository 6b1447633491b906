// The core cannot wait for an import, and most calls need none of its libraries. So the first use of
// a library throws, and `withLibraries` at the edge loads it and runs the work again.
import { loadPatternCompiler, type PatternCompiler } from "@mcp-sluice/internal/text";

export class NotLoaded extends Error {
  readonly loading: Promise<unknown>;

  constructor(loading: Promise<unknown>) {
    super("A library is still loading.");
    this.loading = loading;
  }
}

/** Returns a function that gives the library, or throws `NotLoaded`. */
export function onFirstUse<Library>(load: () => Promise<Library>): () => Library {
  let library: Library | undefined;
  return () => {
    if (library !== undefined) return library;
    throw new NotLoaded(load().then((loaded) => (library = loaded)));
  };
}

export const patternCompiler: () => PatternCompiler =
  /* @__PURE__ */ onFirstUse(loadPatternCompiler);
