import { join } from "node:path";
import { openStorage } from "@mcp-sluice/storage";
import { importReviews } from "@mcp-sluice/tools-review";
import type { Benchmark, Figure } from "../benchmark.js";
import { expectAnswer, timeInTurns } from "../measure.js";
import { type Running, SLUICE, startServer } from "../servers.js";
import { backupOf } from "./review-data.js";

const SMALL = 10_000;
const LARGE = 100_000;
const ROUNDS = 41;
const limit = 20;

interface Case {
  work: string;
  tool: string;
  args: (round: number) => Record<string, unknown>;
}

const CASES: Case[] = [
  { work: "List, with no arguments", tool: "list_work_items", args: () => ({}) },
  {
    work: "List 20 of a project, type and status",
    tool: "list_work_items",
    args: () => ({ projectId: "project-3", type: "code", status: "merged", limit }),
  },
  { work: "List 20 pending reviews", tool: "get_pending_reviews", args: () => ({ limit }) },
  {
    work: "Detail of an item not read before",
    tool: "get_work_detail",
    args: (round) => ({ workItemId: `work_${1 + round * 211}` }),
  },
  search("a rare word (in 0.1% of items)", (round) => ({ query: `w${7000 + round}` })),
  search("an uncommon word (1%)", (round) => ({ query: `w${730 + round}` })),
  search("a common word (14%)", () => ({ query: "w50" })),
  search("a word in nearly every item", () => ({ query: "w1" })),
  search("two common words", () => ({ query: "w20 w30" })),
  search("a common word in one project", () => ({ query: "w50", projectId: "project-3" })),
  search("a common word with one type", () => ({ query: "w50", type: "code" })),
  search("a common word with one status", () => ({ query: "w50", status: "draft" })),
];

export const review: Benchmark = {
  name: "review",
  title: "Peer review",
  charted: false,
  method: `Two servers on SQLite hold 100,000 and 10,000 generated work items in 20 projects. An \
item has 75 words, drawn by Zipf's law from 20,000. The SDK's client calls each server in turn \
over stdio, and the median of ${ROUNDS} calls is taken. The table has the slowest two of \
${CASES.length} kinds of list and search. Searches ask for 20 results. PostgreSQL is not measured \
here.`,

  async run(scratch) {
    const large = await serverWith(LARGE, scratch);
    const small = await serverWith(SMALL, scratch);
    const figures: Figure[] = [];
    for (const each of CASES) {
      const [ours, value] = await timeInTurns(ROUNDS, callOn(large, each), callOn(small, each));
      const peer = { name: "at 10,000", value };
      figures.push({ work: `${each.work}, at 100,000`, unit: "ms", ours, peer });
    }
    await Promise.all([large.client.close(), small.client.close()]);
    return figures.toSorted((a, b) => b.ours - a.ours).slice(0, 2);
  },
};

function search(what: string, args: Case["args"]): Case {
  return {
    work: `Search for ${what}`,
    tool: "search_work",
    args: (round) => ({ ...args(round), limit }),
  };
}

async function serverWith(size: number, scratch: string): Promise<Running> {
  const stateDir = join(scratch, String(size));
  const storage = openStorage({ stateDir });
  await importReviews(storage, backupOf(size));
  await storage.close();
  return startServer([SLUICE, "--tools", "review"], stateDir);
}

function callOn(server: Running, { work, tool, args }: Case): () => Promise<void> {
  let round = 0;
  return async () => {
    const [text = ""] = await server.call(tool, args(round++));
    expectAnswer(text.includes('"id":"work_'), work);
  };
}
