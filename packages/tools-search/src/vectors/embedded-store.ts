import { pace } from "@mcp-sluice/internal/process";
import { best } from "../rank/rank.js";
import { bufferOf, bytesOf, type Database } from "../store/database.js";
import type { Neighbour, VectorStore } from "./vector-store.js";

/** Vectors in the project's SQLite file, searched exactly, in memory. */
export async function openEmbeddedStore(
  database: Database,
  space: string,
  dimensions: number,
): Promise<VectorStore> {
  const vectors = new Map<string, Float32Array>();
  const rows = database.rows<{ key: string; vector: Uint8Array }>("vectors", "space", space);
  for (const { key, vector } of rows) {
    vectors.set(key, new Float32Array(bufferOf(vector)));
    await pace();
  }

  return {
    dimensions,
    isShared: false,
    missing: async (keys) => keys.filter((key) => !vectors.has(key)),

    async put(points) {
      for (const { key, vector } of points) vectors.set(key, vector);
      const rows = points.map(({ key, vector }) => [space, key, bytesOf(vector)]);
      database.write("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?)", rows);
    },

    async nearest(target, { count, current }) {
      const neighbours: Neighbour[] = [];
      for (const key of current.keys()) {
        const vector = vectors.get(key);
        if (!vector) continue;
        neighbours.push({ key, score: dot(vector, target) });
        if (neighbours.length % 1000 === 0) await pace();
      }
      return best(neighbours, count);
    },

    async keepOnly(keys) {
      const unused = [...vectors.keys()].filter((key) => !keys.has(key));
      for (const key of unused) vectors.delete(key);
      const rows = unused.map((key) => [space, key]);
      database.write("DELETE FROM vectors WHERE space = ? AND key = ?", rows);
    },
  };
}

function dot(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let index = 0; index < a.length; index++) sum += (a[index] ?? 0) * (b[index] ?? 0);
  return sum;
}
