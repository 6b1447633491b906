import { readFile } from "node:fs/promises";
import { startMyCoolProxy } from "../answers/my-cool-proxy.js";
import { buildRelease, installRival } from "../answers/rivals.js";
import type { Benchmark, Figure } from "../benchmark.js";
import { corpusPath } from "../corpus.js";
import { mean, median, quantile } from "../measure.js";
import { answerTo, labelledLogs, rowsOnAPage, shareShown, withoutStamps } from "../real/logs.js";
import { costOf, type Question, realQuestions, tokensToAnswer } from "../real/questions.js";
import { peerScript, proxyBeforeReplay, type Running, SLUICE } from "../servers.js";
import { tokensOf } from "../tokens.js";

const PEEK_LENGTH = 2000;

export const realResults: Benchmark = {
  name: "real-results",
  title: "Results in the shapes of real servers",
  charted: false,
  method: `No model was run. The 88 questions are model-written, on 39 results in the shapes of \
popular servers: logs, documents, CSV, YAML, Python literals and wrapped JSON. Each is a plain \
call through \`sluice proxy\` and at most one scripted \`read_result\`. The answer is checked, \
and so is that the follow-up names no field or word that the question and the first answer did \
not show. A figure is the o200k tokens of all arguments and result text.

The peers' figures are floors, with no answer checked. For the first release, it is the first \
answer alone. For my-cool-proxy 1.6.2, it is its first answer, and where that says only that the \
result is a string, a look at the first ${PEEK_LENGTH} characters. The Lua that would then parse \
the text is not counted.

The logs are the 47 over 25,000 characters of LogChunks (Brandt, Panichella, Zaidman and Beller, \
2020) and LogDx-CI (Qin). The score is the mean share of their labelled lines that an answer \
shows whole. The digest's signals are general, but it was developed with these logs at hand. The \
tail is the last 1,700 tokens without colours and timestamps. On logs with more errors than fit, \
the digest shows only some.`,

  async run(scratch) {
    const release = buildRelease();
    const questions = realQuestions();
    const results = corpusPath("results");
    const ours = await withProxy(SLUICE, results, scratch, (proxy) =>
      inTurn(questions, (each) => tokensToAnswer(each, proxy)),
    );
    const floors = new Map<string, number[]>();
    const firstAnswer = async ({ file }: Question, proxy: Running): Promise<number> =>
      costOf("get", { file }, await proxy.call("get", { file }));
    floors.set(
      "first release, at least",
      await withProxy(release, results, scratch, (proxy) =>
        inTurn(questions, (each) => firstAnswer(each, proxy)),
      ),
    );
    const rival = installRival("my-cool-proxy");
    if (rival) floors.set("my-cool-proxy, at least", await rivalFloors(rival, questions, scratch));

    const toAnswer = [...floors].flatMap(([name, theirs]): Figure[] => [
      {
        work: "Median of 88 questions",
        unit: "tokens",
        ours: median(ours),
        peer: { name, value: median(theirs) },
      },
      {
        work: "Nine in ten of them",
        unit: "tokens",
        ours: quantile(ours, 0.9),
        peer: { name, value: quantile(theirs, 0.9) },
      },
    ]);
    const [now, before] = await inTurn([SLUICE, release], (cli) =>
      withProxy(cli, scratch, scratch, (proxy) => pageFigures(proxy, scratch)),
    );
    const compared = [...(now ?? [])].map(
      ([work, value]): Figure => ({
        work,
        unit: "",
        ours: value,
        peer: { name: "first release", value: before?.get(work) ?? 0 },
      }),
    );
    const tail = mean(
      labelledLogs().map((each) => shareShown(each, tailOf(withoutStamps(each.log), 1700))),
    );
    const [digest] = compared;
    return [
      ...toAnswer,
      ...(digest ? [{ ...digest, peer: { name: "the tail", value: tail } }] : []),
      ...compared,
    ];
  },
};

async function pageFigures(proxy: Running, folder: string): Promise<Map<string, number>> {
  const logs = labelledLogs();
  const answers = await inTurn(logs, async ({ log }) =>
    (await answerTo(log, proxy, folder)).join("\n"),
  );
  return new Map([
    [
      "A log's failure lines in the first answer",
      mean(logs.map((log, index) => shareShown(log, answers[index] ?? ""))),
    ],
    ["Tokens of the largest such answer", Math.max(...answers.map(tokensOf))],
    [
      "GitHub issues on a page of 8,000 tokens, of 30",
      await rowsOnAPage("github-issues.json", proxy, folder),
    ],
    [
      "GitHub search results on such a page, of 30",
      await rowsOnAPage("github-search.json", proxy, folder),
    ],
  ]);
}

async function rivalFloors(
  program: string,
  questions: Question[],
  scratch: string,
): Promise<number[]> {
  const rival = await startMyCoolProxy(
    program,
    [peerScript("replay-server"), corpusPath("results")],
    scratch,
    {},
    "get",
  );
  await rival.call("tool-details", { luaServerName: "up", luaToolName: "get" });
  const floors = await inTurn(questions, async ({ file }) => {
    const args = { script: `result(up.get({file="${file}"}):await())` };
    const first = await rival.call("execute", args);
    // Its summary of data names some fields. A string's has none, so the text must be looked at.
    const namesFields = (first.join("\n").match(/^\s*"?\w+"?\??: /gm) ?? []).length > 6;
    const whole = namesFields ? "" : JSON.stringify(await startOfResult(file));
    return costOf("execute", args, first) + tokensOf(whole);
  });
  await rival.client.close();
  return floors;
}

async function startOfResult(file: string): Promise<string> {
  const { content } = JSON.parse(await readFile(corpusPath("results", file), "utf8"));
  const texts = content.map(
    (block: { text?: string; resource?: { text?: string; blob?: string } }) =>
      block.text ?? block.resource?.text ?? block.resource?.blob,
  );
  return texts.join("\n").slice(0, PEEK_LENGTH);
}

function tailOf(text: string, tokens: number): string {
  const lines = text.split("\n");
  let left = tokens;
  return lines
    .slice(lines.findLastIndex((line) => (left -= tokensOf(`${line}\n`)) < 0) + 1)
    .join("\n");
}

async function withProxy<Result>(
  cli: string,
  folder: string,
  home: string,
  work: (proxy: Running) => Promise<Result>,
): Promise<Result> {
  const proxy = await proxyBeforeReplay(cli, folder, home);
  return work(proxy).finally(() => proxy.client.close());
}

async function inTurn<Item, Result>(
  items: Item[],
  work: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  for (const item of items) results.push(await work(item));
  return results;
}
