// The packed packages wherever authors deploy, and round servers that others have published.
import { execFile, fork, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { lintTools } from "../../packages/schemas/src/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { listen } from "../../packages/proxy/test/in-process.js";
import { callsIn, errorOf, openClient, scratchFolder, texts } from "../helpers.js";
import { installed, run, tool } from "./shell.js";
import { pack, withOwnDependencies } from "./tarballs.js";

const CORE = ["schemas", "formatters", "reliability", "output", "failure", "kit", "proxy"];
const PROGRAMS = fileURLToPath(new URL("programs", import.meta.url));
const OTHERS = [
  "bun@1.5.0",
  "deno@2.9.6",
  "workerd@1.20261211.1",
  "esbuild@0.28.2",
  "jest@30",
  "fastmcp@4.20.16",
  "@notionhq/notion-mcp-server@2.5.2",
  "@modelcontextprotocol/server@2.6.0",
  "@modelcontextprotocol/server-memory@2026.8.31",
];

function projectWith(specs) {
  const own = ["kit", "proxy"].flatMap((name) => withOwnDependencies(`@mcp-sluice/${name}`));
  const made = installed([...new Set(own), ...specs]);
  cpSync(PROGRAMS, made, { recursive: true });
  return made;
}

let folder;
beforeAll(() => {
  pack(CORE.map((name) => `@mcp-sluice/${name}`));
  folder = projectWith(OTHERS);
});

const bin = (name) => join(folder, "node_modules/.bin", name);
const serverOf = (program, cwd = folder, env = {}) =>
  openClient(
    new StdioClientTransport({
      command: process.execPath,
      args: [program],
      cwd,
      env: { ...process.env, ...env },
      stderr: "ignore",
    }),
  );

/** The one file is put in a folder of its own, away from any node_modules. */
function bundled(format) {
  const outfile = join(scratchFolder(), `server.${format === "esm" ? "mjs" : "cjs"}`);
  run(
    bin("esbuild"),
    ["import.mjs", "--bundle", "--platform=node", `--format=${format}`, `--outfile=${outfile}`],
    folder,
  );
  return outfile;
}

// The time limit takes ten seconds to reach, so only the other runtimes wait for it.
const [TOO_DEEP, ENDLESS] = ["reduce range(1000) as $n (0; [.])", "last(repeat(1))"];

test.concurrent.each([
  ["Node, by import", () => [process.execPath, "import.mjs"], TOO_DEEP],
  [
    "Node, by require",
    () => [process.execPath, "--no-experimental-require-module", "require.cjs"],
    TOO_DEEP,
  ],
  ["an ES module bundle", () => [process.execPath, bundled("esm")], TOO_DEEP],
  ["a CommonJS bundle", () => [process.execPath, bundled("cjs")], TOO_DEEP],
  ["Bun", () => [bin("bun"), "import.mjs"], ENDLESS],
  ["Deno", () => [bin("deno"), "run", "--allow-all", "import.mjs"], ENDLESS],
])("all of jq, its limits and incidents work on %s", async (_, commandOf, RUNAWAY) => {
  const [command, ...args] = commandOf();
  const env = { ...process.env, RUNAWAY, DENO_NO_UPDATE_CHECK: "1" };
  const { stdout } = await promisify(execFile)(command, args, {
    cwd: folder,
    env,
    timeout: 100_000,
  });
  expect(stdout).toBe("1-2-3,100000,LIMIT_EXCEEDED,true,true\n");
});

test("Jest loads the packages with no settings", () => {
  const flags = ["--testMatch", "**/*.spec.cjs", "--json"];
  expect(JSON.parse(run(bin("jest"), flags, folder))).toMatchObject({ numPassedTests: 1 });
});

test("on workerd a result is paged, searched and simply filtered", async () => {
  const flags = [
    "--bundle",
    "--format=esm",
    "--conditions=workerd",
    "--external:node:*",
    "--outfile=built.mjs",
  ];
  run(bin("esbuild"), ["worker.mjs", ...flags], folder);
  writeFileSync(
    join(folder, "worker.capnp"),
    `using Workerd = import "/workerd/workerd.capnp";
    const config :Workerd.Config = (
      services = [(name = "main", worker = (modules = [(name = "main", esModule = embed "built.mjs")],
        compatibilityDate = "2026-06-01", compatibilityFlags = ["nodejs_compat"]))],
      sockets = [(name = "http", address = "127.0.0.1:0", http = (), service = "main")]);`,
  );
  const binary = createRequire(join(folder, "package.json"))("workerd").default;
  const workerd = spawn(binary, ["serve", "worker.capnp", "--control-fd=1"], {
    cwd: folder,
    stdio: ["ignore", "pipe", "inherit"],
  });
  onTestFinished(() => workerd.kill());
  const { port } = JSON.parse(
    await Promise.race([once(workerd.stdout, "data"), once(workerd, "exit")]),
  );

  const { call } = await openClient(
    new StreamableHTTPClientTransport(new URL(`http://127.0.0.1:${port}/`)),
  );
  const next = callsIn(await call("rows", { count: 9000 })).at(-1);
  const read = async (args) =>
    texts(await call("read_result", { id: next.id, output_format: "json", ...args }))[0];
  expect(JSON.parse(await read(next))[0].n).toBe(next.offset);
  expect(await read({ grep: "Row 62993" })).toBe('[{"n":8999,"name":"Row 62993"}]');
  expect(await read({ jq_filter: "map(select(.n > 8997) | .n)" })).toBe("[8998,8999]");
  expect(await read({ jq_filter: 'map(select(.name | test("^row 6299"; "i")).n) | max' })).toBe(
    "8999",
  );
  expect(errorOf(await call("rows", { count: 1, jq_filter: "tojson" }))).toMatchObject({
    code: "JQ_UNAVAILABLE",
    suggestion: expect.stringContaining("group_by"),
  });
});

test("a CommonJS project with zod 3 installs the kit, compiles and serves", async () => {
  const project = projectWith(["zod@3.25.76", "@modelcontextprotocol/sdk@1.32", "@types/node@20"]);
  const flags = [
    "--strict",
    "--module",
    "node16",
    "--target",
    "es2022",
    "--types",
    "node",
    "--skipLibCheck",
  ];
  run(tool("tsc"), ["zod3.cts", ...flags], project);
  const { tools, call } = await serverOf("zod3.cjs", project);
  expect(tools[0].inputSchema.properties.n).toEqual({ type: "number", description: "Any number" });
  expect(texts(await call("double", { n: "21" }))).toEqual(["42"]);
});

describe("a wrapper bounds", () => {
  test("the reference memory server", async () => {
    const MEMORY_FILE_PATH = join(scratchFolder(), "memory.jsonl");
    const { call } = await serverOf("memory.mjs", folder, { MEMORY_FILE_PATH });
    const entities = Array.from({ length: 2000 }, (_, n) => ({
      name: `E${n}`,
      entityType: "t",
      observations: [`Fact ${n}`],
    }));
    await call("create_entities", { entities: JSON.stringify(entities) });
    const { id } = callsIn(await call("read_graph")).at(-1);
    expect(texts(await call("read_result", { id, jq_filter: ".entities | length" }))).toEqual([
      "2000",
    ]);
  });

  test("the Notion server, before a mock of its API", async () => {
    const results = Array.from({ length: 3000 }, (_, n) => ({
      object: "user",
      name: `User ${n * 7}`,
    }));
    const { url } = await listen((_, response) =>
      response
        .writeHead(200, { "content-type": "application/json" })
        .end(JSON.stringify({ results })),
    );
    run(
      bin("esbuild"),
      ["notion.mjs", "--bundle", "--platform=node", "--outfile=notion.cjs"],
      folder,
    );
    const { tools, call } = await serverOf("notion.cjs", folder, { API_URL: url });
    expect(lintTools(tools).filter(({ severity }) => severity === "error")).toEqual([]);
    const { id } = callsIn(await call("API-get-users")).at(-1);
    expect(texts(await call("read_result", { id, jq_filter: ".results | length" }))).toEqual([
      "3000",
    ]);
  });

  test("a fastmcp server over HTTP, caller by caller", async () => {
    const { url, stop } = await listen(() => {});
    stop();
    const server = fork("fastmcp-http.mjs", [new URL(url).port], {
      cwd: folder,
      execArgv: [],
      silent: true,
    });
    onTestFinished(() => server.kill());
    await once(server, "message");
    const [first, second] = await Promise.all(
      ["first", "second"].map((token) => {
        const requestInit = { headers: { authorization: `Bearer ${token}` } };
        return openClient(new StreamableHTTPClientTransport(new URL(url), { requestInit }));
      }),
    );
    const next = callsIn(await first.call("log")).at(-1);
    expect(texts(await first.call("read_result", next))[0]).toMatch(/^a line\n/);
    expect(errorOf(await second.call("read_result", next)).code).toBe("NOT_FOUND");
  });

  test("a fastmcp server", async () => {
    const { call } = await serverOf("fastmcp.mjs");
    expect(texts(await call("read_result", callsIn(await call("log")).at(-1)))[0]).toMatch(
      /^a line\n/,
    );
  });
});
