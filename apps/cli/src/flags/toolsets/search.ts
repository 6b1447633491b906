import type { Command } from "commander";

export function addSearchOptions(command: Command): Command {
  return command
    .option("--embedding-url <url>", "an OpenAI-compatible API, for code search by meaning")
    .option("--embedding-model <name>", "the model at --embedding-url")
    .option("--embedding-query-prefix <text>", "what that model wants before a query")
    .option("--embedding-document-prefix <text>", "what it wants before a document")
    .option("--qdrant-url <url>", "keep the vectors in this Qdrant server")
    .option("--qdrant-collection <name>", "how its name starts (default: from the root's name)");
}
