import { errorCode, errorMessage } from "@mcp-sluice/internal/errors";
import { createBreaker } from "@mcp-sluice/reliability";
import type { EmbeddingOptions, QdrantOptions } from "../options.js";
import type { Corpus } from "../rank/corpus.js";
import type { Progress } from "../store/code-index.js";
import type { Database } from "../store/database.js";
import { chunkReader } from "../store/indexed-file.js";
import type { Scope } from "../tree/scope.js";
import { collectionFor } from "./collection-name.js";
import { openEmbeddedStore } from "./embedded-store.js";
import { embedDocuments, embedQuery } from "./embedder.js";
import { EmbeddingError, isTimeout, reasonOf } from "./errors.js";
import { openQdrantStore } from "./qdrant-store.js";
import type { VectorStore } from "./vector-store.js";

const CHUNKS_A_REQUEST = 32;
const NEIGHBOURS = 50;
const MAX_FILES_IN_FILTER = 1000;

/** Which stores drop the vectors of chunks that are not in the index. */
export type Pruning = "none" | "unshared" | "all";

/** The vectors of a project's chunks. Every method may reject: the caller goes on without them. */
export class SemanticIndex {
  /** Set while chunks are being embedded. */
  progress: Progress | undefined;
  /** Why the last attempt failed, if it did. */
  problem: string | undefined;
  /** By key, the chunks that the endpoint would not embed at the last attempt. */
  refused = new Map<string, { path: string; reason: string }>();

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
      const vector = await this.breaker.run(() => embedQuery(this.embedding, text));
      this.problem = undefined;
      return vector;
    });
  }

  /** Makes the next `sync` send the refused chunks again, since the fault may have passed. */
  forgetRefusals(): void {
    if (this.refused.size > 0) this.synced = undefined;
    this.refused.clear();
  }

  /** Embeds the chunks that have no vector yet, but for those that were refused. */
  sync(latest: () => Corpus, dimensions: number, pruning: Pruning): Promise<void> {
    const work = async (): Promise<void> => {
      const [corpus, store] = [latest(), await this.store(dimensions)];
      if (corpus === this.synced && pruning !== "all") return;
      const chunks = this.chunksOf(corpus);
      const keys = [...chunks.keys()];
      if (pruning === "all" || (pruning === "unshared" && !store.isShared)) {
        await store.keepOnly(new Set(keys));
      }
      this.refused = new Map([...this.refused].filter(([key]) => chunks.has(key)));
      const missing = await store.missing(keys.filter((key) => !this.refused.has(key)));
      await this.embedChunks(corpus, new Set(missing), store);
      if (pruning !== "none") this.synced = corpus;
    };
    const result = this.queue.then(() => this.noting(work));
    this.queue = result.catch(() => {});
    return result;
  }

  /** From 0 to 1, by chunk key. Models differ in their range of cosines, so it is stretched. */
  nearness(vector: Float32Array, corpus: Corpus, scope: Scope): Promise<Map<string, number>> {
    return this.noting(async () => {
      const store = await this.store(vector.length);
      const current = new Map([...this.chunksOf(corpus)].filter(([, path]) => scope.has(path)));
      const files = scope.isFiltered ? [...new Set(current.values())] : [];
      const isListed = files.length > 0 && files.length <= MAX_FILES_IN_FILTER;
      const within = isListed ? files : [scope.path].filter(Boolean);
      const neighbours = await store.nearest(vector, { count: NEIGHBOURS, within, current });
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
        const vectors = await embedDocuments(this.embedding, texts);
        const points = batch.flatMap(({ key, path }, index) => {
          const vector = vectors[index] ?? "";
          if (typeof vector !== "string") return { key, path, vector };
          this.refused.set(key, { path, reason: vector });
          return [];
        });
        if (points.some(({ vector }) => vector.length !== store.dimensions)) {
          throw new EmbeddingError("its vectors differ in length");
        }
        if (points.length > 0) await store.put(points);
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
    const { model, documentPrefix } = this.embedding;
    // A prefix changes every vector, so those made with another one must not be used.
    const space = `${model}:${dimensions}${documentPrefix ? `:${documentPrefix}` : ""}`;
    if (!this.qdrant) return openEmbeddedStore(this.database, space, dimensions);
    const collection = await collectionFor(this.qdrant, this.root, space);
    return openQdrantStore(this.qdrant, collection, dimensions);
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
