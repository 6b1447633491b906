import { httpStatus } from "@mcp-sluice/internal/errors";
import type { QdrantOptions } from "../options.js";
import { foldersAbove } from "../tree/paths.js";
import type { CollectionName } from "./collection-name.js";
import { type Collection, collectionAt } from "./qdrant-client.js";
import type { Neighbour, VectorStore } from "./vector-store.js";

const IDS_A_REQUEST = 1000;
const MAX_PAGES = 5;

/** A point's id is its chunk's key, and its payload lists the file's path and the folders above. */
export async function openQdrantStore(
  options: QdrantOptions,
  { name, isOwn }: CollectionName,
  dimensions: number,
): Promise<VectorStore> {
  const collection = collectionAt(options, name);
  await prepare(collection, dimensions);
  const stored = new Set<string>();

  return {
    dimensions,
    isShared: true,

    async missing(keys) {
      for (const batch of inBatches(keys.filter((key) => !stored.has(key)))) {
        const request = { ids: batch.map(idOf), with_payload: false, with_vector: false };
        for (const { id } of await collection.retrieve(request)) stored.add(keyOf(id));
      }
      return keys.filter((key) => !stored.has(key));
    },

    async put(points) {
      await collection.upsert({
        points: points.map(({ key, path, vector }) => ({
          id: idOf(key),
          vector: [...vector],
          payload: { within: [...foldersAbove(path), path] },
        })),
      });
      for (const { key } of points) stored.add(key);
    },

    async nearest(vector, { count, within, current }) {
      const [value, ...others] = within;
      const match = others.length > 0 ? { any: within } : { value };
      const filter = value ? { must: [{ key: "within", match }] } : undefined;
      const limit = count * 2;
      const found: Neighbour[] = [];
      // Old versions and other branches' chunks are passed over.
      for (let page = 0; page < MAX_PAGES && found.length < count; page++) {
        const request = { query: [...vector], filter, limit, offset: page * limit };
        const { points } = await collection.query(request);
        const neighbours = points.map(({ id, score }) => ({ key: keyOf(id), score }));
        found.push(...neighbours.filter(({ key }) => current.has(key)));
        if (points.length < limit) break;
      }
      return found.slice(0, count);
    },

    async keepOnly(keys) {
      if (!isOwn) return;
      const filter = { must_not: [{ has_id: [...keys].map(idOf) }] };
      await collection.delete({ filter });
      stored.clear();
    },
  };
}

async function prepare(collection: Collection, size: number): Promise<void> {
  const exists = async (): Promise<boolean> => (await collection.exists()).exists;
  try {
    if (!(await exists())) await collection.create({ vectors: { size, distance: "Cosine" } });
  } catch (error) {
    // Another machine may have been first.
    if (httpStatus(error) === undefined || !(await exists())) throw error;
  }
  try {
    // Whoever made the collection may have failed to make this, and making it twice does no harm.
    await collection.createIndex({ field_name: "within", field_schema: "keyword" });
  } catch (error) {
    // A read-only key can still search what others have stored.
    if (httpStatus(error) !== 403) throw error;
  }
}

function idOf(key: string): string {
  return key.replace(/^(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}

function keyOf(id: string | number): string {
  return String(id).replaceAll("-", "");
}

function* inBatches(keys: string[]): Generator<string[]> {
  for (let start = 0; start < keys.length; start += IDS_A_REQUEST) {
    yield keys.slice(start, start + IDS_A_REQUEST);
  }
}
