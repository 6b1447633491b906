import { distance } from "fastest-levenshtein";

// A name that needs more of its letters changed than this is another word.
const MAX_DIFFERENCE = 1 / 3;

/** Advice for an unknown name. It offers a known one only if the two are close. */
export function suggestName(given: string, known: readonly string[]): string {
  if (known.length === 0) return "Leave it out.";
  const nearest = nearestName(given, known);
  return `${nearest === undefined ? "" : `Did you mean "${nearest}"? `}Known here: ${known.join(", ")}.`;
}

export function nearestName(given: string, known: readonly string[]): string | undefined {
  const [nearest] = known.toSorted((a, b) => difference(given, a) - difference(given, b));
  return nearest !== undefined && difference(given, nearest) <= MAX_DIFFERENCE
    ? nearest
    : undefined;
}

/** From 0 to 1. A whole word of a name, like `jq` of `jq_filter`, is close to it. */
function difference(given: string, known: string): number {
  const [a, b] = [wordsOf(given), wordsOf(known)];
  const [x, y] = [a.join(""), b.join("")];
  const isTransposed =
    x.length === y.length && Array.from(x).sort().join() === Array.from(y).sort().join();
  const relative = distance(x, y) / Math.max(x.length, y.length, 1);
  const isPart = a.every((word) => b.includes(word)) || b.every((word) => a.includes(word));
  return isPart || isTransposed ? relative * MAX_DIFFERENCE : relative;
}

function wordsOf(name: string): string[] {
  return name.split(/[-_. ]|(?<=[a-z])(?=[A-Z])/).map((word) => word.toLowerCase());
}
