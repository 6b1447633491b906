import { once } from "node:events";
import { text as readText } from "node:stream/consumers";
import { expect, onTestFinished, test, vi } from "vitest";
import { errorOf, texts } from "../../../test/helpers.js";
import { listen, startRelay } from "./in-process.js";
import { until } from "./raw-proxy.js";

const STREAM = { "content-type": "text/event-stream" };
const RESULT = { tools: [], content: [{ type: "text", text: "done" }] };
const answer = (id) => JSON.stringify({ jsonrpc: "2.0", id, result: RESULT });

/** `front` returns something true if it answers the request itself. */
async function mock(front?) {
  const seen = [];
  const { url } = await listen(async (request, response) => {
    const message = JSON.parse((await readText(request)) || "{}");
    seen.push({ url: request.url, headers: request.headers, method: message.method });
    if (await front?.(request, response, message)) return;
    if (request.method !== "POST") response.writeHead(405).end();
    else if (message.id === undefined) response.writeHead(202).end();
    else response.end(answer(message.id));
  });
  return { url, seen };
}
const callTool = async ({ ask }) => (await ask("tools/call", { name: "t" })).result;

test("requests name their client, return cookies and follow a redirect within the origin", async () => {
  const { url, seen } = await mock(
    (request, response) =>
      request.url === "/mcp" &&
      response.writeHead(307, { location: "/mcp/", "set-cookie": "node=7; Path=/" }).end(),
  );
  expect(texts(await callTool(startRelay({ url, headers: { Cookie: "own=1" } })))).toEqual([
    "done",
  ]);
  expect(seen.at(-1).headers).toMatchObject({
    "user-agent": "mcp-sluice",
    cookie: "own=1; node=7",
  });
});

test("a redirect to another origin, or in a circle, is an ordinary error", async () => {
  const other = await mock();
  for (const location of [other.url, "/mcp"]) {
    const { url } = await mock((_, response) => response.writeHead(307, { location }).end());
    expect(errorOf(await callTool(startRelay({ url }))).code).toBe("CONFIG_ERROR");
  }
  expect(other.seen).toEqual([]);
});

test("the proxy variables are obeyed, except for loopback", async () => {
  const [gateway, local] = [await mock(), await mock()];
  onTestFinished(() => vi.unstubAllEnvs());
  vi.stubEnv("http_proxy", new URL(gateway.url).origin);
  for (const url of ["http://tools.invalid/mcp", local.url]) {
    expect(texts(await callTool(startRelay({ url })))).toEqual(["done"]);
  }
  expect(new Set(gateway.seen.map(({ url }) => url))).toEqual(
    new Set(["http://tools.invalid/mcp"]),
  );
});

test("a session whose stream answers 404 is begun again", async () => {
  let sessions = 0;
  const { url } = await mock(({ headers }, response, { method }) => {
    if (method === "initialize") response.setHeader("mcp-session-id", String(++sessions));
    const isDead = headers["mcp-session-id"] === "1" && method !== "notifications/initialized";
    return isDead && response.writeHead(404).end();
  });
  const { ask, send } = startRelay({ url });
  await ask("initialize");
  send({ method: "notifications/initialized" });
  await until(() => expect(sessions).toBe(2));
});

test("a stream is resumed from an event that has an id and no data", async () => {
  let callId;
  const { url } = await mock(({ headers }, response, { id, method }) => {
    if (headers["last-event-id"] === "e1") {
      return response.writeHead(200, STREAM).end(`data: ${answer(callId)}\n\n`);
    }
    callId = id;
    return method === "tools/call" && response.writeHead(200, STREAM).end("retry: 1\n\nid: e1\n\n");
  });
  expect(texts(await callTool(startRelay({ url })))).toEqual(["done"]);
});

test("in revision 2026-07-28, a call is cancelled by closing its stream alone", async () => {
  const onClose = vi.fn();
  const { url, seen } = await mock(
    (_, response, { method }) => method === "tools/call" && response.on("close", onClose),
  );
  const { ask, send } = startRelay({ url });
  const _meta = { "io.modelcontextprotocol/protocolVersion": "2026-07-28" };
  send({ id: "slow", method: "tools/call", params: { name: "t", _meta } });
  await until(() => expect(seen.at(-1).method).toBe("tools/call"));
  send({ method: "notifications/cancelled", params: { requestId: "slow" } });
  await until(() => expect(onClose).toHaveBeenCalled());
  await ask("prompts/list", { _meta });
  expect(seen.map(({ method }) => method)).toEqual(["tools/list", "tools/call", "prompts/list"]);
});

test("an event that never ends fails its call at the limit", async () => {
  const chunk = Buffer.alloc(1024 * 1024, "x");
  const { url } = await mock(async (_, response, { method }) => {
    if (method !== "tools/call") return false;
    const closed = once(response, "close");
    response.writeHead(200, STREAM).write("data: ");
    while (!response.destroyed) {
      if (!response.write(chunk)) {
        await Promise.race([once(response, "drain"), closed]).catch(() => {});
      }
    }
    return true;
  });
  expect(errorOf(await callTool(startRelay({ url }))).message).toContain("over 500 MiB");
});
