import { join } from "node:path";
import { scanJson } from "@mcp-sluice/internal/json";
import { startMyCoolProxy } from "../answers/my-cool-proxy.js";
import { prepareQuestions, type Question } from "../answers/questions.js";
import { installRival } from "../answers/rivals.js";
import type { Benchmark, Figure } from "../benchmark.js";
import { expectAnswer } from "../measure.js";
import { type Running, resolveModule, SLUICE, startServer } from "../servers.js";
import { tokensOf } from "../tokens.js";

/** A call that counts its tokens, and returns its text. */
type Ask = (tool: string, args: Record<string, unknown>) => Promise<string>;

interface Contender {
  start(upstream: string[]): Promise<Running>;
  answer(question: Question, ask: Ask, server: Running): Promise<unknown>;
}

export const answers: Benchmark = {
  name: "answers",
  title: "Tokens to a correct answer",
  charted: false,
  method: `No model was run. Each question is one call to the reference filesystem or memory \
server through \`sluice proxy\`, then one scripted \`read_result\`, whose answer is checked. A \
figure is the o200k tokens of all arguments and result text; tool listings are left out. The \
payloads are recorded GitHub replies, repeated until they pass 100,000 tokens. The raw, minified \
and tooner 0.2.6 figures are the whole result, from which a model would still have to work the \
answer out.

my-cool-proxy 1.6.2 runs the call and a checked Lua script. Its \`tool-details\` stands in for a \
listing, so it is left out too. Its first answer about a file says only that it is a string, so \
those scripts use knowledge of the file that a model would need further calls to get. Sluice's \
first answer, about 1,500 tokens of sample and outline, is most of its cost.`,

  async run(scratch) {
    const questions = prepareQuestions(scratch);
    const env = { MEMORY_FILE_PATH: join(scratch, "memory.jsonl"), TOONER_LOG_PATH: "/dev/null" };
    const costs = (contender: Contender): Promise<number[]> =>
      costsOf(contender, questions, scratch);
    const whole = ({ tool, args }: Question, ask: Ask): Promise<string> => ask(tool, args);

    const minified: number[] = [];
    const raw = await costs({
      start: (upstream) => startServer(upstream, scratch, env),
      async answer(question, ask) {
        const text = await whole(question, ask);
        expectAnswer(tokensOf(text) > 100_000, `${question.text} is too small`);
        minified.push(tokensOf(scanJson(text).error ? text : JSON.stringify(JSON.parse(text))));
      },
    });
    const ours = await costs({
      start: (upstream) =>
        startServer([SLUICE, "proxy", "--", process.execPath, ...upstream], scratch, env),
      answer: throughSluice,
    });

    const totals = new Map([["minified JSON", minified]]);
    const [tooner, cool] = [installRival("tooner"), installRival("my-cool-proxy")];
    if (tooner) {
      const start: Contender["start"] = (upstream) =>
        startServer([process.execPath, ...upstream], scratch, env, tooner);
      totals.set("tooner", await costs({ start, answer: whole }));
    }
    if (cool) totals.set("my-cool-proxy", await costs(myCoolProxy(cool, scratch, env)));

    const sum = (values: number[]): number => values.reduce((total, value) => total + value);
    return [
      ...questions.map(({ text }, index): Figure => {
        const peer = { name: "raw", value: raw[index] ?? 0 };
        return { work: text, unit: "tokens", ours: ours[index] ?? 0, peer, atMost: 0.03 };
      }),
      ...[...totals].map(([name, values]): Figure => {
        const peer = { name, value: sum(values) };
        return { work: `All ${questions.length}`, unit: "tokens", ours: sum(ours), peer };
      }),
    ];
  },
};

async function costsOf(
  contender: Contender,
  questions: Question[],
  scratch: string,
): Promise<number[]> {
  const upstream = (name: string): string =>
    resolveModule(`@modelcontextprotocol/server-${name}/dist/index.js`);
  const servers = {
    filesystem: await contender.start([upstream("filesystem"), scratch]),
    memory: await contender.start([upstream("memory")]),
  };
  const costs: number[] = [];
  for (const question of questions) {
    let tokens = 0;
    await contender.answer(
      question,
      async (tool, args) => {
        const text = (await servers[question.server].call(tool, args)).join("\n");
        tokens += tokensOf(tool + JSON.stringify(args)) + tokensOf(text);
        return text;
      },
      servers[question.server],
    );
    costs.push(tokens);
  }
  await Promise.all(Object.values(servers).map(({ client }) => client.close()));
  return costs;
}

async function throughSluice(
  { text, tool, args, followUp, answer }: Question,
  ask: Ask,
): Promise<void> {
  const id = /read_result \{"id":"(\w+)"/.exec(await ask(tool, args))?.[1];
  expectAnswer((await ask("read_result", { id, ...followUp })) === JSON.stringify(answer), text);
}

function myCoolProxy(program: string, scratch: string, env: Record<string, string>): Contender {
  return {
    start: (args) => startMyCoolProxy(program, args, scratch, env, "read_"),
    async answer({ text, tool, args, lua, answer }, ask, server) {
      await server.call("tool-details", { luaServerName: "up", luaToolName: tool });
      const fields = Object.entries(args).map(([key, value]) => `${key}="${value}"`);
      const first = await ask("execute", {
        script: `result(up.${tool}({${fields.join(",")}}):await())`,
      });
      const id = /Execution ID: (\w+)/.exec(first)?.[1];
      const script = `local data = _gateway.get_result({ id = "${id}" }):await() ${lua}`;
      expectAnswer(
        (await ask("execute", { script })).endsWith(`\n${answer}`),
        `my-cool-proxy: ${text}`,
      );
    },
  };
}
