export interface EmbeddingOptions {
  /** The base of an OpenAI-compatible API, such as `http://localhost:11434/v1` for Ollama. */
  url: string;
  model: string;
  apiKey?: string;
  /** Put before each query, such as `"search_query: "` for nomic-embed-text. */
  queryPrefix?: string;
  /** Put before each chunk, such as `"search_document: "`. A new one embeds everything again. */
  documentPrefix?: string;
}

export interface QdrantOptions {
  url: string;
  apiKey?: string;
  /** How the collection's name starts. Default: `sluice-`, the name of the root, and a hash of its origin. */
  collection?: string;
}

export interface SearchToolsOptions {
  /**
   * The project. Default: `CLAUDE_PROJECT_DIR`, then the working directory, but never the home
   * folder or the top of the file system.
   */
  root?: string;
  /** Where the index is kept. Default: `SLUICE_HOME`, then the platform's data folder. */
  stateDir?: string;
  /** Adds search by meaning. The project's code is sent to this endpoint. */
  embedding?: EmbeddingOptions;
  /** Keeps the vectors in Qdrant instead of the state folder. */
  qdrant?: QdrantOptions;
  /** How long a search may take. It waits at most half of this for indexing. Default: 2 minutes. */
  timeoutMs?: number;
}

export function checkOptions({ embedding, qdrant }: SearchToolsOptions): void {
  if (embedding) checkEmbedding(embedding);
  if (!qdrant) return;
  checkUrl(qdrant.url, "Qdrant");
  if (!embedding) throw new TypeError("Qdrant only keeps vectors. Give an embedding endpoint too.");
  if (qdrant.collection !== undefined && !/^[\w-]{1,200}$/.test(qdrant.collection)) {
    throw new TypeError('A Qdrant collection may have only letters, digits, "_" and "-".');
  }
}

function checkEmbedding({ url, model }: EmbeddingOptions): void {
  if (!url) throw new TypeError("An embedding model needs an endpoint's URL.");
  checkUrl(url, "embedding");
  if (!model) throw new TypeError("An embedding endpoint needs a model, such as nomic-embed-text.");
}

/** The address stays out of the message, since it may hold a key. */
function checkUrl(text: string, label: string): void {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new TypeError(`The ${label} URL must start with http:// or https://.`);
  }
  if (url.username || url.password) {
    throw new TypeError(`The ${label} URL must hold no user or password. Give an API key instead.`);
  }
}
