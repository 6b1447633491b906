import { execFileSync, spawnSync } from "node:child_process";
import { appendFileSync, mkdtempSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import type { Benchmark, Figure } from "../benchmark.js";
import { expectAnswer, peakMemory, timeInTurns, timeOf } from "../measure.js";
import { type Running, SLUICE, startServer } from "../servers.js";
import { mean, ndcgAt10, queriesOf, REPOSITORIES, sourceOf } from "./search-relevance.js";
import { writeTree } from "./search-tree.js";

const RIPGREP = process.env.SLUICE_RIPGREP ?? "rg";
const LINES = 1_000_000;
const ROUNDS = 41;
const PING_INTERVAL_MS = 20;

// Added to each tree, so that every timed answer can be checked.
const PLANTED = {
  file: "invoice-ledger.js",
  name: "reconcileInvoiceLedger",
  question: "how an invoice is reconciled with the ledger",
};

export const search: Benchmark = {
  name: "search",
  title: "Code search",
  method: [
    "The tree is a git repository with a million lines of JavaScript, TypeScript and Markdown: a fixed sample of this project's `node_modules`.",
    "A search is a whole call from the SDK's client over stdio, [freshness check](search.md#freshness) included.",
    `It takes turns with \`rg --line-number --fixed-strings <identifier>\` on all cores, and the medians of ${ROUNDS} rounds are shown.`,
    `While the index is built, the client sends a ping every ${PING_INTERVAL_MS} ms.`,
    "Memory is the server's peak, less that of a server that has indexed one file.",
    "NDCG@10 is measured when `SLUICE_CORPUS` is set; [the search page](search.md#how-well-it-ranks) has the method.",
  ].join(" "),

  async run(scratch) {
    if (spawnSync(RIPGREP, ["--version"]).status !== 0) {
      throw new Error("ripgrep, the peer, is missing. Put `rg` on the PATH, or in SLUICE_RIPGREP.");
    }
    const [idle, small, large] = [
      await indexTree(scratch, 1),
      await indexTree(scratch, LINES / 10),
      await indexTree(scratch, LINES),
    ];
    const tenth = "a tenth of the tree";
    const figures: Figure[] = [
      await againstRipgrep("A warm search for an identifier", PLANTED.name, large),
      await againstRipgrep("A warm search for a question", PLANTED.question, large),
      await afterEdits(large),
      {
        work: `Indexing a million lines in ${large.files.toLocaleString("en-US")} files`,
        unit: "ms",
        ours: large.ms,
        peer: { name: tenth, value: small.ms },
        atMost: 12,
      },
      {
        work: "Memory for that",
        unit: "MB",
        ours: large.memory - idle.memory,
        peer: { name: tenth, value: small.memory - idle.memory },
        atMost: 12,
      },
      { work: "The slowest ping meanwhile", unit: "ms", ours: large.slowestPing, atMost: 250 },
    ];
    await Promise.all([idle, small, large].map(({ server }) => server.client.close()));

    const restarted = await serve(large.root, scratch);
    const ours = await timeOf(() => findPlanted(restarted, PLANTED.name));
    await restarted.client.close();
    figures.push({ work: "The first search after a restart", unit: "ms", ours });
    return [...figures, ...(await relevance(scratch))];
  },
};

interface IndexedTree {
  root: string;
  server: Running;
  files: number;
  ms: number;
  memory: number;
  slowestPing: number;
}

function serve(root: string, home: string): Promise<Running> {
  return startServer([SLUICE, "--tools", "search", "--root", root], home);
}

async function indexTree(scratch: string, lines: number): Promise<IndexedTree> {
  const root = mkdtempSync(join(scratch, "tree-"));
  const files = writeTree(root, lines);
  writeFileSync(join(root, PLANTED.file), `export function ${PLANTED.name}() {}\n`);
  execFileSync("git", ["init", "--quiet"], { cwd: root });
  const server = await serve(root, scratch);

  let isIndexing = true;
  const indexing = timeOf(() => findPlanted(server, PLANTED.name)).finally(() => {
    isIndexing = false;
  });
  let slowestPing = 0;
  while (isIndexing) {
    slowestPing = Math.max(slowestPing, await timeOf(() => server.client.ping()));
    await setTimeout(PING_INTERVAL_MS);
  }
  const ms = await indexing;
  const [status = ""] = await server.call("get_status", { output_format: "json" });
  expectAnswer(JSON.parse(status).state === "ready", "the index is not complete");
  return { root, server, files, ms, memory: peakMemory(server.pid), slowestPing };
}

async function findPlanted(server: Running, query: string): Promise<void> {
  const [text = ""] = await server.call("search_code", { query });
  expectAnswer(text.split("\n")[1]?.includes(PLANTED.file) ?? false, query);
}

function ripgrepIn(root: string): () => void {
  return () => {
    const args = ["--no-config", "--line-number", "--fixed-strings", PLANTED.name, "."];
    const found = execFileSync(RIPGREP, args, { cwd: root, encoding: "utf8" });
    expectAnswer(found.includes(PLANTED.file), "ripgrep");
  };
}

async function againstRipgrep(work: string, query: string, tree: IndexedTree): Promise<Figure> {
  const find = (): Promise<void> => findPlanted(tree.server, query);
  const [ours, value] = await timeInTurns(ROUNDS, find, ripgrepIn(tree.root));
  return { work, unit: "ms", ours, peer: { name: "ripgrep", value }, atMost: 1 };
}

async function afterEdits({ root, server }: IndexedTree): Promise<Figure> {
  const editAndFind = (): Promise<void> => {
    appendFileSync(join(root, PLANTED.file), "\n");
    return findPlanted(server, PLANTED.name);
  };
  const [ours, value] = await timeInTurns(ROUNDS, editAndFind, ripgrepIn(root));
  const work = "A search just after an edit, which scans the tree";
  return { work, unit: "ms", ours, peer: { name: "ripgrep", value } };
}

async function relevance(scratch: string): Promise<Figure[]> {
  const corpus = process.env.SLUICE_CORPUS;
  if (!corpus) return [];
  const figures: Figure[] = [];
  for (const repository of REPOSITORIES) {
    const server = await serve(sourceOf(repository, join(scratch, "sources")), scratch);
    const scores: number[] = [];
    for (const { query, relevant } of queriesOf(repository, resolve(corpus))) {
      const args = { query, jq_filter: "[.results[].file]", output_format: "json" };
      const [files = ""] = await server.call("search_code", args);
      scores.push(ndcgAt10(JSON.parse(files), relevant));
    }
    await server.client.close();
    const work = `NDCG@10 on ${repository.name}${repository.isHeldOut ? ", held out" : ""}`;
    figures.push({ work, unit: "", ours: mean(scores) });
  }
  const ours = mean(figures.map((figure) => figure.ours));
  return [...figures, { work: "NDCG@10, the mean of the five", unit: "", ours, atLeast: 0.9 }];
}
