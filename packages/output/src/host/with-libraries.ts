import { NotLoaded } from "../contract/library.js";

/** Runs work of the core, and again each time that it turns out to need a library. */
export async function withLibraries<Value>(work: () => Value): Promise<Value> {
  for (;;) {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof NotLoaded)) throw error;
      await error.loading;
    }
  }
}
