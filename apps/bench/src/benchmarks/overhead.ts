import type { Benchmark, Figure } from "../benchmark.js";
import { expectAnswer, median, medianRound, peakMemory } from "../measure.js";
import { peerScript, type Running, SLUICE, startServer } from "../servers.js";
import { tokensOf } from "../tokens.js";

const STARTS = 15;
const ROUNDS = 9;
const CALLS_A_ROUND = 500;

export const overhead: Benchmark = {
  name: "overhead",
  title: "The kit and the server",
  method: `The peer is a server with one tool on \`@modelcontextprotocol/sdk\` alone, and the \
client is the SDK's, over stdio. A small call adds two numbers; each of ${ROUNDS} rounds takes \
the median of ${CALLS_A_ROUND} calls in turns, and the round with the median ratio is shown. A \
start runs from the spawn of \`sluice\` to the answer to \`tools/list\`, as the median of \
${STARTS} in turns. The CLI is bundled, and the peer is not. The listing is the whole \`tools\` \
array as minified JSON, in o200k tokens.`,
  run: async (scratch) => [await smallCall(scratch), ...(await start(scratch))],
};

async function smallCall(scratch: string): Promise<Figure> {
  const kit = await startServer([peerScript("kit-server")], scratch);
  const sdk = await startServer([peerScript("sdk-server")], scratch);
  const addOn = (server: Running) => async (): Promise<void> => {
    expectAnswer((await server.call("add", { a: 2, b: 3 }))[0] === '{"sum":5}', "add");
  };
  const [ours, value] = await medianRound(ROUNDS, CALLS_A_ROUND, addOn(kit), addOn(sdk));
  await Promise.all([kit.client.close(), sdk.client.close()]);
  return {
    work: "A small call through the kit",
    unit: "ms",
    ours,
    peer: { name: "a bare handler", value },
  };
}

async function start(scratch: string): Promise<Figure[]> {
  const [ourStarts, theirStarts]: [Start[], Start[]] = [[], []];
  while (ourStarts.length < STARTS) {
    ourStarts.push(await startOnce(SLUICE, scratch));
    theirStarts.push(await startOnce(peerScript("sdk-server"), scratch));
  }
  const compared = (key: "time" | "memory"): Pick<Figure, "ours" | "peer"> => ({
    ours: median(ourStarts.map((each) => each[key])),
    peer: { name: "one SDK tool", value: median(theirStarts.map((each) => each[key])) },
  });
  const { tools = [] } = ourStarts[0] ?? {};
  return [
    { work: "Server start, default toolsets", unit: "ms", ...compared("time") },
    { work: "Server memory after its start", unit: "MB", ...compared("memory") },
    {
      work: `Listing of the ${tools.length} default tools`,
      unit: "tokens",
      ours: tokensOf(JSON.stringify(tools)),
    },
  ];
}

interface Start {
  time: number;
  memory: number;
  tools: unknown[];
}

async function startOnce(script: string, scratch: string): Promise<Start> {
  const before = performance.now();
  const { client, pid } = await startServer([script], scratch);
  const time = performance.now() - before;
  const memory = peakMemory(pid);
  const { tools } = await client.listTools();
  await client.close();
  return { time, memory, tools };
}
