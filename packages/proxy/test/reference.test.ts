import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { lintTools } from "@mcp-sluice/schemas";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import * as types from "@modelcontextprotocol/sdk/types.js";
import { expect, onTestFinished, test } from "vitest";
import { wholeText } from "../../../packages/output/test/follow.js";
import { CLI, launch } from "../../../test/cli.js";
import {
  callsIn,
  noticeOf,
  openClient,
  scratchFolder,
  texts,
  tokensOf,
} from "../../../test/helpers.js";
import { until } from "./raw-proxy.js";
import { referenceServer } from "../../../apps/cli/test/reference-servers.js";

const transportFor = ([command, ...args], env = {}) =>
  new StdioClientTransport({ command, args, env: { ...process.env, ...env }, stderr: "ignore" });
const throughProxy = (command) => [process.execPath, CLI, "proxy", "--", ...command];

test("a huge directory_tree first answers small, and its profile leads to an exact count", async () => {
  const root = scratchFolder();
  for (let n = 0; n < 600; n++) {
    const folder = join(
      root,
      "node_modules",
      `package-${n % 150}`,
      ["dist", "dist/esm", "lib", "src"][Math.floor(n / 150)],
    );
    mkdirSync(folder, { recursive: true });
    for (let file = 0; file < 9; file++) writeFileSync(join(folder, `module-${file}.js`), "");
  }
  const server = referenceServer("filesystem", root);
  const [direct, proxied] = [
    await openClient(transportFor(server)),
    await openClient(transportFor(throughProxy(server))),
  ];
  expect(tokensOf(texts(await direct.call("directory_tree", { path: root }))[0])).toBeGreaterThan(
    100_000,
  );
  expect(lintTools(direct.tools).map(({ rule }) => rule)).toContain("draft-07-output");
  expect(JSON.stringify(proxied.tools)).not.toMatch(/\$schema|outputSchema/);
  expect(lintTools(proxied.tools)).toEqual([]);

  const first = await proxied.call("directory_tree", { path: root });
  expect(tokensOf(JSON.stringify(texts(first)))).toBeLessThanOrEqual(450);
  expect(noticeOf(first)).toContain(".[]|recurse(.children[]?): 6151 rows");
  expect(noticeOf(first)).toContain(' .type: "file"×5400, "directory"×751');
  const jq_filter = '[.. | objects | select(.type == "file")] | length';
  expect(texts(await proxied.call("read_result", { id: callsIn(first)[0].id, jq_filter }))).toEqual(
    ["5400"],
  );
});

test("a 6 MB file kills a direct connection, and is searched and paged whole through the proxy", async () => {
  const path = join(scratchFolder(), "big.log");
  writeFileSync(
    path,
    Array.from({ length: 150_000 }, (_, n) => `${n}: "naïve" request served in 12 ms\r\n`).join(""),
  );
  const server = referenceServer("filesystem", join(path, ".."));
  const direct = await openClient(transportFor(server));
  await expect(direct.call("read_text_file", { path })).rejects.toThrow("Connection closed");

  const { call } = await openClient(transportFor(throughProxy(server)));
  const first = await call("read_text_file", { path });
  const found = await call("read_result", {
    id: callsIn(first)[0].id,
    grep: "^149998:",
    output_format: "json",
  });
  expect(JSON.parse(texts(found)[0])).toMatchObject([{ line: 149_999 }]);
  const whole = await wholeText(first, (next) =>
    call("read_result", { ...next, max_output_bytes: 131_072 }),
  );
  expect([Buffer.byteLength(whole) > 6e6, Buffer.from(whole).equals(readFileSync(path))]).toEqual([
    true,
    true,
  ]);
});

test("a memory graph of 1,000 entities is bounded, and any entity can be had", async () => {
  const { call } = await launch(["proxy", "--", ...referenceServer("memory")], {
    MEMORY_FILE_PATH: join(scratchFolder(), "memory.jsonl"),
  });
  const entities = Array.from({ length: 1000 }, (_, n) => ({
    name: `entity ${n}`,
    entityType: "note",
    observations: [`Observation number ${n} about it`],
  }));
  await call("create_entities", { entities: JSON.stringify(entities) });
  const graph = await call("read_graph");
  expect([graph.structuredContent, noticeOf(graph)]).toEqual([
    undefined,
    expect.stringContaining("of 1000 rows of .entities"),
  ]);
  expect(
    JSON.parse(
      texts(
        await call("read_result", { id: callsIn(graph)[0].id, jq_filter: ".entities[900]" }),
      )[0],
    ),
  ).toEqual(entities[900]);
});

/** Uses each feature of server-everything that needs no network, and returns all that came back. */
async function tour(command) {
  const client = new Client(
    { name: "test", version: "0" },
    { capabilities: { sampling: {}, elicitation: { form: {} }, roots: {} } },
  );
  const seen = { progress: [], notified: new Set() };
  client.setRequestHandler(types.CreateMessageRequestSchema, () => ({
    model: "none",
    role: "assistant",
    content: { type: "text", text: "Sampled." },
  }));
  client.setRequestHandler(types.ElicitRequestSchema, () => ({
    action: "accept",
    content: { name: "Test" },
  }));
  client.setRequestHandler(types.ListRootsRequestSchema, () => ({
    roots: [{ uri: "file:///project" }],
  }));
  client.setNotificationHandler(types.ProgressNotificationSchema, ({ params }) =>
    seen.progress.push(params),
  );
  client.fallbackNotificationHandler = async ({ method }) => seen.notified.add(method);
  onTestFinished(() => client.close());
  await client.connect(transportFor(command));
  await until(() => expect(seen.notified).toContain("notifications/tools/list_changed"));

  const call = (name, args = {}, more = {}) =>
    client.callTool({ name, arguments: args, ...more }).catch((error) => error.message);
  const { resources } = await client.listResources();
  const ref = { type: "ref/prompt", name: "completable-prompt" };
  const task = await client.request(
    {
      method: "tools/call",
      params: {
        name: "simulate-research-query",
        arguments: { topic: "rivers" },
        task: { ttl: 60_000 },
      },
    },
    types.CreateTaskResultSchema,
  );
  const answers = {
    server: [client.getServerVersion(), client.getServerCapabilities(), client.getInstructions()],
    tools: (await client.listTools()).tools
      .map(({ name }) => name)
      .filter((name) => name !== "read_result"),
    echo: await call("echo", { message: "naïve 🟡" }),
    sum: await call("get-sum", { a: 1, b: 2 }),
    badArgument: await call("get-sum", { a: "one" }),
    unknownTool: await call("no-such-tool"),
    image: await call("get-tiny-image"),
    annotated: await call("get-annotated-message", { messageType: "error", includeImage: true }),
    links: await call("get-resource-links", { count: 2 }),
    embedded: await call("get-resource-reference"),
    structured: await call("get-structured-content", { location: "Chicago" }),
    gzip: await call("gzip-file-as-resource", {
      name: "a.gz",
      data: "data:text/plain,hello",
      outputType: "resource",
    }),
    long: await call(
      "trigger-long-running-operation",
      { duration: 0.2, steps: 4 },
      { _meta: { progressToken: "p" } },
    ),
    sampling: await call("trigger-sampling-request", { prompt: "Hello" }),
    elicitation: await call("trigger-elicitation-request"),
    roots: await call("get-roots-list"),
    resources: [
      resources,
      await client.listResourceTemplates(),
      await client.readResource(resources[0]),
    ],
    prompts: [
      await client.listPrompts(),
      await client.getPrompt({ name: "args-prompt", arguments: { city: "Lima" } }),
    ],
    completion: await client.complete({ ref, argument: { name: "department", value: "E" } }),
    subscription: [
      await client.subscribeResource(resources[0]),
      await call("toggle-subscriber-updates"),
    ],
    logging: [
      await client.setLoggingLevel("debug"),
      await call("toggle-simulated-logging"),
      await client.ping(),
    ],
    task: await client.request(
      { method: "tasks/result", params: { taskId: task.task.taskId } },
      types.CallToolResultSchema,
    ),
  };
  await until(() => expect(seen.notified).toContain("notifications/resources/updated"));
  const text = JSON.stringify({
    ...answers,
    progress: seen.progress,
    notified: [...seen.notified].sort((a, b) => a.localeCompare(b)),
  });
  // The time of day and the task's id are all that may differ.
  return JSON.parse(text.replace(/\d+:\d\d:\d\d/g, "TIME").replaceAll(task.task.taskId, "TASK"));
}

test("each feature of server-everything gives the same through the proxy as directly", async () => {
  const server = referenceServer("everything", "stdio");
  const [direct, proxied] = await Promise.all([tour(server), tour(throughProxy(server))]);
  expect(proxied).toEqual(direct);
  expect(proxied.progress).toHaveLength(4);
  expect(Object.keys(proxied).filter((feature) => proxied[feature].isError)).toEqual([
    "badArgument",
    "unknownTool",
  ]);
  expect(JSON.stringify([proxied.sampling, proxied.elicitation, proxied.roots])).toMatch(
    /Sampled.*Test.*file:\/\/\/project/,
  );
});
