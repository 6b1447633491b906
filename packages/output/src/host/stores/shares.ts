// Decides which results a full store drops, so that no caller can push out another's.

// Freeing a tenth more than is needed spares the next writes this work.
const SHARE_KEPT = 0.9;

export interface Holding {
  owner: string;
  bytes: number;
}

export interface Capacity {
  bytes: number;
  results: number;
}

/**
 * The results to drop so that one more fits. `older` is in the order of storing. Whoever holds the
 * most loses their oldest, and the new result is refused if it would be the one to go.
 */
export function resultsToDrop<Entry extends Holding>(
  older: readonly Entry[],
  added: Holding,
  capacity: Capacity,
): Entry[] {
  const limits = [
    { most: capacity.bytes, unit: "bytes", weigh: ({ bytes }: Holding) => bytes },
    { most: capacity.results, unit: "results", weigh: () => 1 },
  ];
  const dropped = new Set<Entry>();
  for (const { most, unit, weigh } of limits) {
    const kept = older.filter((entry) => !dropped.has(entry));
    let total = kept.reduce((sum, entry) => sum + weigh(entry), weigh(added));
    if (total <= most) continue;

    const shares = new Map([[added.owner, { weight: weigh(added), newestFirst: Array<Entry>() }]]);
    for (const entry of kept.toReversed()) {
      const share = shares.get(entry.owner) ?? { weight: 0, newestFirst: [] };
      share.weight += weigh(entry);
      share.newestFirst.push(entry);
      shares.set(entry.owner, share);
    }
    while (total > most * SHARE_KEPT) {
      const largest = [...shares.values()].reduce((a, b) => (b.weight >= a.weight ? b : a));
      const oldest = largest.newestFirst.pop();
      if (!oldest) break;
      dropped.add(oldest);
      largest.weight -= weigh(oldest);
      total -= weigh(oldest);
    }
    if (total > most) {
      const part = weigh(added) > most ? "" : "your share of ";
      throw new Error(`it is larger than ${part}the store's limit of ${most} ${unit}`);
    }
  }
  return [...dropped];
}
