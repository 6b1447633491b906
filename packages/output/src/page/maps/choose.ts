import { type Budget, isWithin } from "../../contract/budget.js";
import { largestAccepted } from "../largest.js";

// No map has room for more lines than this.
const MAX_LINES = 1000;

/**
 * The lines for as many items as fit: all those of the lowest ranks, and an even spread of the next
 * rank. `write` gets the chosen ones in their own order.
 */
export function linesForBest<Item extends { rank: number }>(
  items: readonly Item[],
  budget: Budget,
  write: (chosen: Item[]) => string[],
): string[] {
  const byRank = new Map<number, number[]>();
  items.forEach(({ rank }, place) => {
    const places = byRank.get(rank);
    if (places) places.push(place);
    else byRank.set(rank, [place]);
  });
  const groups = [...byRank].sort(([a], [b]) => a - b).slice(0, MAX_LINES);
  const list = (count: number): string[] => {
    let left = count;
    const chosen = groups.flatMap(([, places]) => {
      const taken = Math.min(left, places.length);
      left -= taken;
      const step = (places.length - 1) / Math.max(1, taken - 1);
      return Array.from({ length: taken }, (_, index) => places[Math.round(index * step)] ?? 0);
    });
    return write(chosen.sort((a, b) => a - b).flatMap((place) => items.slice(place, place + 1)));
  };
  const most = Math.min(items.length, MAX_LINES);
  return largestAccepted(1, most, list, (lines) => isWithin(budget, lines.join("\n"))) ?? [];
}
