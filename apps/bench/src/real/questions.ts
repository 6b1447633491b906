// Asks the questions about real-shaped results, and checks each answer and each follow-up.
import { readFileSync } from "node:fs";
import { corpusPath } from "../corpus.js";
import { expectAnswer } from "../measure.js";
import type { Running } from "../servers.js";
import { tokensOf } from "../tokens.js";
import { PLANS, type Plan } from "./plans.js";

export interface Question {
  file: string;
  question: string;
  asked: string;
  answer: unknown;
  plan: Plan;
}

export function realQuestions(): Question[] {
  const payloads: { payload: string; questions: { question: string; answer: unknown }[] }[] =
    JSON.parse(readFileSync(corpusPath("results", "questions.json"), "utf8"));
  return payloads.flatMap(({ payload: file, questions }) =>
    questions.map((each, index) => {
      const plan = PLANS[file]?.[index];
      if (!plan) throw new Error(`There is no plan for "${each.question}" on ${file}.`);
      // A question may go on from the one before it, as in "What is its URL?".
      const asked = questions
        .slice(0, index + 1)
        .map(({ question }) => question)
        .join("\n");
      return { ...each, asked, file, plan };
    }),
  );
}

export async function firstAnswersToResults(proxy: Running): Promise<string[]> {
  const answers: string[] = [];
  for (const file of new Set(realQuestions().map((question) => question.file))) {
    answers.push((await proxy.call("get", { file })).join("\n"));
  }
  return answers;
}

/** The tokens of a call's arguments and of its answer. */
export function costOf(tool: string, args: unknown, texts: string[]): number {
  return tokensOf(tool + JSON.stringify(args)) + tokensOf(texts.join("\n"));
}

/** The tokens that it takes to reach the answer. It throws if the answer is wrong. */
export async function tokensToAnswer(
  { file, question, asked, answer, plan }: Question,
  proxy: Running,
): Promise<number> {
  let last = await proxy.call("get", { file });
  let tokens = costOf("get", { file }, last);
  let seen = `${asked}\n${last.join("\n")}`;
  const id = /Next: read_result \{"id":"(\w+)"|pages: read_result \{"id":"(\w+)"/
    .exec(seen)
    ?.slice(1)
    .find(Boolean);
  for (const step of plan) {
    const unseen = wordsOf(step).find((word) => !seen.toLowerCase().includes(word.toLowerCase()));
    expectAnswer(unseen === undefined, `${file}: "${unseen}" is in no question or earlier answer`);
    last = await proxy.call("read_result", { id, ...step });
    tokens += costOf("read_result", { id, ...step }, last);
    seen += last.join("\n");
  }
  const isComputed = typeof answer === "number" && plan.length > 0;
  const isRight = isComputed
    ? Math.abs(Number(last[0]) - answer) < 1e-6
    : shows(last.join("\n"), answer);
  expectAnswer(isRight, `${file}: "${question}" gave ${last[0]?.slice(0, 300)}`);
  return tokens;
}

/** What a call knows of the data: the fields of a filter, and the words of its strings and patterns. */
function wordsOf({ jq_filter = "", grep = "", query = "" }: Plan[number]): string[] {
  const fields = String(jq_filter).match(/\.[A-Za-z_]\w*|"(?:[^"\\]|\\.)*"/g) ?? [];
  const literal = [...fields, grep, query].join(" ").replace(/\\+[a-z]/g, " ");
  return literal.match(/[A-Za-z_]{2}\w*/g) ?? [];
}

function shows(text: string, answer: unknown): boolean {
  if (Array.isArray(answer)) return answer.every((item) => shows(text, item));
  if (typeof answer === "object" && answer !== null) {
    // A key and its value must stand on one line, or in one row of JSON.
    const lines = text.split(/\n|\},\{/);
    return Object.entries(answer).every(([key, value]) =>
      lines.some(
        (line, index) => line.includes(key) && shows(line + (lines[index + 1] ?? ""), value),
      ),
    );
  }
  const spelt = String(answer);
  // A sentence may be wrapped over lines.
  const flowing = text.replace(/(?:\\n|\n) +/g, " ");
  const isWhole = (form: string): boolean =>
    new RegExp(`(?<!\\w)${form.replace(/\W/g, "\\$&")}(?!\\w)`).test(flowing);
  return isWhole(spelt) || isWhole(JSON.stringify(spelt).slice(1, -1));
}
