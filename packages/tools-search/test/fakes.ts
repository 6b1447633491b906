// Loopback stand-ins for an embedding endpoint and for Qdrant.
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import type { Schemas } from "@qdrant/js-client-rest";
import { onTestFinished } from "vitest";

type Answer = [status: number, body: unknown];

async function listen(answer: (request, body) => Answer | Promise<Answer>) {
  const respond = async (request, response) => {
    const [status, body] = await answer(request, JSON.parse((await text(request)) || "{}"));
    response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
  };
  const server = createServer((request, response) => void respond(request, response));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const stop = () => {
    server.close();
    server.closeAllConnections();
  };
  onTestFinished(stop);
  return { url: `http://127.0.0.1:${server.address().port}`, stop };
}

// A model that knows three meanings.
const MEANINGS = [/car|vehicle/, /dog|puppy/, /rain|weather/];

export async function fakeEmbeddings() {
  const fake = {
    inputs: [] as string[],
    keys: new Set(),
    intercept: (_input): unknown => undefined,
  };
  const server = await listen(async (request, { model, input }) => {
    if (request.url !== "/v1/embeddings" || !model) return [404, {}];
    fake.keys.add(request.headers.authorization);
    const intercepted = await fake.intercept(input);
    if (intercepted) return intercepted;
    fake.inputs.push(...input);
    const data = input.map((item, index) => ({
      index,
      embedding: [...MEANINGS.map((meaning) => (meaning.test(item) ? 3 : 0)), 1],
    }));
    return [200, { data: data.reverse() }];
  });
  return Object.assign(fake, server, { options: { url: `${server.url}/v1`, model: "tiny" } });
}

const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/;

export async function fakeQdrant() {
  const collections = new Map<
    string,
    { size: number; points: Map<string, Schemas["PointStruct"]>; indexes: Set<string> }
  >();
  const fake = { collections, keys: new Set(), intercept: (_route): unknown => undefined };
  const done: Schemas["UpdateResult"] = { operation_id: 1, status: "completed" };
  const matches = (point: Schemas["PointStruct"], filter?: Schemas["Filter"]) => {
    const holds = (condition) =>
      condition.has_id?.includes(point.id) ??
      (condition.match.any ?? [condition.match.value]).some((value) =>
        point.payload[condition.key].includes(value),
      );
    return (filter?.must ?? []).every(holds) && !(filter?.must_not ?? []).some(holds);
  };
  const pointsOf = (name) => [...collections.get(name).points.values()];

  const routes = {
    "GET /exists": (name): Schemas["CollectionExistence"] => ({ exists: collections.has(name) }),
    "PUT ": (name, { vectors }: Schemas["CreateCollection"]) =>
      Boolean(collections.set(name, { size: vectors.size, points: new Map(), indexes: new Set() })),
    "PUT /index": (name, { field_name }: Schemas["CreateFieldIndex"]) => {
      collections.get(name).indexes.add(field_name);
      return done;
    },
    "PUT /points": (name, { points }: Schemas["PointsList"]) => {
      const collection = collections.get(name);
      for (const point of points) {
        if (!UUID.test(point.id) || point.vector.length !== collection.size) throw new Error("Bad");
        collection.points.set(point.id, point);
      }
      return done;
    },
    "POST /points": (name, { ids }: Schemas["PointRequest"]): Schemas["Record"][] =>
      pointsOf(name).flatMap(({ id }) => (ids.includes(id) ? { id } : [])),
    "POST /points/delete": (name, { filter }: Schemas["FilterSelector"]) => {
      const doomed = pointsOf(name).filter((point) => matches(point, filter));
      for (const { id } of doomed) collections.get(name).points.delete(id);
      return done;
    },
    "POST /points/query": (name, request: Schemas["QueryRequest"]): Schemas["QueryResponse"] => {
      const { query, filter, offset, limit } = request;
      // Strict mode, which Qdrant Cloud has on, refuses a filter on a field with no index.
      for (const { key } of filter?.must ?? []) {
        if (!collections.get(name).indexes.has(key)) throw new Error(`${key} has no index`);
      }
      const scoreOf = (vector) => vector.reduce((sum, value, at) => sum + value * query[at], 0);
      const points = pointsOf(name)
        .filter((point) => matches(point, filter))
        .map(({ id, vector }) => ({ id, version: 1, score: scoreOf(vector) }))
        .sort((a, b) => b.score - a.score);
      return { points: points.slice(offset, offset + limit) };
    },
  };

  const server = await listen((request, body) => {
    fake.keys.add(request.headers["api-key"]);
    const [, name, route] = /^\/collections\/([^/?]+)([^?]*)/.exec(request.url) ?? [];
    const intercepted = fake.intercept(`${request.method} ${route}`);
    if (intercepted) return intercepted;
    try {
      return [200, { status: "ok", result: routes[`${request.method} ${route}`](name, body) }];
    } catch (error) {
      return [collections.has(name) ? 400 : 404, { status: { error: error.message } }];
    }
  });
  return Object.assign(fake, server);
}
