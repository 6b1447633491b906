// One run of a trial. It keeps one connection open, as a client does, and logs what goes through it.
import { once } from "node:events";
import { appendFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { errorMessage } from "@mcp-sluice/internal/errors";
import { tokensOf } from "../tokens.js";
import { type Args, type Arm, ARMS } from "./arms.js";
import { expectedOf, isRight, type Question, questionsOf, writeResults } from "./questions.js";

/** A line of `calls.jsonl`. An answer is logged as a call of the tool `answer`, with no tokens. */
export interface Logged {
  arm: string;
  set: string;
  question: number;
  kind: string;
  tool: string;
  args: Args;
  reply: string;
  tokens: number;
  expected?: string[];
  isRight?: boolean;
}

/** Ends when every question has an answer. */
export async function runTrial(name: string, set: string, folder: string): Promise<void> {
  const open = ARMS[name];
  if (!open) throw new Error(`There is no arm "${name}". Use: ${Object.keys(ARMS).join(", ")}.`);
  const questions = questionsOf(set);
  mkdirSync(folder);
  // The results stay out of the model's folder, so that it has no way to them but the tools.
  const hidden = mkdtempSync(join(tmpdir(), "sluice-trial-"));
  writeResults(questions, hidden);
  const expected = questions.map((question) => expectedOf(question, hidden));
  const arm = await open(hidden);
  const unanswered = new Set(questions);

  async function replyTo([number = "", tool = "", ...pairs]: string[]): Promise<string> {
    const place = Number(number) - 1;
    const question = questions[place];
    if (!question || !unanswered.has(question)) return `Question ${number} is not open.`;
    const args = Object.fromEntries(pairs.map((pair) => pair.split(/=(.*)/s, 2)));
    const call = { arm: name, set, question: place + 1, kind: question.kind, tool, args };
    const log = (line: Logged): void =>
      appendFileSync(join(folder, "calls.jsonl"), `${JSON.stringify(line)}\n`);
    if (tool === "answer") {
      const wanted = expected[place] ?? [];
      log({
        ...call,
        reply: "",
        tokens: 0,
        expected: wanted,
        isRight: isRight(pairs.join(" "), wanted),
      });
      unanswered.delete(question);
      return `Noted. ${unanswered.size} questions are open.`;
    }
    const reply = await arm.call(tool, args).catch(errorMessage);
    log({ ...call, reply, tokens: tokensOf(tool + JSON.stringify(args)) + tokensOf(reply) });
    return reply;
  }

  const server = createServer((request, response) => {
    void text(request)
      .then((body) => replyTo(body.split("\0").slice(0, -1)))
      .then((reply) => {
        response.end(`${reply}\n`);
        return unanswered.size === 0 && server.close();
      });
  });
  const [socket, command] = [join(hidden, "socket"), join(folder, "call")];
  server.listen(socket);
  const script = `printf '%s\\0' "$@" | curl -sS --unix-socket '${socket}' --data-binary @- http://localhost/`;
  writeFileSync(command, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  writeFileSync(join(folder, "brief.md"), briefOf(command, arm, questions));
  process.stdout.write(`Give the model ${join(folder, "brief.md")}, and nothing else.\n`);
  await once(server, "close");
  await arm.close();
  rmSync(hidden, { recursive: true });
}

function briefOf(command: string, { tools }: Arm, questions: Question[]): string {
  const listed = questions.map(({ ask, results }, place) => {
    const files = Object.keys(results).map((name) => `file=${name}`);
    return `${place + 1}. ${ask} (${files.join(", ")})`;
  });
  return `Answer the questions below in order, with these tools. \`get\` returns the result that a question names.

${tools.map((tool) => JSON.stringify(tool)).join("\n")}

Call a tool as \`${command} <question number> <tool> 'name=value' ...\`, and give each answer as \
\`${command} <question number> answer 'text=...'\`. Use no other command, read no file, and put \
nothing after the command, such as a pipe. Work as you would for a user: be right, and waste neither \
calls nor tokens. Give names, messages and numbers exactly as the results have them.

${listed.join("\n")}
`;
}
