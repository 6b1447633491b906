import { searchHint } from "@mcp-sluice/internal/mcp";
import { action, defineTool, type Tool } from "@mcp-sluice/kit";
import { z } from "zod";
import { addEntry, completeEntry } from "../bank/entries.js";
import { appendToBankFile, describeBankFiles, readBankFile, writeBankFile } from "../bank/files.js";
import { readConfig } from "../config.js";
import type { Guard } from "./halting.js";
import { oneLine } from "./shared.js";

// Longer than the wait for a file's lock, so that a busy file is not taken for a broken tool.
const CALL = { tool: "manage_file", timeoutMs: 90_000 };

const file = z.string().min(1).describe("Such as roadmap.md");
const content = z.string().refine((text) => !text.includes("\0"), "Text cannot hold NUL");

export function manageFile(root: string, guard: Guard): Tool {
  return defineTool({
    name: CALL.tool,
    title: "Memory bank",
    meta: searchHint("notes roadmap progress"),
    description:
      "Read and edit memory-bank files. Add or tick one roadmap entry without retyping it.",
    timeoutMs: CALL.timeoutMs,
    listParams: [],
    actions: {
      read: action({
        effect: "read",
        input: z.object({ file }),
        run: guard({ ...CALL, action: "read", readOnly: true }, async (input) =>
          readBankFile(await readConfig(root), input.file),
        ),
      }),
      write: action({
        effect: "write",
        input: z.object({
          file,
          content,
          version: z
            .string()
            .optional()
            .describe("From the last line of a read; none for a new file"),
          allow_shrink: z.boolean().optional().describe("Needed to drop much of the file"),
        }),
        run: guard({ ...CALL, action: "write" }, async (input, { signal }) =>
          writeBankFile(await readConfig(root), input, signal),
        ),
      }),
      append: action({
        effect: "write",
        input: z.object({
          file,
          content,
          once: z.boolean().optional().describe("Skip it if the file has these lines"),
        }),
        run: guard({ ...CALL, action: "append" }, async (input, { signal }) =>
          appendToBankFile(await readConfig(root), input, signal),
        ),
      }),
      metadata: action({
        description: "With no file, lists all",
        effect: "read",
        input: z.object({ file: file.optional() }),
        run: guard({ ...CALL, action: "metadata", readOnly: true }, async (input) =>
          describeBankFiles(await readConfig(root), input.file),
        ),
      }),
      add_entry: action({
        effect: "write",
        input: z.object({
          entry: oneLine,
          section: oneLine.optional().describe("A heading. Default: Planned"),
        }),
        run: guard({ ...CALL, action: "add_entry" }, async (input, { signal }) =>
          addEntry(await readConfig(root), input, signal),
        ),
      }),
      complete_entry: action({
        description: "Ticks the entry that has these words",
        effect: "write",
        input: z.object({ entry: oneLine }),
        run: guard({ ...CALL, action: "complete_entry" }, async ({ entry }, { signal }) =>
          completeEntry(await readConfig(root), entry, signal),
        ),
      }),
    },
  });
}
