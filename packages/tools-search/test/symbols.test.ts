import { expect, test } from "vitest";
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
  for (const query of ["send", "function send(a)"]) {
    expect(placesIn(await search(query, { find: "definition" }))).toEqual(definitions);
  }
  expect(placesIn(await search("Client.send", { find: "definition" }))[0]).toBe(definitions[1]);
});

test.each([
  ["rs", "#[derive(Target)]"],
  ["js", "  #items = new Target();"],
  ["c", "#if Target"],
  ["c", "*a = Target(b);"],
  ["c", "/* a */ Target(b);"],
  ["sh", 'echo "$Target"'],
  ["js", "const Target = (n) => n && Target(n - 1);"],
])("in .%s, `%s` is a use", async (extension, line) => {
  const { search } = await serve(project({ [`a.${extension}`]: line }));
  expect((await search("Target", { find: "uses" })).results).toMatchObject([{ code: line }]);
});

test("a question about a symbol needs no find", async () => {
  const { search, files } = await serve(project(FILES));
  for (const query of ["who calls send?", "Callers of `send()`", "where is send used"]) {
    expect(placesIn(await search(query)), query).toEqual(USES);
  }
  expect(await files("where is the send function defined")).toEqual(["a/send.js", "b/client.js"]);
  expect(await files("where is queueing used")).toEqual(["c/main.js"]);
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
  expect((await search("f", { find: "uses" })).note).toContain("10 of at least 2000.");
});

test("a line of code that begins with a star is a use, and a comment's is not", async () => {
  const code = "/**\n * Calls radius(r) once.\n */\nconst around = 2\n  * radius(r);\n";
  const { search } = await serve(project({ "circle.js": code }));
  const { results } = await search("radius", { find: "uses" });
  expect(results.map((result) => result.code.trim())).toEqual(["* radius(r);"]);
});
