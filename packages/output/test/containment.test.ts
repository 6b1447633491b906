// No result and no filter may freeze or kill the host, or starve another caller.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { expect, onTestFinished, test, vi } from "vitest";
import { oddTexts } from "../../../apps/bench/src/odd-texts.js";
import { callsIn, errorOf, noticeOf, SEED, texts, tokensOf } from "../../../test/helpers.js";
import { filterOutput, readResult } from "../src/index.js";

const times = (count, item) => Array.from({ length: count }, (_, n) => item(n));
const IMPORT = `import * as output from ${JSON.stringify(new URL("../dist/index.js", import.meta.url))};`;
const programOf = (code) => ["--input-type=module", "--eval", `${IMPORT}\n${code}`];

function childrenOf(pid) {
  const found = spawnSync("pgrep", ["-P", String(pid), "-f", "sluice child"], { encoding: "utf8" });
  return found.stdout.split("\n").filter(Boolean);
}

test.each(["=", "-", "~", '"', "*", "`", " ", "|", "- "])(
  "a line of 6 MB of %j gets a page",
  async (unit) => {
    const text = `Title\n${unit.repeat(6e6 / unit.length)}\nend`;
    const page = await filterOutput(text);
    expect([page.isError, text.startsWith(texts(page)[0])]).toEqual([undefined, true]);
    expect(noticeOf(page)).not.toContain("plain text here");
  },
);

test("repeated and cut-off patterns give an answer or a named error from every reader", async () => {
  for (const { name, write } of oddTexts(300, SEED)) {
    for (const read_as of [undefined, "data", "json", "python", "table", "csv", "yaml"]) {
      const result = await filterOutput(write(5000), { read_as, max_output_bytes: 1000 });
      expect(result.isError ? errorOf(result).code : "data", name).toMatch(
        /^(?:data|UNREADABLE_DATA|INVALID_JSON|LIMIT_EXCEEDED)$/,
      );
    }
  }
});

test.each([
  ["JSON cut inside a string", `{"a":Infinity,"b":"${'x\\"'.repeat(3e6)}`, {}, "JSON is broken"],
  ["400,000 digits", `{"n":${"7".repeat(400_000)}}`, {}, "a number of about"],
  [
    "one object of 300,000 keys",
    JSON.stringify(Object.fromEntries(times(300_000, (n) => [`key${n}`, n]))),
    { max_output_bytes: 600 },
    /"2999\d\d more"/,
  ],
  [
    "80,000 columns",
    [times(80_000, (n) => `c${n}`), times(80_000, () => 1)].join("\n"),
    { read_as: "csv", jq_filter: ".[0] | length" },
    "80000",
  ],
])("%s is answered", async (_, text, params, expected) => {
  expect(texts(await filterOutput(text, params)).join("\n")).toMatch(expected);
});

test("data that does not fit in memory can be paged and searched, and the reason is given", () => {
  const code = `
    const text = Array.from({ length: 400_000 }, (_, n) => \`- id: \${n}\\n  tags: {a: [\${n}]}\\n\`).join("");
    const first = await output.filterOutput(text);
    const [, id] = /"id":"(\\w+)"/.exec(first.content[1].text);
    const asks = [{ grep: "id: 399999" }, { line: 3, context: 0 }, { read_as: "yaml" }];
    const later = [];
    for (const ask of asks) later.push(await output.readResult({ id, ...ask }));
    console.log(JSON.stringify([first, ...later]));`;
  const printed = execFileSync(process.execPath, ["--max-old-space-size=100", ...programOf(code)]);
  const [first, found, line, parsed] = JSON.parse(printed);
  expect(noticeOf(first)).toMatch(/MiB of memory at hand.*pages and grep/);
  expect(texts(found)[0]).toBe("1 match:\n799999: - id: 399999");
  expect(texts(line)[0]).toBe("- id: 1\n");
  expect(errorOf(parsed)).toMatchObject({ code: "LIMIT_EXCEEDED" });
});

test("a caller with many runaway filters does not keep another waiting behind them", async () => {
  let ended = 0;
  for (let n = 0; n < 40; n++) {
    const stop = new AbortController();
    onTestFinished(() => stop.abort());
    const options = { owner: "busy", signal: stop.signal };
    void filterOutput([n], { jq_filter: "last(repeat(1))" }, options).then(() => ended++);
  }
  const ask = async (jq_filter) =>
    texts(await filterOutput([1, 2], { jq_filter }, { owner: "quiet" }));
  expect(await ask("any")).toEqual(["true"]);
  expect(await ask("reduce range(700000) as $n (0; . + 1)")).toEqual(["700000"]);
  expect(ended).toBeLessThanOrEqual(1);
});

test("a costly pattern on deferred fields leaves the host free", async () => {
  let state = SEED;
  const letter = () => String.fromCharCode(97 + ((state = (state * 48_271) % 2_147_483_647) % 20));
  const load = async (rows) => rows.map(() => ({ body: times(4000, letter).join("") }));
  const options = { partial: "list", deferred: new Map([["list", { fields: ["body"], load }]]) };
  const jq_filter = 'map(select(.body | test("[a-d].{25}[QZ]"))) | length';
  let turns = 0;
  const ticker = setInterval(() => turns++, 1);
  const answer = await filterOutput(
    times(200, (n) => ({ n })),
    { jq_filter },
    options,
  );
  clearInterval(ticker);
  expect([texts(answer), turns > 20]).toEqual([["0"], true]);
});

test("the child ends with its host, even in a runaway filter", async () => {
  const code = `await output.jq(1, "tojson");
    void output.jq(1, "last(repeat(1))");
    setTimeout(() => console.log("running"), 300);`;
  const host = spawn(process.execPath, programOf(code));
  await once(host.stdout, "data");
  const [child] = childrenOf(host.pid);
  const stateOf = () => spawnSync("ps", ["-o", "stat=", "-p", child], { encoding: "utf8" }).stdout;
  expect(stateOf()).toMatch(/^\s*[RS]/);
  host.kill("SIGKILL");
  await vi.waitFor(() => expect(stateOf()).toMatch(/^\s*(?:Z|$)/), { timeout: 5000 });
});

test("a large result is read again from the store when the child has died", async () => {
  const rows = JSON.stringify(times(60_000, (n) => ({ n })));
  const { id } = callsIn(await filterOutput(rows)).at(-1);
  for (const pid of childrenOf(process.pid)) process.kill(Number(pid), "SIGKILL");
  await vi.waitFor(() => expect(childrenOf(process.pid)).toEqual([]));
  await vi.waitFor(async () =>
    expect(texts(await readResult({ id, jq_filter: ".[-1].n" }))).toEqual(["59999"]),
  );
});

test("the author's own count of tokens holds for a large text too", async () => {
  const page = await filterOutput(
    "Ein Wort. ".repeat(100_000),
    { max_output_tokens: 500 },
    {
      countTokens: (text) => tokensOf(text) * 3,
    },
  );
  expect(tokensOf(texts(page).join("")) * 3).toSatisfy((count) => count > 400 && count <= 500);
});
