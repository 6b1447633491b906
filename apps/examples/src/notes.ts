// notes.ts
import { action, defineTool, ToolError } from "@mcp-sluice/kit";
import { z } from "zod";

const titles = new Map(Array.from({ length: 5000 }, (_, n) => [String(n), `Note ${n}`]));

export const notes = defineTool({
  name: "notes",
  description: "List and remove notes.",
  actions: {
    list: action({ effect: "read", run: () => [...titles].map(([id, title]) => ({ id, title })) }),
    remove: action({
      effect: "destroy",
      input: z.object({ id: z.string() }),
      run: ({ id }) => {
        if (titles.delete(id)) return { removed: id };
        throw new ToolError("NOT_FOUND", `No note has id ${id}.`);
      },
    }),
  },
});
