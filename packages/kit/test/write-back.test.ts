import { expect, test } from "vitest";
import { z } from "zod";
import { callsIn, errorOf, noticeOf, texts } from "../../../test/helpers.js";
import { serve, tool } from "./hosts.js";

const NOTE = Array.from({ length: 6000 }, (_, n) => `Line ${n} of the long note.\n`).join("");
const path = "notes.txt";

async function serveNote(asResult) {
  const file = { text: NOTE };
  const { call } = await serve([
    tool("read", () => asResult(file.text), { input: z.object({ path: z.string() }) }),
    tool("write", ({ text }) => void (file.text = text), {
      effect: "write",
      input: z.object({ path: z.string(), text: z.string() }),
    }),
  ]);
  const first = await call("read", { path, max_output_bytes: 20_000 });
  return { file, call, first, write: (text) => call("write", { path, text }) };
}

test("a page is not written back, with its notice or without", async () => {
  const { file, first, write } = await serveNote((text) => text);
  for (const text of [texts(first).join("\n"), texts(first)[0].replace("Line 3 ", "Row 3 ")]) {
    expect(errorOf(await write(text)).code).toBe("PARTIAL_COPY");
  }
  expect(file.text).toBe(NOTE);
});

test("another text passes, and so does any change once every page was read", async () => {
  const { file, call, first, write } = await serveNote((text) => text);
  const other = "A new note, which has nothing in common with the old one.\n";
  await write(other);
  expect(file.text).toBe(other);

  let page = first;
  while (noticeOf(page)) page = await call("read_result", callsIn(page).at(-1));
  await write(texts(first)[0]);
  expect(file.text).toBe(texts(first)[0]);
});

test("rows that were cut may be written", async () => {
  const { file, write } = await serveNote((text) => text.split("\n").map((line) => ({ line })));
  await write(NOTE.slice(0, 15_000));
  expect(file.text).toHaveLength(15_000);
});
