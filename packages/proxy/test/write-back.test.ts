import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createMemoryStore } from "@mcp-sluice/output";
import fc from "fast-check";
import { expect, test } from "vitest";
import { referenceServer } from "../../../apps/cli/test/reference-servers.js";
import { callsIn, errorOf, SEED, scratchFolder, texts } from "../../../test/helpers.js";
import { startRelay } from "./in-process.js";

const code = (name, count) =>
  Array.from(
    { length: count },
    (_, n) => `export const ${name}${n} = lookUp("é\\n", ${n});\n`,
  ).join("");
const rows = Array.from({ length: 300 }, (_, id) => ({ id, name: `name ${id}`, isOpen: true }));

async function openFiles(options = {}) {
  const folder = scratchFolder();
  const [command, ...args] = referenceServer("filesystem", folder);
  const { ask, send } = startRelay(
    { command, args },
    { maxBytes: 3000, store: createMemoryStore(), ...options },
  );
  const clientInfo = { name: "test", version: "0" };
  await ask("initialize", { protocolVersion: "2025-11-25", capabilities: {}, clientInfo });
  send({ method: "notifications/initialized" });
  const call = async (name, given) => (await ask("tools/call", { name, arguments: given })).result;
  function create(name, text) {
    const path = join(folder, name);
    writeFileSync(path, text);
    return {
      read: (more = {}) => call("read_text_file", { path, ...more }),
      write: (content) => call("write_file", { path, content }),
      edit: (oldText, newText) => call("edit_file", { path, edits: [{ oldText, newText }] }),
      text: () => readFileSync(path, "utf8"),
    };
  }
  async function readAll(first) {
    let whole = "";
    for (let next = first; next; ) {
      const page = await call("read_result", next);
      whole += texts(page)[0];
      next = callsIn(page).at(-1);
    }
    return whole;
  }
  return { call, create, readAll };
}

test.each([
  ["source code", code("a", 400)],
  ["Windows line ends", code("a", 400).replaceAll("\n", "\r\n")],
  ["one line, repeated", "the same line\n".repeat(400)],
  ["one long line", Array.from({ length: 900 }, (_, n) => `Sentence ${n} ends. `).join("")],
  ["indented JSON", JSON.stringify(rows, null, 2)],
  ["minified JSON", JSON.stringify(rows)],
  ["JSON that fits once it is re-encoded", JSON.stringify(rows.slice(0, 60), null, 4)],
  ["JSON round one long string", JSON.stringify({ name: "a", body: code("a", 400) }, null, 2)],
])("a page of %s is refused, and the way on leads to a write that passes", async (_, text) => {
  const { create, readAll } = await openFiles();
  const file = create("file.txt", text);
  const first = texts(await file.read());
  expect(errorOf(await file.write(first.join("\n"))).message).toContain("notice");
  const { code: refused, suggestion } = errorOf(await file.write(`// Added.\n${first[0]}`));
  expect([refused, file.text()]).toEqual(["PARTIAL_COPY", text]);

  const whole = await readAll(JSON.parse(/\{.*\}/.exec(suggestion)[0]));
  await file.write(whole.slice(0, -20));
  expect(file.text()).toBe(text.slice(0, -20));
});

test("a page is no copy for another file either, but a quotation and a filter's answer are fine", async () => {
  const { create } = await openFiles();
  const [file, data] = [create("a.ts", code("a", 400)), create("a.json", JSON.stringify(rows))];
  const other = create("other", "");
  const [page] = texts(await file.read({ max_output_bytes: 3000 }));
  expect(errorOf(await other.write(page)).code).toBe("PARTIAL_COPY");
  await data.read();
  const [filtered] = texts(await data.read({ jq_filter: "[.[100:140][].name]" }));
  for (const honest of [code("a", 3), filtered, code("b", 400), code("a", 400)]) {
    await other.write(honest);
    expect(other.text()).toBe(honest);
  }
});

test("a small file in the proxy's own format is not written over its original", async () => {
  const { create } = await openFiles({ format: "tsv" });
  const file = create("a.json", JSON.stringify(rows.slice(0, 10)));
  const [table] = texts(await file.read());
  expect(table).toMatch(/^id\tname/);
  expect(errorOf(await file.write(table)).code).toBe("PARTIAL_COPY");
  expect((await create("a.tsv", "").write(table)).isError).toBeUndefined();
});

test("a tool that is passed is not checked", async () => {
  const { create } = await openFiles({ pass: ["write_file"] });
  const file = create("a.ts", code("a", 400));
  const [page] = texts(await file.read());
  await file.write(page);
  expect(file.text()).toBe(page);
});

test("after any reads, pages, edits and writes, no unseen line is lost and no honest write refused", async () => {
  const { call, create } = await openFiles();
  const step = fc.constantFrom("read", "page", "page", "page", "end", "edit", "write", "copy");
  const steps = fc.array(step, { minLength: 4, maxLength: 14 });
  let count = 0;
  await fc.assert(
    fc.asyncProperty(fc.integer({ min: 40, max: 220 }), steps, async (length, plan) => {
      const file = create(`${++count}.ts`, code(`f${count}_`, length));
      const held = new Set();
      let next;
      const look = (result) => {
        for (const line of texts(result)[0].split("\n")) if (line) held.add(line);
        next = callsIn(result).at(-1);
      };
      look(await file.read());
      for (const [index, action] of plan.entries()) {
        const lines = file.text().trimEnd().split("\n");
        if (action === "read") look(await file.read());
        if (action === "page" && next) look(await call("read_result", next));
        if (action === "end" && next) {
          look(await call("read_result", { id: next.id, offset: -900 }));
        }
        if (action === "edit") {
          const quoted = lines.slice(0, 3).join("\n");
          expect((await file.edit(quoted, `${quoted} // ${index}`)).isError).toBeUndefined();
        }
        if (action === "copy") expect((await file.write(file.text())).isError).toBeUndefined();
        if (action === "write") {
          const known = lines.filter((line) => held.has(line));
          const result = await file.write(`// Write ${index}.\n${known.join("\n")}\n`);
          expect(Boolean(result.isError)).toBe(known.length < lines.length);
        }
        if (file.text().trimEnd() === lines.join("\n")) continue;
        look(await file.read());
      }
      expect(file.text().match(/^export/gm)).toHaveLength(length);
    }),
    { seed: SEED, numRuns: 40 },
  );
});
