import { randomUUID } from "node:crypto";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "@photostructure/sqlite";
import { describe, expect, onTestFinished, test } from "vitest";
import { scratchFolder } from "../../../test/helpers.js";
import { searchTools } from "../src/index.js";
import { fakeEmbeddings, fakeQdrant } from "./fakes.js";
import { git, project, serve, write } from "./serve.js";

const FILES = { "a/one.js": "start(car)", "b/two.js": "walk(dog)", "b/three.js": "await rain" };

const byMeaning = (word) =>
  `[NOTE] These are only the nearest by meaning, and may be unrelated: no file has "${word}".`;

// Opt in with the address of a real server. The tests remove the collections that they make.
const LIVE_QDRANT = process.env.SLUICE_TEST_QDRANT_URL;

function liveQdrant() {
  const options = { url: LIVE_QDRANT, apiKey: process.env.SLUICE_TEST_QDRANT_API_KEY };
  const collection = `sluice-test-${randomUUID()}`;
  onTestFinished(async () => {
    const url = `${LIVE_QDRANT}/collections`;
    const headers = options.apiKey ? { "api-key": options.apiKey } : {};
    for (const { name } of (await (await fetch(url, { headers })).json()).result.collections) {
      if (name.startsWith(collection)) await fetch(`${url}/${name}`, { method: "DELETE", headers });
    }
  });
  return { ...options, collection };
}

describe.each([
  ["the embedded store", () => undefined],
  ["a fake Qdrant", async () => ({ url: (await fakeQdrant()).url })],
  ...(LIVE_QDRANT ? [["a live Qdrant", liveQdrant]] : []),
])("with vectors in %s", (_name, openQdrant) => {
  test("finds by meaning, embeds each chunk once, and serves nothing stale", async () => {
    const [root, endpoint] = [project(FILES), await fakeEmbeddings()];
    const options = { embedding: endpoint.options, qdrant: await openQdrant() };
    const { files, search, status } = await serve(root, options);
    expect(await search("vehicle")).toMatchObject({
      results: [{ file: "a/one.js" }],
      note: byMeaning("vehicle"),
    });
    expect((await search("start the car")).note).toBe("");
    expect(await files("a puppy in the weather", { path: "b/two.js" })).toEqual(["b/two.js"]);
    expect((await files("start the puppy")).sort()).toEqual(["a/one.js", "b/two.js"]);
    expect(await files("the weather", { glob: "t*.js" })).toEqual(["b/three.js"]);
    expect((await status()).mode).toBe("hybrid");

    endpoint.inputs.length = 0;
    rmSync(join(root, "a/one.js"));
    write(root, { "b/two.js": "park(car)" });
    const restarted = await serve(root, options);
    expect(await restarted.files("vehicle")).toEqual(["b/two.js"]);
    expect(endpoint.inputs).toEqual(["vehicle", "b/two.js\npark(car)"]);
    expect((await restarted.index({ force: true })).note).toBe("");
    expect(await restarted.files("vehicle")).toEqual(["b/two.js"]);
  });
});

test("two machines share a Qdrant collection, and force drops what is no longer used", async () => {
  const [endpoint, qdrant] = [await fakeEmbeddings(), await fakeQdrant()];
  const machine = (files) =>
    serve(project(files), {
      stateDir: scratchFolder(),
      embedding: endpoint.options,
      qdrant: { url: qdrant.url, collection: "shop", apiKey: "q-key" },
    });
  const crowd = Array.from({ length: 120 }, (_, n) => [`old/${n}.js`, "car"]);
  await (await machine({ ...Object.fromEntries(crowd), ...FILES })).index();
  endpoint.inputs.length = 0;
  const second = await machine(FILES);
  expect(await second.files("vehicle")).toEqual(["a/one.js"]);
  expect(endpoint.inputs).toEqual(["vehicle"]);
  await second.index({ force: true });
  expect([...qdrant.collections.values()].map(({ points }) => points.size)).toEqual([3]);
  expect([...qdrant.keys]).toEqual(["q-key"]);
});

test.each([
  ["new collections", undefined, [1, 1]],
  ["a collection that has the folder's name alone", "sluice-app", [2]],
])("with %s, force in one project named app spares another", async (_, collection, sizes) => {
  const [endpoint, qdrant] = [await fakeEmbeddings(), await fakeQdrant()];
  const open = (word, origin, more = {}) => {
    const root = `${project({ "app/a.js": `export const ${word} = 1;` })}/app`;
    git(root, "init");
    git(root, "remote", "add", "origin", origin);
    return serve(root, { embedding: endpoint.options, qdrant: { url: qdrant.url, ...more } });
  };
  await (await open("shop", "https://example.com/a/app", { collection })).index();
  await (await open("blog", "https://example.com/b/app")).index({ force: true });
  await (await open("shop", "git@example.com:a/app.git")).index();
  expect([...qdrant.collections.values()].map(({ points }) => points.size)).toEqual(sizes);
});

test("when Qdrant is down search is lexical, and it recovers even if Qdrant lost its data", async () => {
  const [endpoint, qdrant] = [await fakeEmbeddings(), await fakeQdrant()];
  const options = { embedding: endpoint.options, qdrant: { url: qdrant.url } };
  const { search, index } = await serve(project(FILES), options);
  await index();
  qdrant.intercept = () => [503, {}];
  expect(await search("walk")).toMatchObject({
    results: [{ file: "b/two.js" }],
    note: expect.stringContaining("lexical only, since Qdrant failed"),
  });
  qdrant.collections.clear();
  qdrant.intercept = () => undefined;
  expect(await search("puppy")).toMatchObject({
    results: [{ file: "b/two.js" }],
    note: byMeaning("puppy"),
  });
});

test("Qdrant's reason is given, and a payload index that failed once is made later", async () => {
  const [endpoint, qdrant] = [await fakeEmbeddings(), await fakeQdrant()];
  const options = {
    embedding: endpoint.options,
    qdrant: { url: qdrant.url, apiKey: "q-key", collection: "shop" },
  };
  const { search } = await serve(project(FILES), options);
  const refusal = [400, { status: { error: "The disk of q-key is full" } }];
  qdrant.intercept = (route) => route === "PUT /index" && refusal;
  const { note } = await search("puppy", { path: "b" });
  expect(note).toMatch(/Qdrant failed: HTTP 400 The disk of \S+ is full/);
  expect(note).not.toContain("q-key");

  qdrant.intercept = () => undefined;
  const found = { results: [{ file: "b/two.js" }], note: byMeaning("puppy") };
  expect(await search("puppy", { path: "b" })).toMatchObject(found);

  qdrant.intercept = (route) => route.startsWith("PUT") && [403, { status: { error: "No" } }];
  const reader = await serve(project(FILES), options);
  expect(await reader.search("puppy", { path: "b" })).toMatchObject(found);
});

test("a server that is not Qdrant is named as such", async () => {
  const [endpoint, qdrant] = [await fakeEmbeddings(), await fakeQdrant()];
  qdrant.intercept = () => [200, "<html>"];
  const options = { embedding: endpoint.options, qdrant: { url: qdrant.url } };
  const { search } = await serve(project(FILES), options);
  expect((await search("walk")).note).toContain("its reply is not Qdrant's");
});

test("a glob finds its vectors in Qdrant behind any number of nearer ones", async () => {
  const [endpoint, qdrant] = [await fakeEmbeddings(), await fakeQdrant()];
  const crowd = Object.fromEntries(Array.from({ length: 520 }, (_, n) => [`${n}.js`, "car"]));
  const root = project({ ...crowd, "x.py": "dog", "y.py": "car" });
  const options = { embedding: endpoint.options, qdrant: { url: qdrant.url } };
  const { files, index } = await serve(root, options);
  await index();
  expect(await files("vehicle", { language: "python" })).toEqual(["y.py"]);
});

test.each([
  ["llama.cpp", [500, { error: { code: 500, message: "input is too large to process" } }]],
  ["Ollama", [400, { error: { message: "the input length exceeds the context length" } }]],
])("a chunk that is too long for %s is split, and its end still counts", async (_name, refusal) => {
  const endpoint = await fakeEmbeddings();
  endpoint.intercept = (input) => input.some(({ length }) => length > 300) && refusal;
  const root = project({ ...FILES, "a/one.js": `${"go(far, away)\n".repeat(45)}start(car)` });
  const { search, files } = await serve(root, { embedding: endpoint.options });
  expect(await search("vehicle")).toMatchObject({
    results: [{ file: "a/one.js" }],
    note: byMeaning("vehicle"),
  });
  expect(await files("puppy")).toContain("b/two.js");
});

test("under a short timeout, indexing that is not done is a note and no failure", async () => {
  const endpoint = await fakeEmbeddings();
  const held = [];
  endpoint.intercept = (input) => input.length > 1 && new Promise((release) => held.push(release));
  const { index } = await serve(project(FILES), { embedding: endpoint.options, timeoutMs: 4000 });
  expect((await index()).note).toContain("The work goes on.");
  for (const release of held) release(undefined);
});

test("a chunk that is always refused is skipped with a note, until index_code tries it again", async () => {
  const endpoint = await fakeEmbeddings();
  endpoint.intercept = (input) => input.join().includes("start(") && [500, { error: "busy" }];
  const { search, index, files } = await serve(project(FILES), { embedding: endpoint.options });
  expect(await search("puppy")).toMatchObject({
    results: [{ file: "b/two.js" }],
    note: expect.stringContaining(
      "refused 1 of the chunks, such as one in a/one.js (HTTP 500 busy)",
    ),
  });
  endpoint.intercept = () => undefined;
  expect(await index()).toMatchObject({ mode: "hybrid", note: "" });
  expect(await files("vehicle")).toEqual(["a/one.js"]);
});

test("an endpoint that breaks while it embeds is not blamed on the chunks", async () => {
  const endpoint = await fakeEmbeddings();
  endpoint.intercept = () => endpoint.inputs.length > 0 && [500, { error: "out of memory" }];
  const { index } = await serve(project(FILES), { embedding: endpoint.options });
  expect((await index()).note).toMatch(/lexical only.*HTTP 500 out of memory$/);
});

test("indexing one path keeps the vectors of files that are yet to be read again", async () => {
  const [root, endpoint] = [project(FILES), await fakeEmbeddings()];
  const options = { embedding: endpoint.options };
  const database = new DatabaseSync((await (await serve(root, options)).index()).index_file);
  database.exec("UPDATE files SET analyzer = 1");
  database.close();

  endpoint.inputs.length = 0;
  const { index, files } = await serve(root, options);
  expect(await index({ path: "a", force: true })).toMatchObject({ files: 1, pending: 2 });
  expect(await files("puppy")).toEqual(["b/two.js"]);
  expect(endpoint.inputs.filter((input) => input.includes(".js"))).toEqual([]);
});

test("prefixes go before every text, and a new one embeds the chunks again", async () => {
  const [root, endpoint] = [project({ "a.js": "car" }), await fakeEmbeddings()];
  for (const prefixes of [{}, { queryPrefix: "q: ", documentPrefix: "d: " }]) {
    const { search } = await serve(root, { embedding: { ...endpoint.options, ...prefixes } });
    await search("vehicle");
  }
  expect(endpoint.inputs).toEqual(["vehicle", "a.js\ncar", "q: vehicle", "d: a.js\ncar"]);
});

test.each([
  ["HTTP 401", [401, { error: "e-key is wrong" }]],
  ["HTTP 500", [500, {}]],
  ["not one vector for each text", [200, { data: [] }]],
])("an endpoint that fails with %j leaves search lexical until it is back", async (why, answer) => {
  const endpoint = await fakeEmbeddings();
  const embedding = { ...endpoint.options, apiKey: "e-key" };
  const { search, status } = await serve(project(FILES), { embedding });
  endpoint.intercept = () => answer;
  const { results, note } = await search("walk");
  expect(results).toMatchObject([{ file: "b/two.js" }]);
  expect(note).toMatch(new RegExp(`lexical only.*${why}`));
  expect(note).not.toContain("e-key");
  expect((await status()).mode).toBe("lexical");

  endpoint.intercept = () => undefined;
  expect(await search("puppy")).toMatchObject({
    results: [{ file: "b/two.js" }],
    note: byMeaning("puppy"),
  });
  expect([...endpoint.keys]).toEqual(["Bearer e-key"]);
});

test("an endpoint that has gone is named in the note of a search and of index_code", async () => {
  const endpoint = await fakeEmbeddings();
  const { search, index } = await serve(project(FILES), { embedding: endpoint.options });
  endpoint.stop();
  expect((await search("walk")).note).toMatch(/lexical only.*ECONNREFUSED/);
  expect(await index()).toMatchObject({ state: "ready", mode: "lexical" });
});

test("a search does not wait for slow embedding", async () => {
  const endpoint = await fakeEmbeddings();
  endpoint.intercept = (input) => (input.length > 1 ? new Promise(() => {}) : undefined);
  const { search } = await serve(project(FILES), { embedding: endpoint.options });
  expect(await search("walk")).toMatchObject({
    results: [{ file: "b/two.js" }],
    note: expect.stringContaining("Still embedding (0 of 3 chunks)"),
  });
});

test("text is split to what the endpoint takes, and secrets never reach it", async () => {
  const endpoint = await fakeEmbeddings();
  endpoint.intercept = (input) => (input.join("").length > 400 ? [413, {}] : undefined);
  const token = `ghp_${"a1".repeat(18)}`;
  const root = project({
    ...FILES,
    "a/one.js": `car("${token}")\n${"go(far, away)\n".repeat(45)}`,
  });
  write(root, { ".env": "HIDDEN=1" });
  const { files } = await serve(root, { embedding: { url: endpoint.url, model: "tiny" } });
  expect(await files("vehicle")).toEqual(["a/one.js"]);
  expect(endpoint.inputs.join("\n")).not.toMatch(/ghp_|HIDDEN/);
});

test.each([
  [{ embedding: { url: "localhost:11434", model: "m" } }, "must start with http"],
  [{ embedding: { url: "http://me:pw@localhost", model: "m" } }, "no user or password"],
  [{ embedding: { url: "http://localhost", model: "" } }, "needs a model"],
  [{ embedding: { url: "", model: "m" } }, "needs an endpoint's URL"],
  [{ qdrant: { url: "http://localhost" } }, "Give an embedding endpoint"],
])("refuses the options %j", (options, message) => {
  expect(() => searchTools(options)).toThrow(message);
});
