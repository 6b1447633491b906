import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { expect, test, vi } from "vitest";
import { connect, errorOf, scratchFolder, texts } from "../../../test/helpers.js";
import { action, createSluice, defineTool } from "../src/index.js";

async function serve(options) {
  const save = vi.fn(() => "saved");
  const notes = defineTool({
    name: "notes",
    description: "Notes.",
    actions: {
      list: action({ effect: "read", run: () => "none" }),
      save: action({ effect: "write", run: save }),
    },
  });
  const broken = defineTool({
    name: "broken",
    description: "Broken.",
    effect: "read",
    run: () => undefined.x,
  });
  const sluice = createSluice({ root: scratchFolder(), notify: () => {}, ...options });
  const server = new McpServer({ name: "kit", version: "0" });
  sluice.register(server, [notes, broken]);
  return { sluice, save, ...(await connect(server)) };
}

test("by default a broken tool is recorded, and calls go on", async () => {
  const { sluice, call } = await serve();
  await call("broken");
  await call("broken");
  await call("notes", { action: "nonsense" });
  expect(texts(await call("notes", { action: "save" }))).toEqual(["saved"]);
  expect((await sluice.failures.status()).incidents).toMatchObject([
    { tool: "broken", count: 2, status: "reported" },
  ]);
});

test("a halt refuses writes, queued ones too, and the failed tool, but no other read", async () => {
  const { sluice, call, save } = await serve({ onFailure: "halt" });
  expect(errorOf(await call("broken")).message).toMatch(/^FIX-ASAP/);
  expect(texts(await call("notes", { action: "list" }))).toEqual(["none"]);
  expect(errorOf(await call("broken")).code).toBe("WORKFLOW_HALTED");
  const refusal = errorOf(await call("notes", { action: "save", max_output_bytes: 512 }));
  expect(refusal.suggestion).toMatch(/sluice failures resolve [\da-f]{10} --root \S+$/);
  expect(save).not.toHaveBeenCalled();

  await sluice.failures.resolve({ all: true });
  expect(texts(await call("notes", { action: "save" }))).toEqual(["saved"]);
});

test("a write that waits behind a failing call does not run", async () => {
  const { call, save } = await serve({ onFailure: "halt", concurrency: 1 });
  save.mockImplementationOnce(
    () => new Promise((_, reject) => setTimeout(reject, 100, new Error("It broke."))),
  );
  const results = await Promise.all([1, 2].map(() => call("notes", { action: "save" })));
  expect(results.map((result) => errorOf(result).code)).toEqual([
    "TOOL_FAILURE",
    "WORKFLOW_HALTED",
  ]);
  expect(save).toHaveBeenCalledOnce();
});
