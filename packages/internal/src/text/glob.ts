/** A test of names against patterns, in which `*` is any text and `?` any one character. */
export function matchesAny(patterns: readonly string[]): (name: string) => boolean {
  const sources = patterns.map((pattern) =>
    pattern.replace(/\*+|\W/g, (part) => {
      if (part.startsWith("*")) return ".*";
      return part === "?" ? "." : `\\${part}`;
    }),
  );
  const expression = new RegExp(`^(?:${sources.join("|")})$`, "is");
  return (name) => patterns.length > 0 && expression.test(name);
}
