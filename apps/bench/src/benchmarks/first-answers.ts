import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import papaparse from "papaparse";
import type { Benchmark, Figure } from "../benchmark.js";
import { expectAnswer, median, peakMemoryWithChildren, timeOf, watchPings } from "../measure.js";
import { repeated, rowsOfSize } from "../rows.js";
import { proxyBeforeReplay, SLUICE } from "../servers.js";

const MEGABYTES = 50;
const RUNS = 3;
const HEAP = { NODE_OPTIONS: "--max-old-space-size=1024" };

interface Kind {
  write: () => string;
  /** What its first answer must say. */
  says: RegExp;
  /** The least that reading it costs. */
  parser?: { name: string; parse: (text: string) => unknown };
}

const KINDS: Record<string, Kind> = {
  JSON: {
    write: () => JSON.stringify(rowsOfSize(MEGABYTES)),
    says: / \.title: /,
    parser: { name: "`JSON.parse`", parse: JSON.parse },
  },
  CSV: {
    write: () =>
      `id,name,city,total\n${repeated(MEGABYTES, (n) => `${n},"Name, the ${n}th",City ${n % 50},${n % 977}.5\n`)}`,
    says: /holds CSV/,
    parser: { name: "Papa Parse", parse: (text) => papaparse.parse(text) },
  },
  Log: {
    write: () =>
      repeated(
        MEGABYTES,
        (n) => `2026-03-02T09:00:00Z ✓ the test of part ${n} took ${n % 97} ms\n`,
      ),
    says: /a log/,
  },
  YAML: {
    write: () =>
      repeated(
        MEGABYTES,
        (n) => `- id: ${n}\n  name: Name ${n}\n  labels:\n    app: app-${n % 50}\n`,
      ),
    says: /holds YAML|memory at hand/,
  },
};

export const firstAnswers: Benchmark = {
  name: "first-answers",
  title: "The first answer to 50 MB",
  charted: false,
  method: `A new proxy with a heap of 1 GiB gets ${MEGABYTES} MB of generated text from a server, \
while the client sends a ping every 20 ms. A result has arrived when the proxy has parsed the \
server's message, which it does in one piece. The time and the longest wait for a ping run from \
then to the answer. Memory is the peak of the proxy or of its child process, whichever is higher. \
Figures are medians of ${RUNS} runs.`,

  async run(scratch) {
    const figures: Figure[] = [];
    let wait = 0;
    for (const [name, { write, says, parser }] of Object.entries(KINDS)) {
      const file = join(scratch, "text.json");
      writeFileSync(file, JSON.stringify({ content: [{ type: "text", text: write() }] }));
      const { text } = JSON.parse(readFileSync(file, "utf8")).content[0];
      const runs: Run[] = [];
      const floors: number[] = [];
      while (runs.length < RUNS) {
        runs.push(await firstAnswer(says, scratch));
        floors.push(await timeOf(() => parser?.parse(text)));
      }
      const usual = (key: keyof Run): number => median(runs.map((run) => run[key]));
      const peer = parser && { name: parser.name, value: median(floors) };
      const size = { name: "the text", value: MEGABYTES };
      figures.push(
        { work: `${name}: time`, unit: "ms", ours: usual("time"), peer },
        { work: `${name}: memory`, unit: "MB", ours: usual("memory"), peer: size },
      );
      wait = Math.max(wait, usual("wait"));
    }
    return [...figures, { work: "The longest wait for a ping", unit: "ms", ours: wait }];
  },
};

type Run = Record<"time" | "memory" | "wait", number>;

async function firstAnswer(says: RegExp, scratch: string): Promise<Run> {
  const proxy = await proxyBeforeReplay(SLUICE, scratch, scratch, HEAP, "announces");
  let [arrivedAt, memory] = [Number.NaN, 0];
  // The server sends this right after its result, so the proxy passes it on once that has arrived.
  proxy.client.fallbackNotificationHandler = async () => {
    arrivedAt = performance.now();
  };
  const polling = setInterval(() => {
    memory = Math.max(memory, peakMemoryWithChildren(proxy.pid));
  }, 50);
  const stop = watchPings(() => proxy.client.ping());
  const [, notice = ""] = await proxy.call("get", { file: "text.json" });
  const time = performance.now() - arrivedAt;
  const pings = await stop();
  clearInterval(polling);
  await proxy.client.close();
  expectAnswer(says.test(notice), `the map that matches ${says}`);
  const waits = pings.map(({ sentAt, answeredAt }) => answeredAt - Math.max(sentAt, arrivedAt));
  return { time, memory, wait: Math.max(0, ...waits) };
}
