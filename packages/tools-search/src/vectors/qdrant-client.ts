// No release of Qdrant's own client runs on both Node 20 and Node 26, so only its types are used.
import type { Schemas } from "@qdrant/js-client-rest";
import { z } from "zod";
import type { QdrantOptions } from "../options.js";
import { type JsonRequest, requestJson } from "./http.js";

const TIMEOUT_MS = 10_000;

const ID = z.union([z.string(), z.number()]);
const EXISTENCE = z.object({ exists: z.boolean() });
const RECORDS = z.array(z.object({ id: ID }));
const SCORED = z.object({ points: z.array(z.object({ id: ID, score: z.number() })) });
const DONE = z.union([z.boolean(), z.object({})]);

/** The routes of one collection. */
export interface Collection {
  exists(): Promise<z.output<typeof EXISTENCE>>;
  create(body: Schemas["CreateCollection"]): Promise<unknown>;
  createIndex(body: Schemas["CreateFieldIndex"]): Promise<unknown>;
  retrieve(body: Schemas["PointRequest"]): Promise<z.output<typeof RECORDS>>;
  upsert(body: Schemas["PointsList"]): Promise<unknown>;
  query(body: Schemas["QueryRequest"]): Promise<z.output<typeof SCORED>>;
  delete(body: Schemas["FilterSelector"]): Promise<unknown>;
}

export function collectionAt({ url, apiKey }: QdrantOptions, name: string): Collection {
  const { origin, pathname } = new URL(url);
  const base = `${origin}${pathname.replace(/\/$/, "")}/collections/${name}`;
  const route =
    <Result>(method: JsonRequest["method"], path: string, result: z.ZodType<Result>) =>
    async (body?: unknown): Promise<Result> => {
      const reply = await requestJson(new URL(base + path), {
        method,
        body,
        key: apiKey,
        headersFor: (key) => ({ "api-key": key }),
        signal: AbortSignal.timeout(TIMEOUT_MS),
      });
      const { data } = z.object({ result }).safeParse(reply);
      if (!data) throw new Error("its reply is not Qdrant's. Check the URL and its port.");
      return data.result;
    };
  return {
    exists: route("GET", "/exists", EXISTENCE),
    create: route("PUT", "", DONE),
    createIndex: route("PUT", "/index?wait=true", DONE),
    retrieve: route("POST", "/points", RECORDS),
    upsert: route("PUT", "/points?wait=true", DONE),
    query: route("POST", "/points/query", SCORED),
    delete: route("POST", "/points/delete?wait=true", DONE),
  };
}
