import { execFileSync, spawnSync } from "node:child_process";
import { appendFileSync, mkdtempSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Benchmark, Figure } from "../benchmark.js";
import { expectAnswer, timeInTurns, timeOf } from "../measure.js";
import { type Running, SLUICE, startServer } from "../servers.js";
import { mean, ndcgAt10, queriesOf, REPOSITORIES, sourceOf } from "./search-relevance.js";
import { writeTree } from "./search-tree.js";

const RIPGREP = process.env.SLUICE_RIPGREP ?? "rg";
const LINES = 1_000_000;
const ROUNDS = 41;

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
    "NDCG@10 is measured when `SLUICE_CORPUS` is set; [the search page](search.md#how-well-it-ranks) has the method.",
  ].join(" "),

  async run(scratch) {
    if (spawnSync(RIPGREP, ["--version"]).status !== 0) {
      throw new Error("ripgrep, the peer, is missing. Put `rg` on the PATH, or in SLUICE_RIPGREP.");
    }
    const tree = await indexTree(scratch);
    const figures: Figure[] = [
      await againstRipgrep("A search for an identifier", PLANTED.name, tree),
      await againstRipgrep("A search for a question", PLANTED.question, tree),
      await afterEdits(tree),
      { work: "Indexing the tree, once", unit: "ms", ours: tree.ms },
    ];
    await tree.server.client.close();
    return [...figures, ...(await relevance(scratch))];
  },
};

interface IndexedTree {
  root: string;
  server: Running;
  ms: number;
}

function serve(root: string, home: string): Promise<Running> {
  return startServer([SLUICE, "--tools", "search", "--root", root], home);
}

async function indexTree(scratch: string): Promise<IndexedTree> {
  const root = mkdtempSync(join(scratch, "tree-"));
  writeTree(root, LINES);
  writeFileSync(join(root, PLANTED.file), `export function ${PLANTED.name}() {}\n`);
  execFileSync("git", ["init", "--quiet"], { cwd: root });
  const server = await serve(root, scratch);
  const ms = await timeOf(() => findPlanted(server, PLANTED.name));
  const [status = ""] = await server.call("get_status", { output_format: "json" });
  expectAnswer(JSON.parse(status).state === "ready", "the index is not complete");
  return { root, server, ms };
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
  return { work, unit: "ms", ours, peer: { name: "ripgrep", value } };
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
  const means: number[] = [];
  for (const repository of REPOSITORIES) {
    const server = await serve(sourceOf(repository, join(scratch, "sources")), scratch);
    const scores: number[] = [];
    for (const { query, relevant } of queriesOf(repository, resolve(corpus))) {
      const args = { query, jq_filter: "[.results[].file]", output_format: "json" };
      const [files = ""] = await server.call("search_code", args);
      scores.push(ndcgAt10(JSON.parse(files), relevant));
    }
    await server.client.close();
    means.push(mean(scores));
  }
  return [{ work: "NDCG@10, the mean of five repositories", unit: "", ours: mean(means) }];
}
