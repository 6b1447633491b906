import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { decode } from "@toon-format/toon";
import fc from "fast-check";
import { expect, test } from "vitest";
import { SEED, scratchFolder, texts, tokensOf } from "../../../test/helpers.js";
import { project, serve, write } from "./serve.js";

const RETRY = `import { sleep } from "./sleep.js";

/** Tries again, and waits twice as long each time. */
export async function retryWithBackoff(work) {
  return work().catch(() => sleep(100).then(work));
}
`;

test("the package exports just its list, and touches nothing before a call", async () => {
  expect(Object.keys(await import("../dist/index.js"))).toEqual(["searchTools"]);
  const stateDir = join(scratchFolder(), "state");
  const { tools } = await serve(project({ "a.js": RETRY }), { stateDir });
  const own = tools.filter(({ name }) => name !== "read_result");
  expect(own.map((tool) => [tool.name, ...Object.keys(tool.inputSchema.properties)])).toEqual([
    ["search_code", "query", "limit", "path", "glob", "language", "find", "full", "output_format"],
    ["index_code", "path", "force", "include"],
    ["get_status", "jq_filter"],
  ]);
  expect(tokensOf(JSON.stringify(own))).toBeLessThanOrEqual(480);
  expect(existsSync(stateDir)).toBe(false);
});

test("answers in TOON, or in markdown, or through jq", async () => {
  const { call } = await serve(project({ "src/retry.js": RETRY, "src/other.js": "let x = 1;" }));
  const ask = async (args) => texts(await call("search_code", { query: "backoff", ...args }));
  const code = RETRY.split("\n").slice(3, 5).join("\n");
  const [toon, ...notes] = await ask({});
  expect(decode(toon)).toEqual({
    results: [{ file: "src/retry.js", lines: "4-5", relevance: 100, code }],
  });
  expect(notes).toEqual([]);
  for (const jq_filter of [undefined, ".results[:1]", ".results[0]"]) {
    expect(await ask({ output_format: "markdown", jq_filter })).toEqual([
      `## Result 1 (100% relevance)\nFile: src/retry.js\nLines: 4-5\n\n\`\`\`\n${code}\n\`\`\``,
    ]);
  }
  expect(await ask({ jq_filter: ".results | length" })).toEqual(["1"]);
});

test("on real code, a default reply is under 700 tokens and shows the lines that it names", async () => {
  const root = fileURLToPath(new URL("../../output/src", import.meta.url));
  const { call, search } = await serve(root);
  for (const query of ["how is a cut result stored", "Budget", "jq child process memory limit"]) {
    const [text] = texts(await call("search_code", { query }));
    expect(tokensOf(text)).toBeLessThan(700);
    const { results: whole } = await search(query, { full: true });
    expect(whole).toHaveLength(10);
    for (const { file, lines, code } of [...decode(text).results, ...whole]) {
      const [first, last] = lines.split("-").map(Number);
      const inFile = readFileSync(join(root, file), "utf8").split(/\r?\n/);
      if (!code.includes("…")) expect(code).toBe(inFile.slice(first - 1, last).join("\n"));
      expect(last - first).toBeLessThan(50);
    }
  }
});

test.each([
  ["deep paths", "services/billing/src/main/java/com/shop/billing/ledger/", "int needle = 1; "],
  ["Chinese", "", "needle 处理用户的登录请求并验证密码"],
  ["hashes", "", 'needle "9f8e7d6c5b4a3f2e1d0c", '],
])("stays under 700 tokens with long lines and %s", async (_name, folder, part) => {
  const text = `${part.repeat(6)}\n`.repeat(12);
  const files = Array.from({ length: 12 }, (_, n) => [`${folder}Entry${n}.java`, text]);
  const { call } = await serve(project(Object.fromEntries(files)));
  const [reply] = texts(await call("search_code", { query: "needle" }));
  expect(decode(reply).results).toHaveLength(10);
  expect(tokensOf(reply)).toBeLessThan(700);
});

test("a note says when nothing matches well", async () => {
  const { search } = await serve(project({ "a.js": RETRY, "b.js": "refresh(nextToken(argv))" }));
  expect(await search("kubernetes oauth token refresh")).toMatchObject({
    results: [{ file: "b.js" }],
    note: '[NOTE] Nothing matches well: no file has "kubernetes" or "oauth".',
  });
  expect((await search("kubernetes")).note).toContain('no file has "kubernetes".');
  expect((await search("refresh the stale token")).note).toBe("");
});

test("a long line is cut around its match", async () => {
  const paragraph = `${"Some words. ".repeat(200)}The quokka sleeps. ${"More. ".repeat(99)}`;
  const { search } = await serve(project({ "a.md": paragraph }));
  expect((await search("quokka")).results[0].code).toMatch(/^….{9,40}quokka.{9,160}…$/);
});

test("path narrows a search, and must be inside the root", async () => {
  const root = project({ "a/x.js": RETRY, "ab/y.js": RETRY, ".gitignore": "out", "out/z.js": "z" });
  const { files, search, error } = await serve(root);
  for (const path of ["a", "./a/", "a/x.js", join(root, "a")]) {
    expect(await files("retry", { path })).toEqual(["a/x.js"]);
  }
  expect(await files("retry", { path: ".", limit: 1 })).toHaveLength(1);
  expect((await search("z", { path: "out" })).note).toContain("Nothing in out is indexed");
  expect((await error("search_code", { query: "x", path: ".." })).code).toBe("PATH_REFUSED");
  expect((await error("search_code", { query: "x", path: "b" })).code).toBe("NOT_FOUND");
  expect((await error("search_code", { query: " " })).code).toBe("VALIDATION_ERROR");
  expect((await search("=>")).note).toContain("no word");
});

test.each([
  ["BOM", (text) => `\uFEFF${text}`],
  ["CRLF", (text) => text.replaceAll("\n", "\r\n")],
  ["CR", (text) => text.replaceAll("\n", "\r")],
  ["UTF-16", (text) => Buffer.from(`\uFEFF${text.replaceAll("\n", "\r\n")}`, "utf16le")],
])("files in %s read like clean ones", async (_name, save) => {
  const files = { "a.js": `// café\n${RETRY}`, ".gitignore": "out\nb.js\n", "out/c.js": RETRY };
  const saved = Object.entries(files).map(([path, text]) => [path, save(text)]);
  const [clean, variant] = [project(files), project(Object.fromEntries(saved))];
  const answerIn = async (root) => (await serve(root)).search("café retry", { full: true });
  const expected = await answerIn(clean);
  expect(expected.results).toMatchObject([{ file: "a.js", lines: "1-7" }]);
  expect(await answerIn(variant)).toEqual(expected);
});

test("code that is not UTF-8 is still found, with a mark for each byte that is not valid", async () => {
  const { search } = await serve(project({ "a.js": Buffer.from(`// café\n${RETRY}`, "latin1") }));
  expect(JSON.stringify(await search("retry", { full: true }))).toContain("// caf\uFFFD");
});

test("blank lines at the end move no cut, and a stray NUL does not make code a binary", async () => {
  const text = `${"retry(a)\n".repeat(24)}\n`.repeat(2);
  const { search } = await serve(project({ "a.js": `${text}\n\n`, "b.js": `"\0"${text}` }));
  expect((await search("retry", { full: true })).results).toMatchObject([
    { file: "a.js", lines: "1-49" },
    { file: "b.js", lines: "1-49" },
  ]);
});

test("chunks of any text hold each of its lines once, and at most 50 each", async () => {
  const root = scratchFolder();
  const { search } = await serve(root);
  const line = fc.oneof(
    fc.constantFrom("", "  ", "def f(x): # mark", "  // mark", "class A { mark"),
    fc.string({ unit: "grapheme" }).map((text) => `mark ${text}`),
  );
  const property = fc.asyncProperty(
    fc.array(line, { maxLength: 200, size: "max" }),
    async (lines) => {
      write(root, { "a.py": lines.join("\n") });
      const { results } = await search("mark", {
        full: true,
        limit: 50,
        max_output_bytes: 100_000,
      });
      const chunks = results
        .sort((a, b) => Number.parseInt(a.lines) - Number.parseInt(b.lines))
        .map(({ code }) => code.split("\n"));
      const withText = (all) => all.filter((text) => text.trim());
      expect(withText(chunks.flat())).toEqual(withText(lines));
      expect(chunks.filter(({ length }) => length > 50)).toEqual([]);
    },
  );
  await fc.assert(property, { seed: SEED, numRuns: 25, endOnFailure: true });
});

test("any query is answered", async () => {
  const { search } = await serve(project({ "a.js": RETRY }));
  const property = fc.asyncProperty(fc.string({ unit: "binary" }), async (text) => {
    expect((await search(`backoff ${text}`)).results[0].file).toBe("a.js");
  });
  await fc.assert(property, { seed: SEED, numRuns: 50, endOnFailure: true });
});
