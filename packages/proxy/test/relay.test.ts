import { PassThrough } from "node:stream";
import { text as readText } from "node:stream/consumers";
import { setImmediate } from "node:timers/promises";
import { stringifyJson } from "@mcp-sluice/internal/json";
import fc from "fast-check";
import { expect, test } from "vitest";
import { bigInteger, jsonValue } from "../../../test/arbitraries.js";
import { SEED } from "../../../test/helpers.js";
import { relay } from "../src/index.js";

// It sends back whatever it gets, so each notification passes the relay in both directions.
const MIRROR = { command: process.execPath, args: ["-e", "process.stdin.pipe(process.stdout)"] };

test("any message comes through as the same text, however the stream is split", async () => {
  const lines = fc
    .sample(jsonValue(bigInteger), { seed: SEED, numRuns: 300 })
    .map((value) => `{ "jsonrpc":"2.0", "method":"any", "params":${stringifyJson(value)}}`);
  lines.push(`{"jsonrpc":"2.0","method":"deep","params":${"[".repeat(500)}${"]".repeat(500)}}`);
  const expected = `${lines.join("\n")}\n`;
  const [input, output, copy] = [new PassThrough(), new PassThrough(), new PassThrough()];
  const received = readText(output.pipe(copy));
  let bytesOut = 0;
  output.on(
    "data",
    (chunk) => (bytesOut += chunk.length) >= Buffer.byteLength(expected) && input.end(),
  );
  const running = relay(MIRROR, { input, output });

  const bytes = Buffer.from(`${lines.join("\r\n\n")}\n`);
  for (let start = 0, size = 1; start < bytes.length; start += size, size = (size * 7) % 97) {
    input.write(bytes.subarray(start, start + size));
    await setImmediate();
  }
  expect(await running).toEqual({ calls: 0, tokensSaved: 0 });
  output.end();
  expect(await received).toBe(expected);
});
