import type { Benchmark, Figure } from "../benchmark.js";
import { expectAnswer, medianRound } from "../measure.js";
import { peerScript, type Running, resolveModule, SLUICE, startServer } from "../servers.js";

const ROUNDS = 9;
const CALLS_A_ROUND = 200;

export const proxy: Benchmark = {
  name: "proxy",
  title: "The proxy",
  method: `The SDK's client calls server-everything's \`echo\` over stdio, directly and through \
\`sluice proxy\` in turns. Each of ${ROUNDS} rounds takes the median of ${CALLS_A_ROUND} calls, \
and the round with the median ratio is shown. The second row is the least that any proxy in Node \
costs: a process that copies bytes both ways and reads none. The rest is spread over parsing, \
repair, the check for a halt and the budget, which every call needs.`,

  async run(scratch) {
    const server = resolveModule("@modelcontextprotocol/server-everything/dist/index.js");
    const through = async (relay: string[]): Promise<Pick<Figure, "unit" | "ours" | "peer">> => {
      const direct = await startServer([server], scratch);
      const relayed = await startServer([...relay, server], scratch);
      const [ours, value] = await medianRound(
        ROUNDS,
        CALLS_A_ROUND,
        echoOn(relayed),
        echoOn(direct),
      );
      await Promise.all([direct.client.close(), relayed.client.close()]);
      return { unit: "ms", ours, peer: { name: "a direct call", value } };
    };
    const proxied = await through([SLUICE, "proxy", "--", process.execPath]);
    return [
      { work: "A small call through the proxy", ...proxied },
      { work: "The same through a relay of bytes", ...(await through([peerScript("byte-relay")])) },
    ];
  },
};

function echoOn(server: Running): () => Promise<void> {
  return async () => {
    const [text] = await server.call("echo", { message: "hello" });
    expectAnswer(text === "Echo: hello", "echo");
  };
}
