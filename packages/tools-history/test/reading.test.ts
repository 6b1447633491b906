import {
  appendFileSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { bytesOf, SEED } from "../../../test/helpers.js";
import { lines, project, result, use, user } from "./fixtures.js";

const ENCODINGS = {
  "UTF-8": (text) => Buffer.from(text),
  "UTF-8 with a BOM": (text) => Buffer.from(`\uFEFF${text}`),
  "UTF-16LE": (text) => Buffer.from(`\uFEFF${text}`, "utf16le"),
  "UTF-16BE": (text) => Buffer.from(`\uFEFF${text}`, "utf16le").swap16(),
};
// These letters hold the byte 0A in UTF-16, and U+2028 ends a line for some readers.
const AWKWARD = "a\u2028b上\u0a05\u0100\u0a05😀";
const filler = (length) => ({ type: "progress", data: "x".repeat(length) });

describe("ordinary variants", () => {
  test.each([
    ...Object.entries(ENCODINGS),
    ["CRLF", (text) => text.replaceAll("\n", "\r\n")],
    ["blank lines", (text) => `\n${text.replaceAll("\n", "\n \t\n\n")}`],
    ["no last line end", (text) => text.trimEnd()],
  ])("%s reads like the clean file, and U+2028 splits no line", async (_name, encode) => {
    const content = encode(lines(user(AWKWARD), use("a"), result("a", AWKWARD)));
    const history = await project({ "s.jsonl": content });
    expect(await history.prompts()).toEqual([AWKWARD]);
    expect(await history.calls()).toMatchObject([{ Output: AWKWARD }]);
    expect(await history.notes()).toBe("");
  });
});

describe("damage", () => {
  test("NULs and a torn tail cost only themselves, and the tail appears once whole", async () => {
    const start = lines(use("a"), "\0".repeat(100), use("b"));
    const tail = lines(use("c"));
    const history = await project({ "s.jsonl": start + tail.slice(0, 11) });
    expect(await history.ids()).toEqual(["b", "a"]);
    expect(await history.notes()).toContain("Skipped 2 transcript lines");
    appendFileSync(history.pathOf("s.jsonl"), tail.slice(11));
    expect(await history.ids()).toEqual(["c", "b", "a"]);
    expect(await history.notes()).toContain("Skipped 1 transcript line ");
  });

  test("records that share a line, or follow a torn one, are recovered", async () => {
    const [a, b, c] = ["a", "b", "c"].map((id) => JSON.stringify(use(id, "Bash", { x: '"}{\\' })));
    const history = await project({ "s.jsonl": [a + b, `{"type":"us\0\0${c}`, use("d")] });
    expect(await history.ids()).toEqual(["d", "c", "b", "a"]);
    expect(await history.notes()).toMatch(/Skipped 2 transcript lines.*recovered 3 whole records/);
  });

  test("records of unknown shapes are passed over", async () => {
    const odd = [
      { type: "user" },
      { type: "assistant", timestamp: "soon", message: { content: [null, { type: "tool_use" }] } },
      { type: "progress", message: use("nested").message },
    ];
    const history = await project({ "s.jsonl": [...odd, "null", "[1]", use("a", "__proto__")] });
    expect(await history.ids()).toEqual(["a"]);
    const stats = await history.stats();
    expect(Object.entries(stats.ToolFrequency)).toEqual([["__proto__", 1]]);
    expect(stats.DurationSeconds).toBe(0);
  });

  test("a result of 15 MB is read whole and shown short", async () => {
    const history = await project({
      "s.jsonl": [use("a"), result("a", "x".repeat(15e6)), use("b")],
    });
    expect(await history.ids()).toEqual(["b", "a"]);
    expect(bytesOf(await history.call("query_tools"))).toBeLessThan(2000);
    expect(await history.calls({ jq_filter: ".[1].Output | length" })).toEqual([15e6]);
  });

  test("a line over 64 MiB is skipped and counted", async () => {
    const history = await project({ "s.jsonl": [use("a"), filler(65 * 2 ** 20), use("b")] });
    expect(await history.ids()).toEqual(["b", "a"]);
    expect(await history.notes()).toContain(
      "Skipped 1 transcript line (torn, corrupt or over 64 MiB)",
    );
  });

  test("a file that cannot be read is named, and the others are read", async () => {
    const history = await project({ "s.jsonl": [use("a")] });
    symlinkSync("loop.jsonl", history.pathOf("loop.jsonl"));
    expect(await history.ids()).toEqual(["a"]);
    expect(await history.notes()).toMatch(/1 unreadable path.*loop\.jsonl \(ELOOP\)/);
  });
});

describe("files that change", () => {
  test("a file that grew is read from where it was left", async () => {
    const history = await project({ "s.jsonl": [filler(5000), user("first"), filler(5000)] });
    expect(await history.prompts()).toEqual(["first"]);
    // Only a reader that went back over the old part would see this change.
    const path = history.pathOf("s.jsonl");
    writeFileSync(
      path,
      readFileSync(path, "utf8").replace("first", "FIRST") + lines(user("second")),
    );
    expect(await history.prompts()).toEqual(["second", "first"]);
  });

  test("a file that shrank, was rewritten, was replaced or vanished is seen as it is", async () => {
    const history = await project({ "s.jsonl": [use("a"), use("b")] });
    const path = history.pathOf("s.jsonl");
    expect(await history.ids()).toEqual(["b", "a"]);
    writeFileSync(path, lines(use("c")));
    expect(await history.ids()).toEqual(["c"]);
    writeFileSync(path, lines(use("d"), use("e")));
    expect(await history.ids()).toEqual(["e", "d"]);
    writeFileSync(`${path}.new`, lines(use("f"), use("g")));
    renameSync(`${path}.new`, path);
    expect(await history.ids()).toEqual(["g", "f"]);
    rmSync(path);
    expect(await history.ids()).toEqual([]);
  });

  test("calls that overlap, or follow a cancelled one, count each line once", async () => {
    const records = Array.from({ length: 200 }, (_, n) => [use(`t${n}`), "torn", filler(100_000)]);
    const history = await project({ "s.jsonl": records.flat() });
    await history.call("query_tools", {}, { signal: AbortSignal.timeout(15) }).catch(() => {});
    const answers = await Promise.all([history.stats(), history.stats(), history.stats()]);
    expect(answers.map((stats) => stats.ToolCallCount)).toEqual([200, 200, 200]);
    expect(await history.notes()).toContain("Skipped 200 transcript lines");
  });

  test("however a file is cut into appends, it reads as the records written", async () => {
    const words = fc.string({ unit: fc.constantFrom(...Array.from(`${AWKWARD}\n\r"\\{}`)) });
    const item = fc.record({
      kind: fc.constantFrom("prompt", "call", "call", "blank", "torn", "filler"),
      text: words.map((text) => `(${text})`),
      size: fc.nat(600_000),
      end: fc.constantFrom("\n", "\r\n"),
    });
    const property = fc.asyncProperty(
      fc.array(item, { maxLength: 12 }),
      fc.constantFrom(...Object.keys(ENCODINGS)),
      fc.array(fc.tuple(fc.nat(12), fc.integer({ min: -4, max: 60 })), { maxLength: 5 }),
      async (items, encoding, cuts) => {
        const pieces = items.map(({ kind, text, size, end }, n) => {
          const records = {
            prompt: [user(text)],
            call: [use(`t${n}`), result(`t${n}`, text)],
            blank: [" "],
            torn: [JSON.stringify(user(text)).slice(0, 1 + (size % 40))],
            filler: [filler(size)],
          }[kind];
          return lines(...records).replaceAll("\n", end);
        });
        const encoded = (count?) => ENCODINGS[encoding](pieces.slice(0, count).join(""));
        const bytes = encoded();
        // Cuts cluster around line ends, where a reader has the most to get wrong.
        const places = cuts.map(([count, shift]) => Math.max(0, encoded(count).length + shift));
        const history = await project({ "s.jsonl": "" });
        let written = 0;
        for (const place of [...places.sort((a, b) => a - b), bytes.length]) {
          appendFileSync(history.pathOf("s.jsonl"), bytes.subarray(written, place));
          written = place;
          await history.calls();
        }

        const textsOf = (kind) =>
          items
            .filter((each) => each.kind === kind)
            .map(({ text }) => text)
            .reverse();
        const messages = await history.rows("query_user_messages", { pattern: "", limit: 20 });
        expect(messages.map((row) => row.content)).toEqual(textsOf("prompt"));
        expect((await history.calls()).map((row) => row.Output)).toEqual(textsOf("call"));
        const skipped = /Skipped (\d+)/.exec(await history.notes())?.[1] ?? 0;
        expect(Number(skipped)).toBe(textsOf("torn").length);
      },
    );
    await fc.assert(property, { seed: SEED, numRuns: 120 });
  });
});

test("text that is not ASCII is kept exactly, in whichever field it stands", async () => {
  const wide = "é日🟡";
  const queued = { type: "attachment", attachment: { type: "queued_command", prompt: wide } };
  const history = await project({
    "s.jsonl": [
      [use(wide), result(wide, wide), use("b", wide), use("c", "Bash", { command: wide })],
      [use("d", "Read", { file_path: wide }), use("e", "Bash", {}, { uuid: wide })],
      [user(wide), queued],
    ].flat(),
  });
  const where = ["tool", "command", "file", "uuid", "output"].map(
    (field) => `${field} = '${wide}'`,
  );
  const rows = await history.rows("query_tools_advanced", { where: where.join(" or ") });
  expect(rows.map((row) => row.ToolUseID)).toEqual(["e", "d", "c", "b", wide]);
  expect(await history.prompts()).toEqual([wide, wide]);

  const escaped = JSON.stringify(user("é ü")).replace("ü", "\\u00fc");
  expect(await (await project({ "s.jsonl": [escaped] })).prompts()).toEqual(["é ü"]);
});
