// What the examples take for granted: a server, and some data behind it.
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";

export interface Note {
  id: string;
  title: string;
}

const notes = new Map<string, Note>(
  Array.from({ length: 5000 }, (_, n) => [String(n), { id: String(n), title: `Note ${n}` }]),
);

export const server = new McpServer({ name: "notes", version: "1.0.0" });

export const store = {
  all: (): Note[] => [...notes.values()],
  ids: (): { id: string }[] => [...notes.keys()].map((id) => ({ id })),
  get: (id: string): Note | undefined => notes.get(id),
  remove: (id: string): boolean => notes.delete(id),
  async search(query: string, signal?: AbortSignal): Promise<Note[]> {
    signal?.throwIfAborted();
    return store.all().filter((note) => note.title.includes(query));
  },
};

/** Stands for an identity provider. A token that is not valid gives undefined. */
export async function verifyToken(
  token: string,
): Promise<{ id: string; scopes: string[] } | undefined> {
  return token.endsWith("-token") ? { id: token.replace("-token", ""), scopes: [] } : undefined;
}
