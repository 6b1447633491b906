import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { fakeEmbeddings, fakeQdrant } from "../../../packages/tools-search/test/fakes.js";
import { project } from "../../../packages/tools-search/test/serve.js";
import { launch, sluice } from "../../../test/cli.js";
import { texts } from "../../../test/helpers.js";

async function start(root, flags = [], env = {}) {
  const { client, call } = await launch(["--tools", "search", "--root", root, ...flags], env);
  const data = async (name, args = {}, options?) =>
    JSON.parse(texts(await call(name, { ...args, output_format: "json" }, options))[0]);
  const firstFile = async (query, options?) =>
    (await data("search_code", { query }, options)).results[0]?.file;
  return { client, data, firstFile };
}

function largeProject(files) {
  const fileOf = (n) =>
    Array.from({ length: 50 }, (_, k) => `function step${n}x${k}(a) {\n  return a + ${k};\n}\n\n`);
  const entries = Array.from({ length: files }, (_, n) => [
    `m${n % 40}/f${n}.js`,
    fileOf(n).join(""),
  ]);
  return project(Object.fromEntries(entries));
}

/** Kills the server once the call has indexed some files, and not all. */
async function killDuring({ client, data }, args) {
  const running = data("index_code", args).catch(() => "killed");
  for (;;) {
    const { state, pending } = await data("get_status");
    if (state === "indexing" && pending < 900) break;
    expect(await Promise.race([running, Promise.resolve("running")])).toBe("running");
  }
  process.kill(client.transport.pid, "SIGKILL");
  expect(await running).toBe("killed");
}

test("two servers index two projects in one state folder, and both are there after a restart", async () => {
  const roots = [project({ "a.js": "apple" }), project({ "b.js": "apple" })];
  const servers = await Promise.all([...roots, roots[0]].map((root) => start(root)));
  await Promise.all(servers.map(({ data }) => data("index_code")));
  await Promise.all(servers.map(({ client }) => client.close()));

  for (const [n, file] of ["a.js", "b.js"].entries()) {
    const { data, firstFile } = await start(roots[n]);
    expect(await data("get_status")).toMatchObject({ state: "ready", files: 1 });
    expect(await firstFile("apple")).toBe(file);
  }
});

test("a killed first index is not called complete, and a killed rebuild leaves the old one whole", async () => {
  const root = largeProject(1000);
  await killDuring(await start(root), {});
  const second = await start(root);
  const partial = await second.data("get_status");
  expect([partial.state, partial.files + partial.pending]).toEqual(["outdated", 1000]);
  expect((await second.data("index_code")).last_update.read).toBe(partial.pending);

  await killDuring(second, { force: true });
  const third = await start(root);
  expect(await third.data("get_status")).toMatchObject({ state: "ready", files: 1000 });
  expect(await third.firstFile("step999x7")).toBe("m39/f999.js");
  expect((await third.data("get_status")).last_update).toBeUndefined();
});

test("a first search of 400,000 lines reports progress, and other calls are answered meanwhile", async () => {
  const { data, firstFile } = await start(largeProject(2000));
  const reports = [];
  let meanwhile: Promise<{ state: string }>;
  const onprogress = (report) => {
    reports.push(report);
    meanwhile ??= data("get_status");
  };
  expect(await firstFile("step1234x5", { onprogress })).toBe("m34/f1234.js");
  expect(reports[0]).toEqual({ progress: 0, total: 2000, message: "Indexed 0 of 2000 files" });
  expect((await meanwhile).state).toBe("indexing");
});

test("the home folder is searched only when it is named", () => {
  const home = process.env.HOME;
  writeFileSync(join(home, "notes.md"), "apple");
  const search = (...flags) =>
    sluice(["call", "search_code", "query=apple", ...flags], { cwd: home });
  expect(search()).toMatchObject({ status: 1, stderr: expect.stringContaining("ROOT_REFUSED") });
  expect(search("--root", ".")).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("notes.md,1-1,100,apple"),
  });
});

test("endpoints come from flags or the environment, and keys from the environment", async () => {
  const [endpoint, qdrant] = [await fakeEmbeddings(), await fakeQdrant()];
  const flags = [
    "--embedding-url",
    endpoint.url,
    "--qdrant-collection",
    "shop",
    "--embedding-query-prefix",
    "search_query: ",
  ];
  const { firstFile } = await start(project({ "a.js": "dog", "b.js": "car" }), flags, {
    SLUICE_EMBEDDING_MODEL: "tiny",
    SLUICE_EMBEDDING_API_KEY: "e-key",
    SLUICE_EMBEDDING_DOCUMENT_PREFIX: "search_document: ",
    SLUICE_QDRANT_URL: qdrant.url,
    SLUICE_QDRANT_API_KEY: "q-key",
  });
  expect(await firstFile("vehicle")).toBe("b.js");
  expect(endpoint.inputs.slice(0, 2)).toEqual([
    "search_query: vehicle",
    "search_document: a.js\ndog",
  ]);
  expect([...endpoint.keys, ...qdrant.keys]).toEqual(["Bearer e-key", "q-key"]);
  expect([...qdrant.collections.keys()]).toEqual([expect.stringMatching(/^shop-v1-/)]);

  const { status, stderr } = sluice(["tools", "--embedding-url", endpoint.url]);
  expect([status, stderr]).toEqual([1, expect.stringContaining("needs a model")]);
});
