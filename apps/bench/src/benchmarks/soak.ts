import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Benchmark, Figure } from "../benchmark.js";
import { peerScript, type Running, resolveModule, SLUICE, startServer } from "../servers.js";
import { PROXY_MIX, SERVER_MIX, type Step, writeProject } from "../soak/mixes.js";

const CALLS = 20_000;
const WARM_UP = 10_000;
const AT_ONCE = 4;

type State = Record<"memory" | "timers" | "files" | "children", number>;

export const soak: Benchmark = {
  name: "soak",
  title: "A long run",
  charted: false,
  method: `The server, and the proxy before server-everything, each take \
${CALLS.toLocaleString("en-US")} calls, ${AT_ONCE} at a time. They mix queries, filters, cut \
results, writes, cancellations and bad calls, and one wrong answer, or one leaked timer, file or \
process, ends the run. The process is compared with itself after the first \
${WARM_UP.toLocaleString("en-US")}, idle and after garbage collection. Memory is its heap and \
buffers.`,

  async run(scratch) {
    const probed = ["--expose-gc", "--import", peerScript("probe"), SLUICE];
    const everything = resolveModule("@modelcontextprotocol/server-everything/dist/index.js");
    const server = await startServer([...probed, "--root", writeProject(scratch)], scratch);
    const ofServer = await soakOne("The server", server, SERVER_MIX, scratch);
    const proxy = await startServer(
      [...probed, "proxy", "--", process.execPath, everything],
      scratch,
    );
    return [...ofServer, ...(await soakOne("The proxy", proxy, PROXY_MIX, scratch))];
  },
};

async function soakOne(
  name: string,
  server: Running,
  mix: Step[],
  scratch: string,
): Promise<Figure[]> {
  let [steps, calls] = [0, 0];
  const runUntil = async (total: number): Promise<State> => {
    const caller = async (): Promise<void> => {
      while (calls < total) {
        const n = steps++;
        const made = await mix[n % mix.length]?.(server, n);
        calls += made ?? 0;
      }
    };
    await Promise.all(Array.from({ length: AT_ONCE }, caller));
    return stateOf(server, scratch);
  };
  const early = await runUntil(WARM_UP);
  const late = await runUntil(CALLS);
  await server.client.close();

  const leaks = (["timers", "files", "children"] as const).filter((key) => late[key] > early[key]);
  if (leaks.length > 0) throw new Error(`${name} leaked ${leaks.join(" and ")}.`);

  return [
    {
      work: `${name}: memory at the end`,
      unit: "MB",
      ours: late.memory,
      peer: { name: "early on", value: early.memory },
    },
  ];
}

async function stateOf({ pid }: Running, scratch: string): Promise<State> {
  const path = join(scratch, "probe.json");
  rmSync(path, { force: true });
  await sleep(1000);
  process.kill(pid, "SIGUSR2");
  while (!existsSync(path)) await sleep(50);
  return JSON.parse(readFileSync(path, "utf8"));
}
