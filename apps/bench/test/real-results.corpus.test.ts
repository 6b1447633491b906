// The bounds of the benchmark on real-shaped results, through the built proxy.
import { copyFileSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { logKindOf } from "../../../packages/output/src/text/logs/is-log.js";
import { kindsIn } from "../../../packages/output/src/text/logs/kinds.js";
import { corpusPath, scratchFolder, tokensOf } from "../../../test/helpers.js";
import { mean, median, quantile } from "../src/measure.js";
import {
  answerTo,
  labelledLogs,
  rowsOnAPage,
  shareShown,
  withoutStamps,
} from "../src/real/logs.js";
import { firstAnswersToResults, realQuestions, tokensToAnswer } from "../src/real/questions.js";
import { proxyBeforeReplay, SLUICE } from "../src/servers.js";

async function openProxy(folder) {
  const proxy = await proxyBeforeReplay(SLUICE, folder, scratchFolder());
  onTestFinished(() => proxy.client.close());
  return proxy;
}

test("all 88 questions are answered rightly, and cheaply", async () => {
  const proxy = await openProxy(corpusPath("results"));
  const costs = [];
  for (const question of realQuestions()) {
    costs.push(await tokensToAnswer(question, proxy).catch((error) => error.message));
  }
  expect(costs.filter((cost) => typeof cost !== "number")).toEqual([]);
  expect(costs).toHaveLength(88);
  expect(median(costs)).toBeLessThanOrEqual(600);
  expect(quantile(costs, 0.9)).toBeLessThan(1300);
}, 300_000);

test("a first answer of at most 1,400 tokens shows 0.96 of a log's failure lines", async () => {
  const folder = scratchFolder();
  const proxy = await openProxy(folder);
  const shares = [];
  for (const labelled of labelledLogs()) {
    const answer = (await answerTo(labelled.log, proxy, folder)).join("\n");
    expect(tokensOf(answer)).toBeLessThanOrEqual(1400);
    shares.push(shareShown(labelled, answer));
  }
  expect(mean(shares)).toBeGreaterThanOrEqual(0.96);
}, 300_000);

test("the median first answer is at most 450 tokens, and nine in ten that are no build's are under 700", async () => {
  const answers = await firstAnswersToResults(await openProxy(corpusPath("results")));
  expect(median(answers.map(tokensOf))).toBeLessThanOrEqual(450);
  const others = answers.filter((answer) => !answer.includes("Digest"));
  expect(quantile(others.map(tokensOf), 0.9)).toBeLessThan(700);
});

test("lines of service logs are grouped as their labels have it, with a score of at least 0.87", () => {
  const folder = corpusPath("formats", "service-logs");
  const logs = readdirSync(folder).filter((name) => name.endsWith(".log"));
  const scores = logs.map((name) => {
    const labels = JSON.parse(
      readFileSync(join(folder, name.replace(".log", ".labels.json")), "utf8"),
    );
    const found = [];
    kindsIn(readFileSync(join(folder, name), "utf8"), (_, kind) => found.push(kind));
    const final = (kind) => (kind.mergedInto ? final(kind.mergedInto) : kind);
    // A line is grouped rightly if its group is the very set of lines that share its label.
    const groupsOf = (keys) => {
      const groups = new Map();
      keys.forEach((key, line) => groups.set(key, `${groups.get(key) ?? ""} ${line}`));
      return keys.map((key) => groups.get(key));
    };
    const [ours, theirs] = [groupsOf(found.map(final)), groupsOf(labels)];
    expect(ours).toHaveLength(theirs.length);
    return mean(ours.map((group, line) => Number(group === theirs[line])));
  });
  expect(mean(scores)).toBeGreaterThanOrEqual(0.87);
});

test("no page of any result or log is over 1.1 times its budget by a real tokenizer", async () => {
  const folder = scratchFolder();
  const proxy = await openProxy(folder);
  const results = readdirSync(corpusPath("results")).filter((name) =>
    /(?<!questions)\.json$/.test(name),
  );
  for (const name of results) copyFileSync(corpusPath("results", name), join(folder, name));
  const logs = labelledLogs(0).map(({ log }, index) => {
    const name = `log-${index}.json`;
    writeFileSync(join(folder, name), JSON.stringify({ content: [{ type: "text", text: log }] }));
    return name;
  });
  const budget = { max_output_tokens: 8000 };
  const over = [];
  for (const file of [...results, ...logs]) {
    let page = await proxy.call("get", { file, ...budget });
    for (let number = 1; page; number++) {
      const share = tokensOf(page.join("\n")) / budget.max_output_tokens;
      if (share > 1.1) over.push([file, number, share]);
      const [, next] = /^Next: read_result (.*)$/m.exec(page.at(-1)) ?? [];
      page = next && (await proxy.call("read_result", { ...JSON.parse(next), ...budget }));
    }
  }
  expect(over).toEqual([]);
}, 300_000);

test("nine logs in ten are known without their stamps, and none of 1,000 source and doc files is", () => {
  expect(
    mean(labelledLogs().map(({ log }) => Number(logKindOf(withoutStamps(log)) === "build log"))),
  ).toBeGreaterThanOrEqual(0.9);
  const installed = fileURLToPath(new URL("../../../node_modules/.pnpm", import.meta.url));
  const filesIn = (folder) =>
    readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
      const path = join(folder, entry.name);
      return entry.isDirectory() ? filesIn(path) : entry.isFile() ? path : [];
    });
  const all = filesIn(installed);
  const sample = (pattern, count) => {
    const found = all.filter((path) => pattern.test(path) && statSync(path).size > 4000);
    return Array.from({ length: count }, (_, n) => found[Math.floor((n * found.length) / count)]);
  };
  const files = [...new Set([...sample(/\.md$/, 300), ...sample(/\.[cm]?[jt]s$/, 800)])];
  expect(files.length).toBeGreaterThanOrEqual(1000);
  expect(files.filter((path) => logKindOf(readFileSync(path, "utf8")))).toEqual([]);
});

test("a page of 8,000 tokens holds 20 GitHub issues, and all 30 search results", async () => {
  const folder = scratchFolder();
  const proxy = await openProxy(folder);
  expect(await rowsOnAPage("github-issues.json", proxy, folder)).toBeGreaterThanOrEqual(20);
  expect(await rowsOnAPage("github-search.json", proxy, folder)).toBe(30);
});
