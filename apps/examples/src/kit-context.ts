import { createSluice, ToolError } from "@mcp-sluice/kit";
import { z } from "zod";
import { server, store } from "./app.js";

const sluice = createSluice({
  context: ({ auth }) => ({ mayRemove: auth?.scopes.includes("notes:write") ?? true }),
});

const removeNote = sluice.defineTool({
  name: "remove_note",
  description: "Remove a note. The user is asked first.",
  effect: "destroy",
  enabled: ({ context }) => context.mayRemove,
  input: z.object({ id: z.string() }),
  output: z.object({ removed: z.boolean() }),
  async run({ id }, { elicit }) {
    const note = store.get(id);
    if (!note) throw new ToolError("NOT_FOUND", `No note has id ${id}.`);
    const { action } = await elicit({ message: `Remove "${note.title}"?` });
    return { removed: action === "accept" && store.remove(id) };
  },
});

sluice.register(server, [removeNote]);
