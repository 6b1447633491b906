/** An amount for each of `size` ids, most of them zero. Several times faster than a Map. */
export class Tally {
  /** The ids whose amount is above zero. */
  readonly ids: number[] = [];
  private readonly amounts: Float32Array;
  private most = 0;

  constructor(size: number) {
    this.amounts = new Float32Array(size);
  }

  get(id: number): number {
    return this.amounts[id] ?? 0;
  }

  /** From 0 to 1: the amount over the largest one, or over `floor` if that is larger. */
  share(id: number, floor = 0): number {
    return this.most > 0 ? this.get(id) / Math.max(this.most, floor) : 0;
  }

  add(id: number, amount: number): void {
    this.raise(id, this.get(id) + amount);
  }

  /** Sets the amount, if that makes it larger. */
  raise(id: number, amount: number): void {
    const before = this.get(id);
    if (amount <= before) return;
    if (before === 0) this.ids.push(id);
    this.amounts[id] = amount;
    if (amount > this.most) this.most = amount;
  }
}
