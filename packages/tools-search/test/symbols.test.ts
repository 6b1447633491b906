import fc from "fast-check";
import { expect, test } from "vitest";
import { SEED } from "../../../test/helpers.js";
import { project, serve } from "./serve.js";

const FILES = {
  "a/send.js": "// send() is here\nexport function send(a) {\n  return post(a);\n}\n",
  "b/client.js": "class Client {\n  send(a) {\n    this.resend(a);\n  }\n}\n",
  "c/main.js": 'import { send } from "a";\n/*\n send it\n*/\nsend(1);\nqueue.map(send);\nsend(2);',
  "d/other.js": "sendAll(Send, $send, sends);",
  "e/job.py": '# send later\nsend(3)\nq = """\n"""\nr"""Calls\nsend(4)\n"""\n"""send"""',
  "test/send.test.js": "send(4);",
  "README.md": "# send\nCall send(a).",
};
const USES = [
  "c/main.js:5-5",
  "e/job.py:2-2",
  "c/main.js:7-7",
  "test/send.test.js:1-1",
  "c/main.js:6-6",
  "c/main.js:1-1",
];
const placesIn = ({ results }) => results.map(({ file, lines }) => `${file}:${lines}`);

test("uses are the lines of code with the name, calls first, and the rest are counted", async () => {
  const { search } = await serve(project(FILES));
  const all = await search("send", { find: "uses" });
  expect([placesIn(all), all.note]).toEqual([USES, ""]);
  expect(all.results[0].code).toBe("send(1);");
  expect((await search("send()", { find: "uses", limit: 2 })).note).toContain("2 of 6.");
  expect(placesIn(await search("send", { find: "uses", full: true }))).toEqual([
    "c/main.js:1-7",
    "e/job.py:1-8",
    "test/send.test.js:1-1",
  ]);
});

test("definitions are only those, and a qualifier puts its own first", async () => {
  const { search } = await serve(project(FILES));
  const definitions = ["a/send.js:2-3", "b/client.js:2-3"];
  for (const query of ["send", "function send", "function send(a)"]) {
    expect(placesIn(await search(query, { find: "definition" }))).toEqual(definitions);
  }
  expect(placesIn(await search("Client.send", { find: "definition" }))[0]).toBe(definitions[1]);
});

test("a qualifier picks the owner within one file, and a note says when none has it", async () => {
  const { search } = await serve(
    project({
      "log.py": "class Logger:\n    def info(self):\n        pass\n\ndef info():\n    pass\n",
      "shop.go": "func info() {}\n\nfunc (s *Shop) info() {}\n",
    }),
  );
  const first = async (query) => {
    const found = await search(query, { find: "definition" });
    return [placesIn(found)[0].replace(/-.*/, ""), found.note];
  };
  expect(await first("Logger.info")).toEqual(["log.py:2", ""]);
  expect(await first("Shop.info")).toEqual(["shop.go:3", ""]);
  expect(await first("log.info")).toEqual(["log.py:5", ""]);
  expect((await first("Cart.info"))[1]).toBe("[NOTE] None of these was seen to belong to Cart.");
});

test.each([
  ["js", "class A {\n  target (a, b) {\n  }\n}", 2],
  ["js", "class A {\n  #target(a) {\n  }\n}", 2],
  ["js", "class A {\n  #target = (a) => a;\n}", 2],
  ["js", "class A {\n  async * target () {\n  }\n}", 2],
  ["js", 'class A {\n  target(by = ",") {\n  }\n}', 2],
  ["js", "class A {\n  target (url, {\n    a,\n  } = {}) {\n  }\n}", 2],
  ["ts", "class A {\n  target<T>(\n    a: T,\n  ): Promise<T> {\n  }\n}", 2],
  ["ts", "interface A {\n  target(a: () => void): void;\n}", 2],
  ["ts", "function f(\n  a,\n) {\n  const target: Fn = (b) => b;\n}", 4],
  ["js", "function f(\n  a) {\n  const target = (/* b */ c) => c;\n}", 3],
  ["ts", "export enum A {\n  other,\n  target = 2,\n}", 3],
  ["h", "#if A\n#  define target 1\n#endif", 2],
  ["h", "enum a\n{\n  target,\n};", 3],
  ["go", "const (\n\tother = iota\n\ttarget\n)", 3],
  ["rs", "pub enum A {\n    target(u8),\n}", 2],
  ["py", "import a\ntarget: int = a.make()", 2],
])("in .%s, %j has a definition and no use", async (extension, code, line) => {
  const { search } = await serve(project({ [`a.${extension}`]: code }));
  const { results } = await search("target", { find: "definition" });
  expect(results).toMatchObject([{ lines: expect.stringMatching(`^${line}-`) }]);
  expect((await search("target", { find: "uses" })).results).toEqual([]);
});

test.each([
  ["js", "  target(\n    a,\n  );"],
  ["js", "  target('a', function () {\n  });"],
  ["js", "  target(a) ? b(c): d;"],
  ["js", "switch (a) {\n  case target(b): {"],
  ["ts", "function f(\n  target: () => void,\n) {}"],
  ["c", "int target(\n  int a\n);"],
  ["c", "enum color pick(int a) {\n  target(a);\n}"],
  ["c", "enum color all[] = {\n  target,\n};"],
  ["py", "def f(enum):\n    target = 1"],
])("in .%s, %j has no definition", async (extension, code) => {
  const { search } = await serve(project({ [`a.${extension}`]: code }));
  expect((await search("target", { find: "definition" })).results).toEqual([]);
});

// Each line of code has the name beside something that looks like a comment's mark.
const LANGUAGES = {
  ts: {
    code: ['f("//", it);', "f(`/*`, it);", "f(/[/*'\"]/, it);", "  * it(1)", "a / it / b"],
    comments: ["// it()", "/* it */", "/* a\nit('\n*/"],
  },
  c: {
    code: ["# if it > 2", 'f(\'"\', "/*", it);', "--it;", "*a = it;"],
    comments: ["// it's", "/* a\n# if it\n*/"],
  },
  py: { code: ["f('#', it)", "a // it", 'f("""\n# it""")'], comments: ["#it()", '# "it'] },
  rs: { code: ["#[derive(it)]", "fn f<'a>(a: &it) {}"], comments: ["/// it", "/* it */"] },
  sh: { code: ["echo $# it", "echo ${#a} it", "ls /* it", "run --it"], comments: ["# it's"] },
  sql: { code: ["select '--', it"], comments: ["-- it", "/* it */"] },
  lua: { code: ["a = #it"], comments: ["-- it", "--[[\nit\n]]"] },
};

test("the uses in a generated file are its lines of code, whatever comments are among them", async () => {
  const sources = Object.entries(LANGUAGES).flatMap(([extension, { code, comments }]) => {
    const maybe = (choices) => fc.option(fc.constantFrom(...choices), { nil: "", freq: 2 });
    const statements = fc.array(fc.tuple(maybe(code), maybe(comments)), { minLength: 4 });
    const samples = fc.sample(statements, { seed: SEED, numRuns: 8 });
    return samples.map((each, index) => [`f${index}.${extension}`, each]);
  });
  const textOf = (statements) => statements.map((pair) => `${pair.join(" ")}\n`).join("");
  const files = Object.fromEntries(sources.map(([path, each]) => [path, textOf(each)]));
  const { search } = await serve(project(files));
  for (const [path, statements] of sources) {
    const expected = statements.flatMap(([code], index) =>
      code ? (textOf(statements.slice(0, index)) + code).split("\n").length : [],
    );
    const { results } = await search("it", { find: "uses", path, limit: 50 });
    const found = results.map(({ lines }) => Number.parseInt(lines)).sort((a, b) => a - b);
    expect(found, files[path]).toEqual(expected);
  }
});

test.each([
  ["rs", "#[derive(Target)]"],
  ["js", "  #items = new Target();"],
  ["c", "#if Target"],
  ["c", "*a = Target(b);"],
  ["c", "/* a */ Target(b);"],
  ["sh", 'echo "$Target"'],
  ["js", "const Target = (n) => n && Target(n - 1);"],
  ["js", "f(a /* b);\nTarget(c);"],
  ["jsx", "<p>http://a.example/* {Target}</p> // */"],
])("in .%s, the last line of %j is a use", async (extension, text) => {
  const { search } = await serve(project({ [`a.${extension}`]: text }));
  const code = text.split("\n").at(-1);
  expect((await search("Target", { find: "uses" })).results).toMatchObject([{ code }]);
});

test("a regular expression that would make a backtracking scan hang is indexed", async () => {
  const { search } = await serve(project({ "a.js": `a = /${"[b]".repeat(310)}/;\nsend(a);` }));
  expect(placesIn(await search("send", { find: "uses" }))).toEqual(["a.js:2-2"]);
});

test("a question about a symbol needs no find", async () => {
  const { search, files } = await serve(project(FILES));
  for (const query of ["who calls send?", "Callers of `send()`", "where is send used"]) {
    expect(placesIn(await search(query)), query).toEqual(USES);
  }
  expect(await files("where is the send function defined")).toEqual(["a/send.js", "b/client.js"]);
  expect(await files("where is queueing used")).toEqual(["c/main.js"]);
});

test("the answer says how a question was read", async () => {
  const { search } = await serve(project(FILES));
  expect((await search("who calls send")).note).toContain("Read as find=uses for send.");
  expect(await search("who uses Client")).toMatchObject({
    results: [{ file: "b/client.js" }],
    note: expect.stringContaining(
      "No use of Client was recognised. The query was searched as words",
    ),
  });
  expect((await search("Client.send", { find: "uses" })).note).toContain("not belong to Client");
});

test("no match, and a query that is no symbol, are explained", async () => {
  const { search, error } = await serve(project(FILES));
  expect(await search("post", { find: "definition" })).toEqual({
    results: [],
    note: expect.stringContaining("No definition of post"),
  });
  for (const query of ["how mail is sent", "=>"]) {
    expect((await error("search_code", { query, find: "uses" })).message).toContain("one symbol");
  }
});

test("a count that stopped early says so", async () => {
  const { search } = await serve(project({ "a.js": `f(a);\n${"b\n".repeat(49)}`.repeat(2100) }));
  expect((await search("f", { find: "uses" })).note).toContain("10 of at least 2000. Raise");
  expect((await search("f", { find: "uses", limit: 50 })).note).toContain("2000. Narrow by");
});

test("a line of code that begins with a star is a use, and a comment's is not", async () => {
  const code = "/**\n * Calls radius(r) once.\n */\nconst around = 2\n  * radius(r);\n";
  const { search } = await serve(project({ "circle.js": code }));
  const { results } = await search("radius", { find: "uses" });
  expect(results.map((result) => result.code.trim())).toEqual(["* radius(r);"]);
});
