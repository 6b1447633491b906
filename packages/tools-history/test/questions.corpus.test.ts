// Runs the worked examples of the docs page as they are written there.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { corpusPath, jsonLines, texts, tokensOf } from "../../../test/helpers.js";
import { serve } from "./fixtures.js";

const MANIFEST = "/src/deep-manifest";
const LOG = "/Users/dev1/workspace/claude-code-log";

// For each question in turn: the project to ask it of, and what the last answer must say.
const ANSWERS: [string, RegExp][] = [
  [MANIFEST, /Option C: Extra field.*update the plan with Option C/s],
  [MANIFEST, /Plan: Add Tar Archive Support/],
  [MANIFEST, /Does the README correctly/],
  [LOG, /a big refactoring.*"branch":"architecture-review"/],
  [MANIFEST, /"recent_files":\[\{"path":"\/src\/deep-manifest\//],
  [LOG, /"day":"2025-07-14".*"output_tokens":26728/s],
  [LOG, /^\{"session_id":"37f83ec9/],
  ["/home/dev5/project", /^\{"server":"sluice"/],
  [LOG, /^\{"error":"\w+:.*"count":\d/],
  ["/Users/dev6/projects/irrlicht", /"agent":"codex".*worktrees.*"agent":"gemini-cli"/s],
];

const page = readFileSync(new URL("../../../docs/history.md", import.meta.url), "utf8");
const questions = /```sh\n# (.*?)\n```/s
  .exec(page)[1]
  .split("\n# ")
  .map((part) => part.split("\n"));

test("the page has ten questions", () => {
  expect(questions).toHaveLength(10);
});

test.for(questions.map(([question, ...calls], n) => ({ question, calls, n })))(
  "$question takes at most two calls and 2,000 tokens",
  async ({ calls, n }) => {
    const [root, expected] = ANSWERS[n];
    const history = await serve({
      root,
      configDir: corpusPath("transcripts"),
      codexHome: corpusPath("transcripts-codex"),
      geminiHome: corpusPath("transcripts-gemini"),
    });
    const answers = [];
    for (const line of calls) {
      const [hit] = answers.length > 0 ? jsonLines(answers[0][0]) : [];
      const args = [...line.matchAll(/(\w+)=(?:'([^']*)'|<(\w+)>|(\S+))/g)].map(
        ([, key, quoted, field, bare]) => [key, quoted ?? bare ?? hit[field]],
      );
      answers.push(texts(await history.call(line.split(" ")[2], Object.fromEntries(args))));
    }
    expect(calls.length).toBeLessThanOrEqual(2);
    expect(answers.at(-1).join("\n")).toMatch(expected);
    expect(tokensOf(answers.flat().join("\n"))).toBeLessThan(2000);
  },
);
