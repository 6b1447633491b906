import { readFileSync } from "node:fs";

const PING_INTERVAL_MS = 20;

export function median(values: number[]): number {
  return quantile(values, 1 / 2);
}

export function quantile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length * share)] ?? Number.NaN;
}

export function mean(values: number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

/** In milliseconds. */
export async function timeOf(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The median time of each. Taking turns gives both the same share of the machine's other work. */
export async function timeInTurns(
  rounds: number,
  first: () => unknown,
  second: () => unknown,
): Promise<[number, number]> {
  const [firstTimes, secondTimes]: [number[], number[]] = [[], []];
  for (let round = 0; round < rounds; round++) {
    firstTimes.push(await timeOf(first));
    secondTimes.push(await timeOf(second));
  }
  return [median(firstTimes), median(secondTimes)];
}

/** The times of the round whose ratio is the median of all rounds. */
export async function medianRound(
  rounds: number,
  callsARound: number,
  first: () => unknown,
  second: () => unknown,
): Promise<[number, number]> {
  const times: [number, number][] = [];
  while (times.length < rounds) times.push(await timeInTurns(callsARound, first, second));
  times.sort((a, b) => a[0] / a[1] - b[0] / b[1]);
  return times[Math.floor(rounds / 2)] ?? [Number.NaN, Number.NaN];
}

/** The most memory that a running process has had resident, in MB. Linux only. */
export function peakMemory(pid: number): number {
  const kibibytes = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1];
  return (Number(kibibytes) * 1024) / 1e6;
}

/** The higher of a Sluice process's own peak and those of its children that read large results. */
export function peakMemoryWithChildren(pid: number): number {
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").match(/\d+/g) ?? [];
  const peaks = children.map((child) => {
    try {
      const isOurs = readFileSync(`/proc/${child}/cmdline`, "utf8").includes("sluice child");
      return (isOurs && peakMemory(Number(child))) || 0;
    } catch {
      // It has just ended.
      return 0;
    }
  });
  return Math.max(peakMemory(pid), ...peaks);
}

/** A fast wrong answer is no result. */
export function expectAnswer(isRight: boolean, what: string): void {
  if (!isRight) throw new Error(`Wrong answer: ${what}`);
}

interface Ping {
  sentAt: number;
  answeredAt: number;
}

/** Sends `ping` again and again. The function that it returns stops that, and gives the times. */
export function watchPings(ping: () => unknown): () => Promise<Ping[]> {
  const pings: Promise<Ping>[] = [];
  const send = async (): Promise<Ping> => {
    const sentAt = performance.now();
    await ping();
    return { sentAt, answeredAt: performance.now() };
  };
  const pinging = setInterval(() => pings.push(send()), PING_INTERVAL_MS);
  return () => {
    clearInterval(pinging);
    return Promise.all(pings);
  };
}
