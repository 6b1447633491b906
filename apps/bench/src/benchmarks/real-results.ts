import { readFileSync } from "node:fs";
import type { Benchmark, Figure } from "../benchmark.js";
import { corpusPath } from "../corpus.js";
import { mean, median } from "../measure.js";
import { answerTo, labelledLogs, shareShown, withoutStamps } from "../real/logs.js";
import { firstAnswersToResults, realQuestions, tokensToAnswer } from "../real/questions.js";
import { proxyBeforeReplay, SLUICE } from "../servers.js";
import { tokensOf } from "../tokens.js";

const DIGEST_TOKENS = 1400;

export const realResults: Benchmark = {
  name: "real-results",
  title: "First answers",
  charted: false,
  method: `The 39 results have the shapes of popular servers' logs, documents, tables and JSON, and \
each goes through \`sluice proxy\`. A model wrote the 88 questions on them, and a script for each: \
a plain call, and at most one \`read_result\`. Every answer is checked, and so is that the script \
names no field or word that the question and the first answer did not show. Tokens are o200k, of \
all arguments and results.

The logs are the 47 over 25,000 characters of LogChunks (Brandt, Panichella, Zaidman and Beller, \
2020) and LogDx-CI (Qin). The score is the mean share of their labelled lines that an answer shows \
whole. No answer is over ${DIGEST_TOKENS.toLocaleString("en-US")} tokens, and the tail is that \
long, without colours and timestamps. The digest was developed with these logs at hand, so expect \
a lower score on others.`,

  async run(scratch) {
    const questions = realQuestions();
    const proxy = await proxyBeforeReplay(SLUICE, corpusPath("results"), scratch);
    const firsts = (await firstAnswersToResults(proxy)).map(tokensOf);
    const costs: number[] = [];
    for (const question of questions) costs.push(await tokensToAnswer(question, proxy));
    await proxy.client.close();
    const wholes = [...new Set(questions.map(({ file }) => file))].map((file) =>
      tokensOf(
        JSON.stringify(JSON.parse(readFileSync(corpusPath("results", file), "utf8")).content),
      ),
    );
    const peer = { name: "the whole result", value: median(wholes) };
    return [
      { work: "The median first answer", unit: "tokens", ours: median(firsts), peer },
      { work: "The median scripted question", unit: "tokens", ours: median(costs), peer },
      await failureLines(scratch),
    ];
  },
};

async function failureLines(folder: string): Promise<Figure> {
  const proxy = await proxyBeforeReplay(SLUICE, folder, folder);
  const [ours, tails]: [number[], number[]] = [[], []];
  for (const labelled of labelledLogs()) {
    ours.push(shareShown(labelled, (await answerTo(labelled.log, proxy, folder)).join("\n")));
    tails.push(shareShown(labelled, tailOf(withoutStamps(labelled.log))));
  }
  await proxy.client.close();
  return {
    work: "The share of a failed build's telling lines that are shown",
    unit: "",
    ours: mean(ours),
    peer: { name: "the tail", value: mean(tails) },
  };
}

function tailOf(text: string): string {
  const lines = text.split("\n");
  let left = DIGEST_TOKENS;
  return lines
    .slice(lines.findLastIndex((line) => (left -= tokensOf(`${line}\n`)) < 0) + 1)
    .join("\n");
}
