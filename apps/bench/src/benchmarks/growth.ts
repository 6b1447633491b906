import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Benchmark, Figure } from "../benchmark.js";
import { expectAnswer, peakMemory, timeOf } from "../measure.js";
import { proxyBeforeReplay, SLUICE } from "../servers.js";

const MB = 1_000_000;

/** How to write a text of each kind, and what its map must say. */
const KINDS: Record<
  string,
  { start: string; item: (n: number) => string; end?: string; says: string }
> = {
  Log: {
    start: "",
    item: (n) => `2026-03-02T09:00:00Z ok ${n} - the test of part ${n} took ${n % 97} ms\n`,
    says: "a log",
  },
  Document: {
    start: "",
    item: (n) => `## Part ${n}\n\n${"Some words of prose. ".repeat(12)}\n\n`,
    says: "Headings",
  },
  CSV: {
    start: "id,name,city,total\n",
    item: (n) => `${n},"Name, the ${n}th",City ${n % 50},${n % 977}.5\n`,
    says: "of CSV",
  },
  YAML: {
    start: "",
    item: (n) => `- id: ${n}\n  name: Name ${n}\n  labels:\n    app: app-${n % 50}\n`,
    says: "of YAML",
  },
  Table: {
    start: "| id | name | city |\n|---|---|---|\n",
    item: (n) => `| ${n} | Name ${n} | City ${n % 50} |\n`,
    says: "of a table",
  },
  Python: {
    start: "[",
    item: (n) => `{'id': ${n}, 'name': 'Name ${n}', 'paid': True}, `,
    end: "]",
    says: "of Python",
  },
};

export const growth: Benchmark = {
  name: "growth",
  title: "From 5 to 50 MB",
  charted: false,
  method:
    "The time of a first answer through a new proxy, and the proxy's peak memory, for generated \
text of each kind. Ten times the input may take twelve times as much, which allows for a busy \
machine. Data inside text is parsed whole, and other calls wait meanwhile.",

  async run(scratch) {
    const figures: Figure[] = [];
    for (const [work, { start, item, end = "", says }] of Object.entries(KINDS)) {
      const measure = async (bytes: number): Promise<{ ms: number; MB: number }> => {
        const text =
          start +
          Array.from({ length: bytes / item(100_000).length }, (_, n) => item(n)).join("") +
          end;
        writeFileSync(
          join(scratch, "text.json"),
          JSON.stringify({ content: [{ type: "text", text }] }),
        );
        const proxy = await proxyBeforeReplay(SLUICE, scratch, scratch);
        const ms = await timeOf(async () => {
          const [, notice] = await proxy.call("get", { file: "text.json" });
          expectAnswer(notice?.includes(says) === true, `the map of ${work}`);
        });
        const peak = peakMemory(proxy.pid);
        await proxy.client.close();
        return { ms, MB: peak };
      };
      const [small, large] = [await measure(5 * MB), await measure(50 * MB)];
      for (const unit of ["ms", "MB"] as const) {
        const peer = { name: "5 MB", value: small[unit] };
        figures.push({
          work: `${work}, ${unit === "ms" ? "time" : "memory"}`,
          unit,
          ours: large[unit],
          peer,
          atMost: 12,
        });
      }
    }
    return figures;
  },
};
