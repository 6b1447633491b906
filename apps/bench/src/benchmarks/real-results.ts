import { readFile } from "node:fs/promises";
import { startMyCoolProxy } from "../answers/my-cool-proxy.js";
import { installRival } from "../answers/rivals.js";
import type { Benchmark, Figure } from "../benchmark.js";
import { corpusPath } from "../corpus.js";
import { mean, quantile } from "../measure.js";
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

The peer's figure is a floor, with no answer checked. It is my-cool-proxy 1.6.2's first answer, \
and where that says only that the result is a string, a look at the first ${PEEK_LENGTH} \
characters. The Lua that would then parse the text is not counted.

The logs are the 47 over 25,000 characters of LogChunks (Brandt, Panichella, Zaidman and Beller, \
2020) and LogDx-CI (Qin). The score is the mean share of their labelled lines that an answer \
shows whole. The digest's signals are general, but it was developed with these logs at hand. The \
tail is the last 1,700 tokens without colours and timestamps. On logs with more errors than fit, \
the digest shows only some.`,

  async run(scratch) {
    const questions = realQuestions();
    const results = corpusPath("results");
    const ours = await withProxy(results, scratch, (proxy) =>
      inTurn(questions, (each) => tokensToAnswer(each, proxy)),
    );
    const rival = installRival("my-cool-proxy");
    const theirs = rival && (await rivalFloors(rival, questions, scratch));
    const toAnswer = (work: string, share: number): Figure => ({
      work,
      unit: "tokens",
      ours: quantile(ours, share),
      ...(theirs && { peer: { name: "my-cool-proxy, at least", value: quantile(theirs, share) } }),
    });
    return [
      toAnswer("Median of 88 questions", 0.5),
      toAnswer("Nine in ten of them", 0.9),
      ...(await withProxy(scratch, scratch, (proxy) => pageFigures(proxy, scratch))),
    ];
  },
};

async function pageFigures(proxy: Running, folder: string): Promise<Figure[]> {
  const logs = labelledLogs();
  const answers = await inTurn(logs, async ({ log }) =>
    (await answerTo(log, proxy, folder)).join("\n"),
  );
  const tail = mean(logs.map((each) => shareShown(each, tailOf(withoutStamps(each.log), 1700))));
  const onAPage = async (work: string, file: string): Promise<Figure> => ({
    work,
    unit: "",
    ours: await rowsOnAPage(file, proxy, folder),
  });
  return [
    {
      work: "A log's failure lines in the first answer",
      unit: "",
      ours: mean(logs.map((log, index) => shareShown(log, answers[index] ?? ""))),
      peer: { name: "the tail", value: tail },
    },
    { work: "The largest such answer", unit: "tokens", ours: Math.max(...answers.map(tokensOf)) },
    await onAPage("GitHub issues on a page of 8,000 tokens, of 30", "github-issues.json"),
    await onAPage("GitHub search results on such a page, of 30", "github-search.json"),
  ];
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
  folder: string,
  home: string,
  work: (proxy: Running) => Promise<Result>,
): Promise<Result> {
  const proxy = await proxyBeforeReplay(SLUICE, folder, home);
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
