// wrap, status, results and call on another server, as a person uses them.
import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { expect, test } from "vitest";
import { sluice } from "../../../test/cli.js";
import { callsIn, openClient, scratchFolder, texts } from "../../../test/helpers.js";

const SCRIPTED = fileURLToPath(new URL("../../../test/scripted-server.mjs", import.meta.url));
const ORDERS = JSON.stringify(
  Array.from({ length: 4000 }, (_, id) => ({ id, note: `private note ${id}` })),
  null,
  1,
);
const replying = (text, isError?) => ({
  reply: { result: { content: [{ type: "text", text }], isError } },
});

function newPerson() {
  const home = scratchFolder();
  const script = join(home, "script.json");
  const tools = { orders: replying(ORDERS), ping: replying("pong"), fails: replying("No.", true) };
  writeFileSync(script, JSON.stringify({ tools }));
  const server = [process.execPath, SCRIPTED, script];

  const file = join(home, ".cursor/mcp.json");
  const shop = {
    command: server[0],
    args: [...server.slice(1), `--token=ghp_${"a1B2".repeat(9)}`],
  };
  const original = JSON.stringify({ mcpServers: { shop, web: { url: "https://example.com" } } });
  mkdirSync(join(home, ".cursor"));
  writeFileSync(file, original);

  const env = {
    HOME: home,
    USERPROFILE: home,
    XDG_CONFIG_HOME: join(home, ".config"),
    SLUICE_HOME: join(home, "sluice"),
  };
  const run = (args, input = "") => sluice(args, { env, cwd: home, input });
  return { home, server, original, run, settings: () => readFileSync(file, "utf8") };
}

test("wrap shows the change without secrets, and writes only after a yes", () => {
  const { run, settings, original } = newPerson();
  const { stdout } = run(["wrap", "--dry-run"]);
  expect(stdout).toMatch(/wrap shop\n +- .*\n +\+ .* proxy --label shop .*\n +leave web: .*URL/);
  expect(stdout).not.toContain("a1B2");
  expect(run(["wrap"])).toMatchObject({ status: 2, stderr: expect.stringContaining("--yes") });
  expect(run(["wrap"], "n\n").stdout).toContain("Nothing was changed.");
  expect(run(["wrap", "curser"]).stderr).toContain("Use one of: ");
  expect(settings()).toBe(original);

  expect(run(["wrap", "Cursor"], "y\n").status).toBe(0);
  expect(settings()).toContain('"proxy"');
  expect(run(["unwrap"], "yes\n").status).toBe(0);
  expect(settings()).toBe(original);
});

test("what a wrapped server sent is counted and stored, though its client passes no variables", async () => {
  const { home, run, settings } = newPerson();
  run(["wrap", "--yes"]);
  const entry = JSON.parse(settings()).mcpServers.shop;
  const { client, call } = await openClient(
    new StdioClientTransport({ ...entry, stderr: "ignore" }),
  );
  const { id } = callsIn(await call("orders", { query_text: "private question" })).at(-1);
  expect(texts(await call("read_result", { id, jq_filter: "length" }))).toEqual(["4000"]);
  await call("ping");
  await client.close();

  const [{ server, listingGrewBy, tools }] = JSON.parse(run(["status", "--json"]).stdout).usage;
  const [orders, ping] = tools;
  expect([server, tools.length, listingGrewBy > 100]).toEqual(["shop", 2, true]);
  expect(orders).toMatchObject({ tool: "orders", calls: 1, cut: 1 });
  const sizes = [orders.cameIn, orders.clientWouldShow, orders.shown, orders.readBack, 0];
  expect(
    sizes.every((size, n) => n === 0 || size < sizes[n - 1]),
    String(sizes),
  ).toBe(true);
  expect(ping).toMatchObject({ cut: 0, shown: ping.cameIn, clientWouldShow: ping.cameIn });
  expect(run(["status"]).stdout).toMatch(/shop: wrapped, and starts[^]*^ {2}orders +1 +1 [^]*█/m);
  const [day] = readdirSync(join(home, "sluice/usage"));
  expect(readFileSync(join(home, "sluice/usage", day), "utf8")).not.toContain("private");

  expect(run(["results", "list"]).stdout).toMatch(new RegExp(`^${id} .* shop +orders `, "m"));
  expect(run(["results", "show", id]).stdout).toBe(ORDERS);
  expect(run(["results", "clear", "other"]).stderr).toContain("NOT_FOUND");
  expect(run(["results", "clear", id]).status).toBe(0);
  expect(run(["results", "show", id]).status).toBe(1);
});

test("the results of version 1 are counted, shown and cleared", () => {
  const { home, run } = newPerson();
  const stored = fileURLToPath(new URL("../../../test/pins/52866bf/stored", import.meta.url));
  const { text: id } = JSON.parse(readFileSync(join(stored, "result-ids.json"), "utf8")).files;
  cpSync(join(stored, "results"), join(home, "sluice/results"), { recursive: true });
  expect(run(["results", "list"]).stderr).toContain("stored 4 more");
  expect(run(["results", "show", id]).status).toBe(0);
  expect(run(["results", "clear", id]).status).toBe(0);
  expect(run(["results", "show", id]).status).toBe(1);
  expect(run(["results", "list", "--json"])).toMatchObject({
    stdout: "[]\n",
    stderr: expect.stringContaining("stored 3 more"),
  });
});

test("call and tools show what a model would see of another server", () => {
  const { home, run, server } = newPerson();
  const call = (...args) => run(["call", ...args, "--", ...server, "--json"]);
  const { stdout, stderr } = call("orders");
  expect([stdout.length < 10_000, stderr]).toEqual([true, expect.stringContaining("Next: ")]);
  expect(call("orders", "jq_filter=.[7].id")).toEqual({ status: 0, stdout: "7\n", stderr: "" });
  expect(call("fails")).toMatchObject({ status: 1, stderr: expect.stringContaining("No.") });
  expect(call("order")).toMatchObject({ status: 2, stderr: expect.stringContaining("orders, ") });
  expect(run(["tools", "ping", "--", ...server]).stdout).toMatch(/^jq_filter /m);
  expect(run(["call", "a", "--", "no-such-program"])).toMatchObject({
    status: 3,
    stderr: expect.stringContaining("it was not found"),
  });

  expect(run(["results", "clear"]).status).toBe(0);
  expect(readdirSync(join(home, "sluice/results"))).toEqual([]);
});
