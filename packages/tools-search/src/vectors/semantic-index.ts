import { createHash } from "node:crypto";
import { basename } from "node:path";
import { errorCode, errorMessage } from "@mcp-sluice/internal/errors";
import { createBreaker } from "@mcp-sluice/reliability";
import type { EmbeddingOptions, QdrantOptions } from "../options.js";
import type { Corpus } from "../rank/corpus.js";
import type { Progress } from "../store/code-index.js";
import type { Database } from "../store/database.js";
import { chunkReader } from "../store/indexed-file.js";
import { openEmbeddedStore } from "./embedded-store.js";
import { embed } from "./embedder.js";
import { EmbeddingError, isTimeout, reasonOf } from "./errors.js";
import type { VectorStore } from "./vector-store.js";

const QUERY_TIMEOUT_MS = 10_000;
const BATCH_TIMEOUT_MS = 120_000;
const CHUNKS_A_REQUEST = 32;
const NEIGHBOURS = 50;

/** The vectors of a project's chunks. Every method may reject: the caller goes on without them. */
export class SemanticIndex {
  /** Set while chunks are being embedded. */
  progress: Progress | undefined;
  /** Why the last attempt failed, if it did. */
  problem: string | undefined;

  private opened: { dimensions: number; store: Promise<VectorStore> } | undefined;
  private synced: Corpus | undefined;
  private queue: Promise<unknown> = Promise.resolve();
  private readonly currentChunks = new WeakMap<Corpus, Map<string, string>>();
  // An endpoint that hangs should not cost every search its timeout.
  private readonly breaker = createBreaker({ threshold: 2, isFailure: isTimeout });

  constructor(
    private readonly root: string,
    private readonly database: Database,
    readonly embedding: EmbeddingOptions,
    readonly qdrant: QdrantOptions | undefined,
  ) {}

  /** A query's vector. Its length also tells which store the model's vectors are in. */
  embedQuery(text: string): Promise<Float32Array> {
    return this.noting(async () => {
      const request = (): Promise<Float32Array[]> =>
        embed(this.embedding, [text], QUERY_TIMEOUT_MS);
      const [vector = new Float32Array()] = await this.breaker.run(request);
      this.problem = undefined;
      return vector;
    });
  }

  /** Embeds the chunks that have no vector yet. `prune` drops unused ones from a shared store too. */
  sync(latest: () => Corpus, dimensions: number, prune = false): Promise<void> {
    const work = async (): Promise<void> => {
      const [corpus, store] = [latest(), await this.store(dimensions)];
      if (corpus === this.synced && !prune) return;
      const keys = [...this.chunksOf(corpus).keys()];
      if (prune || !store.isShared) await store.keepOnly(new Set(keys));
      await this.embedChunks(corpus, new Set(await store.missing(keys)), store);
      this.synced = corpus;
    };
    const result = this.queue.then(() => this.noting(work));
    this.queue = result.catch(() => {});
    return result;
  }

  /** From 0 to 1, by chunk key. Models differ in their range of cosines, so it is stretched. */
  nearness(vector: Float32Array, corpus: Corpus, scope: string): Promise<Map<string, number>> {
    return this.noting(async () => {
      const store = await this.store(vector.length);
      const options = { count: NEIGHBOURS, scope, current: this.chunksOf(corpus) };
      const neighbours = await store.nearest(vector, options);
      const top = neighbours[0]?.score ?? 0;
      const last = neighbours.at(-1)?.score ?? 0;
      const floor = last < top ? last : 0;
      const near = neighbours.filter(({ score }) => score > floor);
      return new Map(near.map(({ key, score }) => [key, (score - floor) / (top - floor)]));
    });
  }

  private async embedChunks(corpus: Corpus, keys: Set<string>, store: VectorStore): Promise<void> {
    const chunks = corpus.documents.flatMap(({ file }) =>
      file.chunks.filter(({ key }) => keys.has(key)).map((chunk) => ({ path: file.path, chunk })),
    );
    const progress = { done: 0, total: chunks.length };
    this.progress = progress;
    try {
      for (; progress.done < chunks.length; progress.done += CHUNKS_A_REQUEST) {
        const read = chunkReader(this.root);
        const batch = chunks
          .slice(progress.done, progress.done + CHUNKS_A_REQUEST)
          .flatMap(({ path, chunk }) => {
            const lines = read(path, chunk);
            return lines ? { key: chunk.key, path, text: [path, ...lines].join("\n") } : [];
          });
        if (batch.length === 0) continue;
        const texts = batch.map(({ text }) => text);
        const vectors = await embed(this.embedding, texts, BATCH_TIMEOUT_MS);
        if (vectors.some(({ length }) => length !== store.dimensions)) {
          throw new EmbeddingError("its vectors differ in length");
        }
        await store.put(
          batch.map((item, index) => ({ ...item, vector: vectors[index] ?? new Float32Array() })),
        );
      }
    } finally {
      this.progress = undefined;
    }
  }

  private store(dimensions: number): Promise<VectorStore> {
    if (this.opened?.dimensions !== dimensions) {
      this.opened = { dimensions, store: this.openStore(dimensions) };
      this.synced = undefined;
    }
    return this.opened.store;
  }

  private async openStore(dimensions: number): Promise<VectorStore> {
    const space = `${this.embedding.model}:${dimensions}`;
    if (!this.qdrant) return openEmbeddedStore(this.database, space, dimensions);
    const { openQdrantStore } = await import("./qdrant-store.js");
    const name = this.qdrant.collection ?? `sluice-${basename(this.root).replace(/[^\w-]/g, "_")}`;
    const suffix = createHash("sha256").update(space).digest("hex").slice(0, 8);
    return openQdrantStore(this.qdrant, `${name}-v1-${suffix}`, dimensions);
  }

  private chunksOf(corpus: Corpus): Map<string, string> {
    let chunks = this.currentChunks.get(corpus);
    chunks ??= new Map(
      corpus.documents.flatMap(({ file }) => file.chunks.map(({ key }) => [key, file.path])),
    );
    this.currentChunks.set(corpus, chunks);
    return chunks;
  }

  private async noting<Result>(work: () => Promise<Result>): Promise<Result> {
    try {
      return await work();
    } catch (error) {
      const isQdrant = this.qdrant && !(error instanceof EmbeddingError);
      if (errorCode(error) === "CIRCUIT_OPEN") this.problem ??= errorMessage(error);
      else if (!isQdrant) this.problem = errorMessage(error);
      else {
        this.problem = `Qdrant failed: ${reasonOf(error)}`;
        // It may come back empty, so the next call starts over.
        this.opened = undefined;
      }
      throw error;
    }
  }
}
