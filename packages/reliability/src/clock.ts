// setTimeout fires at once when given more.
export const MAX_TIMER_MS = 2 ** 31 - 1;

/** The time that one call has left. */
export interface Clock {
  /** Gives the call its whole time again. */
  reset(): void;
  /** Stops the clock until this work has settled, as while a person is asked something. */
  pauseFor<Result>(work: Promise<Result>): Promise<Result>;
}

/** The clock stands still until `start`, so that work which is done at once costs no timer. */
export function createClock(ms: number): Clock & { start(ring: () => void): void; stop(): void } {
  let timer: NodeJS.Timeout | undefined;
  let onEnd: (() => void) | undefined;
  let [left, since, pauses] = [ms, 0, 0];

  function stand(): void {
    if (timer) left -= performance.now() - since;
    clearTimeout(timer);
    timer = undefined;
  }
  function run(): void {
    if (!onEnd || pauses > 0) return;
    since = performance.now();
    timer = setTimeout(onEnd, Math.min(left, MAX_TIMER_MS));
  }

  return {
    start(ring) {
      onEnd = ring;
      run();
    },
    stop() {
      onEnd = undefined;
      stand();
    },
    reset() {
      stand();
      left = ms;
      run();
    },
    pauseFor(work) {
      pauses++;
      stand();
      return work.finally(() => {
        pauses--;
        run();
      });
    },
  };
}
