// A filter or a pattern can cost far more than its input's size suggests. In a server's own process
// such work is metered, and starts again in the child process once it has taken too long.

// Reading the clock after every step would cost more than most steps do.
const STEPS_BETWEEN_LOOKS = 20_000;
// One piece of work that is this long, some tens of milliseconds, is not even begun.
const MAX_STEPS_AT_ONCE = 1_500_000;

/** Thrown by work that cannot be done in the server's own process. */
export class NeedsChild extends Error {}

export interface Meter {
  /** The steps taken since the clock was last read. */
  steps: number;
  /** By `performance.now`. It is infinite where nobody else is waiting. */
  deadline: number;
}

export function meterFor(milliseconds: number): Meter {
  return { steps: 0, deadline: performance.now() + milliseconds };
}

/** Call this before the work that it counts. */
export function charge(meter: Meter, steps: number): void {
  meter.steps += Math.ceil(steps);
  if (meter.steps < STEPS_BETWEEN_LOOKS) return;
  meter.steps = 0;
  if (meter.deadline === Infinity) return;
  if (steps > MAX_STEPS_AT_ONCE || performance.now() > meter.deadline) throw new NeedsChild();
}
