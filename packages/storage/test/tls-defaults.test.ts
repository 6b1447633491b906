import { once } from "node:events";
import { createServer } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { openNotes } from "./notes.js";

const SSL_REQUEST = 80_877_103;

// Only Linux answers on every loopback address, of which the second stands for another machine.
test.runIf(process.platform === "linux").each([
  ["127.0.0.1", "", false],
  ["127.0.0.2", "", true],
  ["127.0.0.2", "?sslmode=disable", false],
])("%s%s is asked for TLS: %s", async (host, query, expected) => {
  const codes = [];
  const server = createServer((socket) =>
    socket.once("data", (bytes) => {
      codes.push(bytes.readInt32BE(4));
      socket.destroy();
    }),
  );
  await once(server.listen(0, host), "listening");
  onTestFinished(() => server.close());
  const url = `postgres://app@${host}:${server.address().port}/app${query}`;
  await expect(openNotes({ url }).add("a")).rejects.toMatchObject({ code: "STORAGE_UNAVAILABLE" });
  expect(codes[0] === SSL_REQUEST).toBe(expected);
});

test("channel binding is refused by name", () => {
  const url = "postgres://app@127.0.0.1:1/app?channel_binding=require";
  expect(() => openNotes({ url })).toThrow("cannot enforce channel_binding");
});
