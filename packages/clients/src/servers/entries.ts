// The servers that a settings file names, in one shape for all clients.
import { type Fields, fieldsOf, isRecord } from "@mcp-sluice/internal/json";
import type { Client } from "../clients.js";
import type { Document, Path } from "../settings/document.js";
import { readJsonDocument } from "../settings/json.js";
import { readTomlDocument } from "../settings/toml.js";

export interface Server {
  name: string;
  path: Path;
  /** The folder of the project that it is for, where a user's file says so. */
  project?: string;
  entry: Fields;
  /** Its program and arguments. Empty unless they are all strings. */
  words: string[];
  env: Fields;
}

export function readDocument(path: string, text: string): Document {
  return path.endsWith(".toml") ? readTomlDocument(text) : readJsonDocument(text);
}

export function serversIn({ value }: Document, client: Client): Server[] {
  return client.tables(value).flatMap(({ path, project }) => {
    const table = path.reduce<unknown>((holder, key) => fieldsOf(holder)[key], value);
    return Object.entries(fieldsOf(table)).flatMap(([name, entry]) => {
      if (!isRecord(entry)) return [];
      const env = fieldsOf(entry.env ?? entry.environment);
      return { name, path: [...path, name], project, entry, words: wordsOf(entry), env };
    });
  });
}

/** opencode has one list for the program and its arguments. */
function wordsOf({ command, args = [] }: Fields): string[] {
  const words: unknown = Array.isArray(command)
    ? command
    : Array.isArray(args) && [command, ...args];
  return Array.isArray(words) && words.every((word) => typeof word === "string") ? words : [];
}
