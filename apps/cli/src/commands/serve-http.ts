import { readFile } from "node:fs/promises";
import { errorMessage, errorStack, ToolError } from "@mcp-sluice/internal/errors";
import { decodeText } from "@mcp-sluice/internal/fs";
import { maskSecrets } from "@mcp-sluice/internal/text";
import { type Grant, parseTokens, type ServerOptions, serveHttp } from "@mcp-sluice/server";
import { type Command, InvalidArgumentError } from "commander";
import { atLeast, collect } from "../flags/flag-values.js";

const DEFAULT_PORT = 3000;

interface Address {
  host?: string;
  port: number;
}

export interface HttpFlags {
  http?: Address | true;
  tokensFile?: string;
  allowHost?: string[];
  maxRequests?: number;
}

export function addHttpOptions(command: Command): Command {
  return command
    .option(
      "--http [[host:]port]",
      `serve HTTP, by default only review, on 127.0.0.1:${DEFAULT_PORT}`,
      parseAddress,
    )
    .option("--tokens-file <file>", "actor:role:token lines for --http (default: SLUICE_TOKENS)")
    .option("--allow-host <name>", "also accept this Host and Origin; may be repeated", collect)
    .option("--max-requests <n>", "HTTP requests in flight (default: 500)", atLeast(1));
}

/** Serves until a signal comes, then answers the requests in flight and exits. */
export async function runHttpServer(flags: HttpFlags, options: ServerOptions): Promise<void> {
  const server = await serveHttp({
    ...options,
    ...(typeof flags.http === "object" ? flags.http : { port: DEFAULT_PORT }),
    tokens: await readTokens(flags.tokensFile),
    allowHosts: flags.allowHost,
    maxRequests: flags.maxRequests,
    onError: (error, { tool }) => log("failure", { tool, stack: maskSecrets(errorStack(error)) }),
    onCall: ({ startedAt: _startedAt, owner, ...call }) => log("call", { ...call, actor: owner }),
  });
  log("listening", { url: server.url });

  // Whoever reads the log may go away, which is no reason to stop serving.
  process.stderr.on("error", () => {});
  for (const signal of ["SIGTERM", "SIGINT"]) {
    process.once(signal, () => {
      log("draining", { signal });
      void server.close().then(() => process.stderr.write("", () => process.exit()));
    });
  }
}

function log(event: string, fields: object): void {
  process.stderr.write(`${JSON.stringify({ time: new Date().toISOString(), event, ...fields })}\n`);
}

async function readTokens(file: string | undefined): Promise<Grant[]> {
  if (file === undefined) return parseTokens(process.env.SLUICE_TOKENS ?? "");
  const bytes = await readFile(file).catch((error: unknown) => {
    throw new ToolError("UNREADABLE_FILE", `Cannot read the tokens: ${errorMessage(error)}.`, {
      suggestion: "Check --tokens-file.",
    });
  });
  const grants = parseTokens(decodeText(bytes, "The file of tokens"));
  // An empty file must not quietly leave the server open.
  if (grants.length > 0) return grants;
  throw new ToolError("CONFIG_ERROR", `${file} holds no tokens.`, {
    suggestion: "Write one actor:role:token on each line.",
  });
}

function parseAddress(text: string): Address {
  const [, bracketed, plain, port] = /^(?:\[(.+)\]:|([^:]+):)?(\d{1,5})$/.exec(text.trim()) ?? [];
  if (Number(port) <= 65_535) return { host: bracketed ?? plain, port: Number(port) };
  throw new InvalidArgumentError(
    "Give a port, or host:port, such as 3000, 0.0.0.0:8080 or [::1]:3000.",
  );
}
