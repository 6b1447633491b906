import { errorMessage, ToolError } from "@mcp-sluice/internal/errors";
import type { Tool } from "@mcp-sluice/kit";

/** Each defaults to its variable in the environment. Keys come only from there. */
export interface SearchSettings {
  /** An OpenAI-compatible API, for search by meaning. Default: `SLUICE_EMBEDDING_URL`. */
  embeddingUrl?: string;
  /** Default: `SLUICE_EMBEDDING_MODEL`. */
  embeddingModel?: string;
  /** Default: `SLUICE_EMBEDDING_QUERY_PREFIX`. */
  embeddingQueryPrefix?: string;
  /** Default: `SLUICE_EMBEDDING_DOCUMENT_PREFIX`. */
  embeddingDocumentPrefix?: string;
  /** Keeps the vectors in Qdrant. Default: `SLUICE_QDRANT_URL`. */
  qdrantUrl?: string;
  /** Default: `SLUICE_QDRANT_COLLECTION`. */
  qdrantCollection?: string;
}

export async function loadSearch(
  settings: SearchSettings & { root: string; rootIsImplicit: boolean; timeoutMs?: number },
): Promise<Tool[]> {
  const { searchTools } = await import("@mcp-sluice/tools-search");
  const { env } = process;
  const embeddingUrl = settings.embeddingUrl || env.SLUICE_EMBEDDING_URL;
  const model = settings.embeddingModel || env.SLUICE_EMBEDDING_MODEL || "";
  const embedding = {
    url: embeddingUrl ?? "",
    model,
    apiKey: env.SLUICE_EMBEDDING_API_KEY,
    queryPrefix: settings.embeddingQueryPrefix ?? env.SLUICE_EMBEDDING_QUERY_PREFIX,
    documentPrefix: settings.embeddingDocumentPrefix ?? env.SLUICE_EMBEDDING_DOCUMENT_PREFIX,
  };
  const qdrantUrl = settings.qdrantUrl || env.SLUICE_QDRANT_URL;
  const collection = settings.qdrantCollection || env.SLUICE_QDRANT_COLLECTION || undefined;
  try {
    return searchTools({
      // Left to find the same folder itself, the toolset checks that it is a project.
      root: settings.rootIsImplicit ? undefined : settings.root,
      timeoutMs: settings.timeoutMs,
      embedding: embeddingUrl || model ? embedding : undefined,
      qdrant: qdrantUrl
        ? { url: qdrantUrl, collection, apiKey: env.SLUICE_QDRANT_API_KEY || undefined }
        : undefined,
    });
  } catch (error) {
    throw new ToolError("CONFIG_ERROR", errorMessage(error), {
      suggestion: "Check --embedding-url, --embedding-model and --qdrant-url, or their variables.",
    });
  }
}
