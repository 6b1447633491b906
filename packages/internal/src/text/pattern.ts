import { errorMessage } from "../errors/thrown.js";
import { ToolError } from "../errors/tool-error.js";

const MAX_PATTERN_BYTES = 16 * 1024;

export interface Pattern {
  /** A bound on the steps that matching takes for each character. */
  programSize(): number;
  test(text: string): boolean;
  groupCount(): number;
  matcher(text: string): {
    find(from?: number): boolean;
    start(): number;
    end(): number;
    group(place: number): string | null;
  };
}

/** `parameter` is the name by which an error calls the pattern. */
export type PatternCompiler = (pattern: string, parameter: string) => Pattern;

/** A pattern comes from a model, so it runs on an engine that cannot backtrack. */
export async function loadPatternCompiler(): Promise<PatternCompiler> {
  const { RE2JS } = await import("re2js");
  return (pattern, parameter) => {
    if (Buffer.byteLength(pattern) > MAX_PATTERN_BYTES) {
      throw new ToolError("VALIDATION_ERROR", `${parameter} is longer than the limit of 16 KiB.`, {
        suggestion: "Search for a part of it.",
      });
    }
    try {
      return RE2JS.compile(pattern);
    } catch (error) {
      throw new ToolError("VALIDATION_ERROR", `${parameter} is invalid: ${errorMessage(error)}`, {
        suggestion:
          "Use RE2 syntax, which has no lookaround or backreferences. (?i) ignores case, and .* matches all.",
      });
    }
  };
}

export async function compilePattern(pattern: string, parameter: string): Promise<Pattern> {
  return (await loadPatternCompiler())(pattern, parameter);
}
