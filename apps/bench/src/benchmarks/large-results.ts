import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Benchmark, Figure } from "../benchmark.js";
import { expectAnswer, longestPing, peakMemoryWithChildren, timeInTurns } from "../measure.js";
import { repeated, rowsOfSize } from "../rows.js";
import { proxyBeforeReplay, type Running, SLUICE } from "../servers.js";

const PAGES = 15;
const LONGEST_WAIT_MS = 150;

interface Kind {
  write: (megabytes: number) => string;
  /** What `offset` counts in. */
  unit: "rows" | "bytes";
}

const JSON_ROWS: Kind = { write: (size) => JSON.stringify(rowsOfSize(size)), unit: "rows" };
const KINDS: Record<string, Kind> = {
  "JSON rows": JSON_ROWS,
  "Rows inside an object": {
    write: (size) => JSON.stringify({ next: null, items: rowsOfSize(size) }),
    unit: "rows",
  },
  "A log": {
    write: (size) =>
      repeated(size, (n) => `2026-03-02T09:00:00Z ✓ the test of part ${n} took ${n % 97} ms\n`),
    unit: "bytes",
  },
};

/** Each call, and what its answer must hold for rows and for bytes. */
const CALLS = {
  statistics: { args: { stats_only: true }, rows: "distinct", bytes: "lines" },
  grep: { args: { grep: "\\b7777\\b" }, rows: "7777", bytes: "part 7777 " },
  "a page": { args: { offset: 1000 }, rows: "from offset 1000", bytes: "from offset" },
  "a digest": { args: {}, rows: undefined, bytes: "Digest" },
};

export const largeResults: Benchmark = {
  name: "large-results",
  title: "Large stored results",
  charted: false,
  method: `Each call is \`read_result\` through \`sluice proxy\`, on a result in the file store. A later page is the median of ${PAGES} pages from all over the result, taken in turns. It is quick because the last few large results stay parsed for two minutes. For the waits and the memory, a new proxy has to read and parse the result first, while the client sends a ping every 20 ms. The last row is the call that brings a result in, whose message is parsed in one piece. The log has characters beyond ASCII, and a tiny row is like \`{"id":1234567,"k":"b"}\`.`,

  async run(scratch) {
    const figures: Figure[] = [];
    for (const [name, kind] of Object.entries(KINDS)) {
      figures.push(await laterPage(name, kind, scratch), ...(await waits(name, kind, scratch)));
    }
    return [...figures, await memoryForStatistics(scratch), await waitForFirstAnswer(scratch)];
  },
};

async function laterPage(name: string, { write, unit }: Kind, scratch: string): Promise<Figure> {
  return withProxy(scratch, async (proxy) => {
    const pager = async (megabytes: number): Promise<() => Promise<void>> => {
      const { id, total } = await store(write(megabytes), proxy, scratch);
      let page = 0;
      return async () => {
        const offset = Math.floor((total * ++page) / (PAGES + 2));
        const [, notice = ""] = await proxy.call("read_result", { id, offset });
        expectAnswer(notice.includes(`of ${total} ${unit}`), `a page of ${name}`);
      };
    };
    const [ours, value] = await timeInTurns(PAGES, await pager(30), await pager(3));
    const peer = { name: "3 MB", value };
    return { work: `${name}: a later page of 30 MB`, unit: "ms", ours, peer, atMost: 2 };
  });
}

async function waits(name: string, { write, unit }: Kind, scratch: string): Promise<Figure[]> {
  const { id } = await withProxy(scratch, (proxy) => store(write(50), proxy, scratch));
  const figures: Figure[] = [];
  for (const [work, { args, [unit]: says }] of Object.entries(CALLS)) {
    if (says === undefined) continue;
    const ours = await withProxy(scratch, (proxy) =>
      longestPing(
        () => proxy.client.ping(),
        async () => {
          const texts = await proxy.call("read_result", { id, ...args });
          expectAnswer(texts.join().includes(says), `${work} of ${name}`);
        },
      ),
    );
    figures.push({
      work: `${name}: the longest wait for a ping during ${work} on 50 MB`,
      unit: "ms",
      ours,
      atMost: LONGEST_WAIT_MS,
    });
  }
  return figures;
}

async function memoryForStatistics(scratch: string): Promise<Figure> {
  const rows = repeated(120, (n) => `{"id":${n},"k":"${"abc"[n % 3]}"},`);
  const { id, total } = await withProxy(scratch, (proxy) =>
    store(`[${rows.slice(0, -1)}]`, proxy, scratch),
  );
  const ours = await withProxy(scratch, async (proxy) => {
    const args = { id, stats_only: true, output_format: "json" };
    const [text = ""] = await proxy.call("read_result", args);
    expectAnswer(JSON.parse(text).fields.id.max === total - 1, "the largest id");
    return peakMemoryWithChildren(proxy.pid);
  });
  return { work: "Memory for statistics on 120 MB of tiny rows", unit: "MB", ours, atMost: 1000 };
}

async function waitForFirstAnswer(scratch: string): Promise<Figure> {
  record(JSON_ROWS.write(50), scratch);
  const ours = await withProxy(scratch, (proxy) =>
    longestPing(
      // The server is busy writing its result, and the proxy answers this by itself.
      () => proxy.call("read_result", { id: "none" }).catch(() => []),
      () => proxy.call("get", { file: "result.json" }),
    ),
  );
  return {
    work: "The longest wait for another call while 50 MB of rows come in",
    unit: "ms",
    ours,
  };
}

function record(text: string, scratch: string): void {
  const result = { content: [{ type: "text", text }] };
  writeFileSync(join(scratch, "result.json"), JSON.stringify(result));
}

async function store(
  text: string,
  proxy: Running,
  scratch: string,
): Promise<{ id: string; total: number }> {
  record(text, scratch);
  const [, notice = ""] = await proxy.call("get", { file: "result.json" });
  const [, total, id = ""] = /of (\d+) [^]*"id":"(\w+)"/.exec(notice) ?? [];
  return { id, total: Number(total) };
}

async function withProxy<Result>(
  scratch: string,
  work: (proxy: Running) => Promise<Result>,
): Promise<Result> {
  const proxy = await proxyBeforeReplay(SLUICE, scratch, scratch);
  return work(proxy).finally(() => proxy.client.close());
}
