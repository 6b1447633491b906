/** A chunk's vector. The key is a hash of path and text, so a vector is never out of date. */
interface Point {
  key: string;
  path: string;
  vector: Float32Array;
}

export interface Neighbour {
  key: string;
  /** The cosine. */
  score: number;
}

interface NearestOptions {
  count: number;
  /** Files or folders that hold all of `current`, for a store that can filter by them. */
  within: string[];
  /** The path of each chunk to search, by key. A store may hold others too. */
  current: ReadonlyMap<string, string>;
}

/** The vectors of one project from one model. */
export interface VectorStore {
  dimensions: number;
  /** Those of the keys that have no vector. */
  missing(keys: readonly string[]): Promise<string[]>;
  put(points: readonly Point[]): Promise<void>;
  /** Best first. */
  nearest(vector: Float32Array, options: NearestOptions): Promise<Neighbour[]>;
  /** Drops the vectors of all other chunks. */
  keepOnly(keys: ReadonlySet<string>): Promise<void>;
  /** Other checkouts use it too, so what this one no longer needs may still be wanted. */
  isShared: boolean;
}
