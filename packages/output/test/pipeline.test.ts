import { createHash } from "node:crypto";
import { describe, expect, test } from "vitest";
import {
  bytesOf,
  callsIn,
  errorOf,
  jsonLines,
  noticeOf,
  texts,
  tokensOf,
} from "../../../test/helpers.js";
import { readAuto } from "../../../test/read-auto.js";
import {
  checkOutputParams,
  filterError,
  filterOutput,
  readResult,
  ToolError,
} from "../src/index.js";
import { pagesFrom, wholeText, wholeValue } from "./follow.js";

const events = (count) =>
  Array.from({ length: count }, (_, id) => ({
    id,
    kind: id % 4 ? "click" : "view",
    user: { name: `user ${id}` },
  }));
const json = { output_format: "json" };
const dataOf = (result) => JSON.parse(texts(result)[0]);
const idOf = (result) => callsIn(result).at(-1).id;

describe("jq and statistics", () => {
  test("one output is the value, and none or several are rows", async () => {
    const run = async (jq_filter) => texts(await filterOutput([1, 2], { jq_filter, ...json }));
    expect([await run("length"), await run(".[]"), await run("empty")]).toEqual([
      ["2"],
      ["[1,2]"],
      ["[]"],
    ]);
  });

  test("a default row limit never changes an answer, and says what it hid", async () => {
    const options = { showRows: 20, format: "jsonl" };
    expect(texts(await filterOutput(events(980), { jq_filter: "length" }, options))).toEqual([
      "980",
    ]);
    expect(dataOf(await filterOutput(events(980), { stats_only: true }, options)).count).toBe(980);

    const result = await filterOutput(events(980), {}, options);
    expect(jsonLines(texts(result)[0])).toEqual(events(20));
    expect(noticeOf(result)).toMatch(
      /^\[OUTPUT TRUNCATED: 20 of 980 rows\]\nNext: read_result \{"id":"\w+","offset":20\}$/,
    );
  });

  test("statistics give each field's type, and its range or commonest values", async () => {
    const rows = [
      { n: 5, tag: "a", list: [1] },
      { n: 2n ** 60n, tag: "a" },
      { n: null, tag: "b" },
    ];
    expect(texts(await filterOutput(rows, { stats_only: true }))).toEqual([
      '{"count":3,"fields":{"n":{"type":"number|null","types":{"number":2,"null":1},' +
        '"min":5,"max":1152921504606846976,"min_at":"[0]","max_at":"[1]"},' +
        '"tag":{"type":"string","distinct":2,"commonest":[["a",2],["b",1]]},' +
        '"list":{"type":"array","present":1,"min_length":1,"max_length":1,' +
        '"items":{"count":1,"type":"number","min":1,"max":1}}}}',
    ]);
  });

  test("a filter's own statistic is returned as it is, unless the input had a count already", async () => {
    const stats = async (data, jq_filter) =>
      dataOf(await filterOutput(data, { jq_filter, stats_only: true, ...json }));
    expect(await stats(events(8), "length")).toBe(8);
    expect(
      await stats(events(8), "group_by(.kind) | map({kind: .[0].kind, count: length})"),
    ).toEqual([
      { kind: "click", count: 6 },
      { kind: "view", count: 2 },
    ]);
    expect(await stats([{ count: 7 }, { count: 9 }], ".[]")).toMatchObject({ count: 2 });
  });

  test("an object stands for its rows only when they are most of it", async () => {
    const stats = async (count) =>
      dataOf(
        await filterOutput(
          { title: "t".repeat(60), owner: "o".repeat(60), top: events(count) },
          { stats_only: true },
        ),
      );
    expect(await stats(2)).toMatchObject({ count: 1, fields: { top: { max_length: 2 } } });
    expect(await stats(50)).toMatchObject({ count: 50, path: ".top" });
  });

  test("an empty list of results counts 0, and a few tags are no rows", async () => {
    const count = async (value) => dataOf(await filterOutput(value, { stats_only: true })).count;
    expect(await count({ total: 0, items: [] })).toBe(0);
    expect(await count({ id: 7, tags: ["alpha", "beta-release", "gamma"] })).toBe(1);
  });

  test("a tool's warnings stay with answers drawn from its stored data", async () => {
    const id = idOf(await filterOutput(events(5000), {}, { notes: ["Incomplete."] }));
    expect(texts(await readResult({ id, jq_filter: "length" }))).toEqual([
      "5000",
      "[NOTE] Incomplete.",
    ]);
  });

  test("stats_first keeps statistics within half the budget, before the data", async () => {
    const wide = [Object.fromEntries(events(80).map(({ id }) => [`field_${id}`, id]))];
    const [stats, data] = texts(
      await filterOutput(wide, { stats_first: true, max_output_bytes: 3000, ...json }),
    );
    expect(stats.length).toBeLessThanOrEqual(1500);
    expect(JSON.parse(stats)).toMatchObject({ count: 1, fields_left_out: expect.any(Number) });
    expect(JSON.parse(data)).toEqual(wide);
  });
});

describe("shortening", () => {
  const messages = [
    { turn: 1, content: "short" },
    { turn: 2, content: `${"🟡".repeat(600)}needle`, other: "x" },
  ];

  test("cuts by characters after jq, and the notice fetches the whole row", async () => {
    const params = { jq_filter: 'map(select(.content | test("needle")))', ...json };
    const result = await filterOutput(messages, params, { maxMessageLength: 500 });
    const content = `${"🟡".repeat(500)}... [TRUNCATED]`;
    expect(dataOf(result)).toEqual([
      { ...messages[1], content, content_truncated: true, original_length: 606 },
    ]);
    expect(dataOf(await readResult(callsIn(result).at(-1)))).toEqual(messages[1]);
  });

  test("0 turns it off", async () => {
    const result = await filterOutput(
      messages,
      { max_message_length: 0, ...json },
      { maxMessageLength: 500 },
    );
    expect(texts(result)).toEqual([JSON.stringify(messages)]);
  });

  test("a summary keeps identifying fields and a preview, and overrides the length", async () => {
    expect(
      dataOf(
        await filterOutput(messages, { content_summary: true, max_message_length: 3, ...json }),
      ),
    ).toEqual([
      { turn: 1, content_preview: "short" },
      { turn: 2, content_preview: `${"🟡".repeat(100)}...` },
    ]);
  });
});

describe("cutting data", () => {
  test("one row over the budget gives the longest prefix", async () => {
    const rows = events(100);
    const max_output_bytes = JSON.stringify(rows).length;
    expect(noticeOf(await filterOutput(rows, { max_output_bytes, ...json }))).toBeUndefined();
    const result = await filterOutput(events(101), { max_output_bytes, ...json });
    expect(dataOf(result)).toEqual(rows.slice(0, dataOf(result).length));
    expect(max_output_bytes - bytesOf(result)).toBeLessThan(JSON.stringify(rows[99]).length + 1);
  });

  test("one giant row is bounded too, and the next page moves past it", async () => {
    const rows = [{ id: 1, body: "word ".repeat(100_000) }, { id: 2 }];
    const result = await filterOutput(rows, { max_output_bytes: 2000, ...json });
    expect(bytesOf(result)).toBeLessThanOrEqual(2000);
    expect(callsIn(result)).toMatchObject([{ jq_filter: ".[0]" }, { offset: 1 }]);
    expect(await wholeValue(result, readResult, JSON.parse)).toEqual(rows);
  });

  test("the budget is spent on the content of one long string", async () => {
    const result = await filterOutput(
      { title: "Plan", body: "step ".repeat(2600) },
      { max_output_bytes: 6000 },
    );
    expect(dataOf(result).title).toBe("Plan");
    expect(dataOf(result).body.length).toBeGreaterThan(5500);
  });

  test("600 KB of JSON text still parses, pages by its largest array, and says what is missing", async () => {
    const document = { total: 9000, tags: ["a"], page: { items: events(9000) } };
    const source = JSON.stringify(document, null, 1);
    const result = await filterOutput(source, json);
    expect(dataOf(result)).toMatchObject({ total: 9000, tags: ["a"] });
    expect(noticeOf(result)).toMatch(/\d+ of 9000 rows of \.page\.items/);
    expect(await wholeValue(result, readResult, JSON.parse)).toEqual(document);

    const original = await readResult({ id: idOf(result), output_format: "text" });
    expect(await wholeText(original, readResult)).toBe(source);
  });

  test("base64 in a field is replaced by its size, and can be had back", async () => {
    const hash = (n) => createHash("sha384").update(String(n)).digest("base64");
    const screenshot = Array.from({ length: 8000 }, (_, n) => hash(n)).join("");
    const result = await filterOutput({ url: "/home", screenshot });
    expect(dataOf(result)).toEqual({
      url: "/home",
      screenshot: "[512000 bytes of base64]... [TRUNCATED]",
    });
    const back = await readResult({
      id: idOf(result),
      jq_filter: ".screenshot",
      output_format: "text",
    });
    expect(await wholeText(back, readResult)).toBe(screenshot);

    const inText = await filterOutput(`Captured: data:image/png;base64,${screenshot}. Done.`);
    expect(bytesOf(inText)).toBeLessThan(400);
    expect(noticeOf(inText)).toContain("512000 bytes of base64 run to offset 512032");
  });

  test("far too much data is first answered with two rows and a profile", async () => {
    const result = await filterOutput({ events: events(20_000) });
    expect(tokensOf(texts(result).join(""))).toBeLessThan(450);
    expect(readAuto(texts(result)[0])).toEqual({ events: events(2) });
    expect(noticeOf(result).split("\n")).toEqual(
      expect.arrayContaining([".events[]: 20000 rows", ' .kind: "click"×15000, "view"×5000']),
    );
    const count = { id: idOf(result), jq_filter: '[.events[] | select(.kind == "view")] | length' };
    expect(texts(await readResult(count))).toEqual(["5000"]);

    const explicit = await filterOutput({ events: events(20_000) }, { max_output_tokens: 8000 });
    expect(tokensOf(texts(explicit)[0])).toBeGreaterThan(6000);
  });

  test("a profile folds a recursive tree and a dictionary", async () => {
    const tree = (depth) => ({
      name: "n",
      ...(depth && { children: [1, 2, 3, 4].map(() => tree(depth - 1)) }),
    });
    const packages = Object.fromEntries(
      events(500).map(({ id }) => [`pkg-${id}`, { version: id }]),
    );
    const notice = noticeOf(await filterOutput({ tree: tree(7), packages }));
    expect(notice).toContain(".tree.children[]|recurse(.children[]?): 21844 rows");
    expect(notice).toContain(
      '.packages[]: 500 entries, under keys such as "pkg-0"\n .version: 0..499',
    );
  });

  test("giving one limit lifts the other's default", async () => {
    const prose = "It is a line of plain words.\n".repeat(10_000);
    expect(bytesOf(await filterOutput(prose))).toBeLessThan(35_000);
    expect(bytesOf(await filterOutput(prose, { max_output_bytes: 100_000 }))).toBeGreaterThan(
      99_000,
    );
    expect(texts(await filterOutput(prose, {}, { maxBytes: 300_000 }))).toEqual([prose]);
    const capped = bytesOf(await filterOutput(prose, { max_output_tokens: 1e6 }));
    expect(128 * 1024 - capped).toSatisfy((spare) => spare >= 0 && spare < 100);
  });
});

describe("cutting text", () => {
  const section = (n) => `## Part ${n}\n${`- link "Café ${n}" [ref=e${n}]\n`.repeat(1000)}`;
  const snapshot = `\`\`\`sh\n# a comment\n\`\`\`\n${events(12)
    .map(({ id }) => section(id))
    .join("")}`;

  test("a long page is cut at a line end, lists its headings and can be searched", async () => {
    const result = await filterOutput(snapshot);
    expect(texts(result)[0]).toMatch(/\]\n$/);
    expect(noticeOf(result)).not.toContain("a comment");

    expect(noticeOf(result)).toContain("\n9013| ## Part 9\n");
    const offset = Buffer.from(snapshot).indexOf("## Part 9");
    expect(texts(await readResult({ id: idOf(result), offset }))[0]).toMatch(/^## Part 9\n/);
    const found = await readResult({ id: idOf(result), grep: "(?i)^## PART 9$", ...json });
    expect(dataOf(found)).toEqual([{ line: 9013, offset, text: "## Part 9" }]);
  });

  test("a text of very many headings lists a spread of them", async () => {
    expect(noticeOf(await filterOutput("# Title\n".repeat(300_000)))).toMatch(
      /of 300000 headings[^]*\n1\| # Title\n[^]*\n300000\| # Title\n/,
    );
  });

  test("the pages of a big diff join back byte for byte", async () => {
    const diff = events(50)
      .map(({ id }) => `diff --git a/${id} b/${id}\r\n${"+\tnaïve();\r\n".repeat(250)}`)
      .join("");
    const pages = await pagesFrom(await filterOutput(diff), readResult);
    expect(pages.length).toBeGreaterThan(3);
    expect(pages.map((page) => texts(page)[0]).join("")).toBe(diff);
  });

  test("an emoji at the cut is never split", async () => {
    for (let padding = 380; padding < 430; padding++) {
      const result = await filterOutput("a".repeat(padding) + "🟡".repeat(200), {
        max_output_bytes: 512,
      });
      expect(texts(result)[0].isWellFormed()).toBe(true);
    }
  });

  test("grep on one giant line gives excerpts, and on rows gives rows", async () => {
    const line = `${"é ".repeat(40_000)}needle${" x".repeat(40_000)}`;
    const [match] = dataOf(
      await readResult({ id: idOf(await filterOutput(line)), grep: "need+le", ...json }),
    );
    expect(Buffer.from(line).toString("utf8", match.offset).startsWith(match.text)).toBe(true);
    expect(match.text).toContain("needle");

    const id = idOf(await filterOutput(events(5000)));
    expect(dataOf(await readResult({ id, grep: "^user 4999$", ...json }))).toEqual(
      events(5000).slice(-1),
    );
  });

  test("grep finds what lies outside the rows, and gives its path", async () => {
    const value = { log: 'one\nsay "zebra"', closed: [{ name: "zebra" }], open: events(5000) };
    const id = idOf(await filterOutput(value));
    expect(dataOf(await readResult({ id, grep: '^say "|^zebra', ...json }))).toEqual([
      { path: ".log", id: `${id}_0`, line: 2, offset: 4, text: 'say "zebra"' },
      { path: ".closed[0]", value: { name: "zebra" } },
    ]);
  });

  test("a pattern that would backtrack for ever just answers", async () => {
    const id = idOf(await filterOutput(`${"a".repeat(100_000)}!`));
    expect(texts(await readResult({ id, grep: "^(a+)+$" }))).toEqual(["No line matches."]);
    expect(errorOf(await readResult({ id, grep: "a(?=b)" })).suggestion).toContain("no lookaround");
  });
});

describe("reading", () => {
  test.each([
    ["JSON with a BOM", '\uFEFF[{"a":1},{"a":2}]'],
    ["JSONL with CRLF and blank lines", '{"a":1}\r\n\r\n{"a":2}\r\n'],
    ["indented values in a row", '{\n "a": 1\n}\n{\n "a": 2\n}\n'],
  ])("%s is rows", async (_, text) => {
    expect(texts(await filterOutput(text, json))).toEqual(['[{"a":1},{"a":2}]']);
  });

  test("a 64-bit id keeps its digits through jq and the store", async () => {
    const result = await filterOutput(
      '[{"id":1},{"id":1234567890123456789}]',
      { jq_filter: "." },
      { showRows: 1 },
    );
    expect(texts(await readResult(callsIn(result)[0]))).toEqual(['[{"id":1234567890123456789}]']);
  });

  test("broken JSON is text, never repaired", async () => {
    expect(texts(await filterOutput('{"a":1,"b":[1,2,3,'))).toEqual([
      '{"a":1,"b":[1,2,3,',
      "[NOTE] The JSON is broken at line 1, column 19. It was read as text.",
    ]);
  });

  test("jq gets a log as one string", async () => {
    const result = await filterOutput("[INFO] a\n[WARN] b", { jq_filter: 'split("\n") | length' });
    expect(texts(result)).toEqual(["2", expect.stringContaining("one string")]);
  });
});

describe("errors", () => {
  test.each([
    [{ max_output_bytes: 511 }, "from 512 to 131072"],
    [{ max_output_bytes: 131_073 }, "from 512 to 131072"],
    [{ max_output_tokens: "many" }, "at least 100"],
    [{ output_format: "yaml" }, "one of auto"],
    [{ stats_only: "yes" }, "true or false"],
    [{ jq_filter: ".[" }, "syntax error"],
  ])("%j is refused before a tool runs", async (args, reason) => {
    await expect(checkOutputParams(args)).rejects.toMatchObject({
      code: "VALIDATION_ERROR",
      message: expect.stringContaining(reason),
    });
  });

  test("a filter that fails afterwards says that the tool succeeded, and where its data is", async () => {
    for (const budget of [{}, { max_output_tokens: 100 }, { max_output_bytes: 512 }]) {
      const error = errorOf(await filterOutput(events(2), { jq_filter: ".user", ...budget }));
      expect(error).toMatchObject({
        code: "JQ_ERROR",
        retryable: false,
        message: expect.stringMatching(/^The tool succeeded/),
      });
      const stored = JSON.parse(/\{.*\}/.exec(error.suggestion)[0]);
      expect(dataOf(await readResult({ ...stored, ...json }))).toEqual(events(2));
    }
  });

  test("a store that fails costs the rest, but not the first page", async () => {
    const store = {
      put: () => Promise.reject(Object.assign(new Error("full"), { code: "ENOSPC" })),
    };
    const result = await filterOutput(events(100), { max_output_bytes: 512, ...json }, { store });
    expect([result.isError, dataOf(result)[0].id, bytesOf(result) <= 512]).toEqual([
      undefined,
      0,
      true,
    ]);
    expect(noticeOf(result)).toMatch(/The tool succeeded.*ENOSPC/);
  });

  test("a value past the limits is refused by name", async () => {
    const deep = events(129).reduce((inner) => [inner], 1);
    expect(errorOf(await filterOutput(deep)).message).toContain("128 levels");
    expect(errorOf(await filterOutput("x".repeat(2 ** 28 + 1))).message).toContain("256 MiB");
  });

  test("a long error obeys the budget, and can be read whole", async () => {
    const message = 'A "quoted" line of stderr.\n'.repeat(9000);
    const result = await filterError(new ToolError("BUILD_FAILED", message), {
      max_output_bytes: 512,
    });
    expect([errorOf(result).code, bytesOf(result) <= 512]).toEqual(["BUILD_FAILED", true]);
    expect(await wholeText(await readResult(callsIn(result)[0]), readResult)).toBe(message);
  });

  test("read_result refuses an unknown id, another owner, a wrong offset and a misspelt key", async () => {
    const id = idOf(await filterOutput(events(5000), {}, { owner: "a" }));
    expect(errorOf(await readResult({ id: "nope" }, { owner: "a" })).code).toBe("NOT_FOUND");
    expect(errorOf(await readResult({ id }, { owner: "b" })).code).toBe("NOT_FOUND");
    expect(errorOf(await readResult({ id, offset: 5001 }, { owner: "a" })).message).toContain(
      "there are 5000 rows",
    );
    expect(errorOf(await readResult({ id, ofset: 1 })).suggestion).toContain(
      'Did you mean "offset"',
    );
  });

  test("an id names a value that later changes cannot reach, and a cut answer gets its own", async () => {
    const rows = events(5000);
    const id = idOf(await filterOutput(rows));
    rows.length = 0;
    const filtered = await readResult({ id, jq_filter: "map(.user)" });
    expect(idOf(filtered)).not.toBe(id);
    expect(dataOf(await readResult({ id: idOf(filtered), offset: 4999 }))).toEqual([
      { name: "user 4999" },
    ]);
  });
});
