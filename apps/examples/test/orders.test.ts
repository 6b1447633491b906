// The deployable example, as a process, with a client of each SDK.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import {
  Client as Client2,
  StreamableHTTPClientTransport as Http2,
} from "@modelcontextprotocol/client";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { callsIn, errorOf, texts } from "../../../test/helpers.js";

const INFO = { name: "test", version: "0" };
const ASKS = { capabilities: { elicitation: {} } };
const CLIENTS = {
  "1.x": (...args) => [new Client(INFO, ASKS), new StreamableHTTPClientTransport(...args)],
  "2.x": (...args) => [
    new Client2(INFO, { ...ASKS, versionNegotiation: { mode: "auto" } }),
    new Http2(...args),
  ],
};

let server;
let url;
beforeAll(async () => {
  const main = fileURLToPath(new URL("../dist/orders.js", import.meta.url));
  server = spawn(process.execPath, [main], { env: { ...process.env, PORT: "0" } });
  url = new URL(String(await once(server.stdout, "data")).trim());
});
afterAll(() => server.kill());

async function signIn(sdk, user) {
  const requestInit = { headers: { authorization: `Bearer ${user}-token` } };
  const [client, transport] = CLIENTS[sdk](url, { requestInit });
  await client.connect(transport);
  onTestFinished(() => client.close());
  const names = (await client.listTools()).tools.map(({ name }) => name);
  return { client, names, call: (name, args = {}) => client.callTool({ name, arguments: args }) };
}

describe.each(Object.keys(CLIENTS))("with the client of SDK %s", (sdk) => {
  test("a token is needed, and decides which tools there are", async () => {
    await expect(signIn(sdk, "nobody")).rejects.toThrow(/401|bearer token/i);
    const trainee = await signIn(sdk, "trainee");
    expect((await signIn(sdk, "lead")).names).toContain("cancel_order");
    expect(trainee.names).toEqual(["list_orders", "get_order", "read_result"]);
    expect(errorOf(await trainee.call("cancel_order", { id: 1 })).code).toBe("NOT_FOUND");
  });

  test("all pages of the API are one result, which only its caller can read", async () => {
    const [lead, trainee] = [await signIn(sdk, "lead"), await signIn(sdk, "trainee")];
    const { id } = callsIn(await lead.call("list_orders")).at(-1);
    expect(texts(await lead.call("read_result", { id, jq_filter: "length" }))).toEqual(["3000"]);
    expect(errorOf(await trainee.call("read_result", { id })).code).toBe("NOT_FOUND");
  });

  test("an order is typed, and 404 and 429 are ordinary errors", async () => {
    const { call } = await signIn(sdk, "lead");
    expect((await call("get_order", { id: 7 })).structuredContent).toEqual({
      id: 7,
      status: "open",
      total: 40,
    });
    expect(errorOf(await call("get_order", { id: 5000 }))).toMatchObject({
      code: "NOT_FOUND",
      message: expect.stringContaining("There is no order 5000."),
    });
    expect(errorOf(await call("get_order", { id: 429 }))).toMatchObject({
      code: "BUSY",
      retryAfterMs: 2000,
    });
  });

  test("one caller's slow calls do not hold up another's", async () => {
    const [lead, trainee] = [await signIn(sdk, "lead"), await signIn(sdk, "trainee")];
    const slow = Array.from({ length: 5 }, () =>
      trainee.call("get_order", { id: 999 }).catch(() => "closed"),
    );
    await trainee.client.listTools();
    const quick = Promise.all([1, 2, 3].map((id) => lead.call("get_order", { id })));
    expect(await Promise.race([quick, ...slow])).toHaveLength(3);
  });
});

test.each([
  [{ action: "accept", content: { reason: "Ordered twice" } }, 11, "cancelled"],
  [{ action: "decline" }, 12, "open"],
])("cancelling asks first, and after %j order %i is %s", async (answer, id, status) => {
  const { client, call } = await signIn("2.x", "lead");
  const asked = [];
  client.setRequestHandler(
    "elicitation/create",
    ({ params }) => asked.push(params.message) && answer,
  );
  await call("cancel_order", { id });
  expect(asked).toEqual([`Cancel order ${id}? This cannot be undone.`]);
  expect((await call("get_order", { id })).structuredContent.status).toBe(status);
});

test("a client that cannot be asked over stateless HTTP cancels nothing", async () => {
  const { call } = await signIn("1.x", "lead");
  expect(errorOf(await call("cancel_order", { id: 13 })).code).toBe("CANNOT_ASK");
  expect((await call("get_order", { id: 13 })).structuredContent.status).toBe("open");
});
