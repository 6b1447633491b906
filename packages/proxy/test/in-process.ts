// The relay in this process, and loopback servers to stand behind it.
import { once } from "node:events";
import { createServer } from "node:http";
import { createInterface } from "node:readline";
import { PassThrough } from "node:stream";
import { createFailureHandler } from "@mcp-sluice/failure";
import { onTestFinished } from "vitest";
import { scratchFolder } from "../../../test/helpers.js";
import { relay } from "../src/index.js";

export async function listen(handle) {
  const http = createServer((request, response) => void handle(request, response));
  await once(http.listen(0, "127.0.0.1"), "listening");
  const stop = () => http.close().closeAllConnections();
  onTestFinished(stop);
  return { url: `http://127.0.0.1:${http.address().port}/mcp`, stop };
}

export function startRelay(upstream, options = {}) {
  const root = scratchFolder();
  const [input, output] = [new PassThrough(), new PassThrough()];
  const [messages, logged, waiting] = [[], [], new Map()];
  const running = relay(upstream, {
    ...options,
    root,
    input,
    output,
    log: (line) => logged.push(line),
  });
  onTestFinished(async () => {
    output.resume();
    input.end();
    await running;
  });
  createInterface({ input: output }).on("line", (line) => {
    messages.push(JSON.parse(line));
    waiting.get(messages.at(-1).id)?.(messages.at(-1));
  });

  let lastId = 0;
  const send = (fields) => input.write(`${JSON.stringify({ jsonrpc: "2.0", ...fields })}\n`);
  const ask = (method, params = {}, id = ++lastId) =>
    new Promise((resolve) => {
      waiting.set(id, resolve);
      send({ id, method, params });
    });
  const incidents = async () => (await createFailureHandler({ root }).status()).incidents;
  return { ask, send, output, messages, logged, incidents };
}
